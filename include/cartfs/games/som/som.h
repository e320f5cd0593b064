/* What the scan learns about a Secret of Mana image, and the parts of that scan. */
#pragma once

#include "cartfs/catalog/report.h"
#include "cartfs/catalog/scan.h"
#include "cartfs/codecs/mana.h"
#include "cartfs/games/som/lists.h"
#include "cartfs/games/som/loader.h"

#define CFS_SOM_PIECE_PATH "pieces/%04u.bin"

#define CFS_SOM_UNKNOWN_LOADER                                                                     \
    "the piece loader at 0xcc79 has a patch that cartfs does not know, so the pieces may lie "     \
    "elsewhere; edit them before applying that patch"

enum cfs_som_role {
    CFS_SOM_ROLE_NONE,  /* the id has no piece */
    CFS_SOM_ROLE_ALIAS, /* no map lists it and it repeats the next id's pointer, which it follows */
    CFS_SOM_ROLE_PIECE,
};

struct cfs_som_slot {
    enum cfs_som_role role;
    bool listed;             /* by some map's placements */
    uint32_t offset;         /* where its pointer leads; UINT32_MAX if not into ROM */
    struct cfs_asset *piece; /* its own or its owner's; NULL if it has none */
    struct cfs_mana_traits traits;
};

/* Each is NULL if the map has none. */
struct cfs_som_map {
    const struct cfs_asset *header;
    const struct cfs_asset *placements;
    const struct cfs_asset *triggers;
};

static inline const struct cfs_asset *cfs_som_map_list(const struct cfs_som_map *map,
                                                       enum cfs_som_list_type type)
{
    if (type == CFS_SOM_HEADERS) {
        return map->header;
    }
    return type == CFS_SOM_PLACEMENTS ? map->placements : map->triggers;
}

/* The catalog's `detail`. */
struct cfs_som {
    struct cfs_som_code code;
    struct cfs_som_lists lists;
    struct cfs_som_loader loader;
    uint32_t padding; /* where most of the ids that the game never uses point; UINT32_MAX if none */
    struct cfs_som_slot slots[CFS_SOM_PIECE_COUNT];
    struct cfs_som_map maps[CFS_SOM_MAP_COUNT];
    const struct cfs_asset *door_table;
    uint32_t tileset_count;
    const struct cfs_asset *tilesets[CFS_SOM_TILESET_COUNT]; /* NULL from that count on */
    const struct cfs_asset *palettes[CFS_SOM_PALETTE_COUNT]; /* from the first that is served */
    bool doors[CFS_SOM_TILESET_COUNT][CFS_SOM_TILESET_TILES];
};

/* The lowest of the aliases right before `id`; `id` itself if there are none. */
static inline uint32_t cfs_som_first_alias(const struct cfs_som *som, uint32_t id)
{
    while (id > 0 && som->slots[id - 1].role == CFS_SOM_ROLE_ALIAS) {
        id--;
    }
    return id;
}

extern const struct cfs_kind cfs_som_piece_kind;

/* Call these in this order, because an id that a map lists always counts as a piece. */
void cfs_som_scan_maps(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som);
void cfs_som_scan_pieces(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som);
void cfs_som_link_maps(cfs_catalog *catalog, const struct cfs_som *som);

/* Add warnings of what those scans passed over, or could not confirm. */
void cfs_som_check_maps(const struct cfs_som *som, struct cfs_span rom, struct cfs_report *report);
void cfs_som_check_pieces(const struct cfs_som *som, struct cfs_report *report);

/* The game's `was_misread`. */
bool cfs_som_was_misread(const struct cfs_image *image, const cfs_catalog *catalog,
                         const char *name, size_t size);

/* Whether a pointer to `offset` stands for "no piece": for this id, or else for any id. */
bool cfs_som_is_null_for(uint32_t id, uint32_t offset);
bool cfs_som_is_null_offset(uint32_t offset);

/* Adds the tilesets and palettes, and finds out which tiles are doors. */
void cfs_som_scan_tiles(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som);

/* Whether one of a tileset's CFS_SOM_TILESET_TILES tiles stops the party. */
bool cfs_som_is_solid(const struct cfs_som *som, struct cfs_span rom, uint32_t tileset,
                      uint32_t tile);

/* The `validate` of a piece. */
bool cfs_som_validate_piece(const cfs_catalog *catalog, const struct cfs_asset *asset,
                            struct cfs_span content, GPtrArray *warnings, GError **error);

/* Refuses content that would overhang a layer where a map draws the piece `id`, unless the piece
 * already overhangs there. */
bool cfs_som_check_placements(const struct cfs_som *som, uint32_t id, struct cfs_span content,
                              GError **error);
