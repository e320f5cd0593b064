#include "cartfs/games/fe/kinds.h"

#define TABLE(folder_name, asset_kind)                                                             \
    {                                                                                              \
        .name = (folder_name), .naming = {.folder = (folder_name), .digits = 2, .hex = true},      \
        .kind = (asset_kind), .pointer = CFS_FE_POINTER, .has_null = true, .target_alignment = 4,  \
    }

const struct cfs_table cfs_fe_tables[CFS_FE_LIST_COUNT] = {
    [CFS_FE_MAPS] = TABLE("maps", &cfs_fe_map_kind),
    [CFS_FE_CONFIGS] = TABLE("tile-configs", &cfs_fe_config_kind),
    [CFS_FE_TILESETS] = TABLE("tilesets", &cfs_fe_tileset_kind),
    [CFS_FE_CHANGES] = TABLE("map-changes", &cfs_fe_changes_kind),
    [CFS_FE_TILE_ANIMATIONS] = TABLE("tile-animations", NULL),
    [CFS_FE_PALETTE_ANIMATIONS] = TABLE("palette-animations", NULL),
    [CFS_FE_EVENTS] = TABLE("events", NULL),
    [CFS_FE_WORLD_EVENTS] = TABLE("world-map-events", NULL),
    [CFS_FE_PALETTES] = TABLE("palettes", &cfs_fe_palette_kind),
};
