/* Where the game's code says that its tables are. A hack that moves one changes these operands. */
#pragma once

#include "cartfs/catalog/scan.h"

enum cfs_som_address {
    CFS_SOM_HEADER_TABLE,
    CFS_SOM_HEADER_BANK, /* what the words of that table count from */
    CFS_SOM_PLACEMENT_TABLE,
    CFS_SOM_PLACEMENT_BANK,
    CFS_SOM_TRIGGER_TABLE,
    CFS_SOM_TRIGGER_BANK,
    CFS_SOM_DOOR_TABLE,
    CFS_SOM_PALETTE_SETS,
    CFS_SOM_TILESET_TABLE,
    CFS_SOM_ATTRIBUTE_INDEXES, /* a byte for each tile of each tileset */
    CFS_SOM_ATTRIBUTES,        /* four bytes each */
    CFS_SOM_ADDRESS_COUNT,
};

struct cfs_som_code {
    uint32_t offsets[CFS_SOM_ADDRESS_COUNT];

    /* NULL if the code confirms the offset. Otherwise the offset is the stock game's, and this is
     * the reason why what lies there must not be written. */
    const char *why_unconfirmed[CFS_SOM_ADDRESS_COUNT];

    /* Every one of the instructions is zeros, so the image holds data and no program. Its offsets
     * are the stock game's, and nothing contradicts them. */
    bool is_blank;
};

/* Also claims the instructions. The strings last as long as the catalog. */
struct cfs_som_code cfs_som_code_read(cfs_catalog *catalog, struct cfs_span rom);
