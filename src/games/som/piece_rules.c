/* What a piece may hold, given the maps that draw it. */
#include "cartfs/games/review.h"
#include "cartfs/games/som/layers.h"

/* Walks over the placements of one piece, in every map. */
struct uses {
    const struct cfs_som *som;
    uint32_t piece;
    uint32_t map;
    size_t at;
    struct cfs_som_placement placement;
};

static bool next_use(struct uses *uses)
{
    for (; uses->map < CFS_SOM_MAP_COUNT; uses->map++) {
        const struct cfs_asset *list = uses->som->maps[uses->map].placements;
        if (!list) {
            continue;
        }
        struct cfs_cursor cursor = {.span = cfs_asset_content(list), .at = uses->at};
        while (cfs_som_placement_next(&cursor, &uses->placement)) {
            if (uses->placement.piece == uses->piece) {
                uses->at = cursor.at;
                return true;
            }
        }
        uses->at = 0;
        uses->placement.layer = 0;
    }
    return false;
}

bool cfs_som_check_placements(const struct cfs_som *som, uint32_t id, struct cfs_span content,
                              GError **error)
{
    const struct cfs_asset *piece = som->slots[id].piece;
    struct cfs_span old = cfs_asset_content(piece);
    for (struct uses uses = {.som = som, .piece = id}; next_use(&uses);) {
        const struct cfs_som_placement *at = &uses.placement;
        if (!cfs_som_placement_fits(at, content) && cfs_som_placement_fits(at, old)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "map %u draws it at %u,%u, where %ux%u tiles overhang the 128x128 "
                            "layer; make it at most %dx%d, or move it in maps/%03u/placements.bin",
                            uses.map, at->x, at->y, cfs_span_u8(content, 0),
                            cfs_span_u8(content, 1), CFS_SOM_LAYER_SIZE - at->x,
                            CFS_SOM_LAYER_SIZE - at->y, uses.map);
        }
    }
    return true;
}

static bool is_door(const bool *doors, const struct cfs_grid *grid, uint32_t x, uint32_t y)
{
    uint32_t tile = cfs_grid_cell(grid, x, y);
    return x < grid->width && y < grid->height && tile < CFS_SOM_HALF_TILES && doors[tile];
}

/* NULL if the same cells are doors in both. */
static char *describe_door_change(const bool *doors, const struct cfs_grid *before,
                                  const struct cfs_grid *after)
{
    uint32_t added = 0;
    uint32_t removed = 0;
    g_autofree char *first = NULL;
    for (uint32_t y = 0; y < MAX(before->height, after->height); y++) {
        for (uint32_t x = 0; x < MAX(before->width, after->width); x++) {
            bool door = is_door(doors, after, x, y);
            if (door != is_door(doors, before, x, y)) {
                ++*(door ? &added : &removed);
                first = first ? first : g_strdup_printf("%u,%u", x, y);
            }
        }
    }
    return first ? g_strdup_printf("door tiles change from %s on (%u added, %u removed)", first,
                                   added, removed)
                 : NULL;
}

static void warn_of_doors(const struct cfs_som *som, const struct cfs_asset *asset,
                          struct cfs_span content, GPtrArray *warnings)
{
    struct cfs_grid before = cfs_asset_grid(asset);
    struct cfs_grid after = cfs_grid_of(asset, content);
    uint32_t warned = CFS_SOM_MAP_COUNT;
    for (struct uses uses = {.som = som, .piece = asset->slot}; next_use(&uses);) {
        size_t layer = cfs_som_placement_layer(&uses.placement);
        const bool *doors = uses.map == warned ? NULL : cfs_som_door_tiles(som, uses.map, layer);
        g_autofree char *change = doors ? describe_door_change(doors, &before, &after) : NULL;
        if (change) {
            warned = uses.map;
            cfs_warn(warnings,
                     "%s, which can renumber later doors of map %u; check "
                     "the order of maps/%03u/triggers.bin",
                     change, uses.map, uses.map);
        }
    }
}

/* Counting commands can reach ids that no tileset has, so a stored piece may hold them. */
static bool check_tiles(const struct cfs_grid *grid, GError **error)
{
    for (size_t i = 0; i < grid->cells.size; i++) {
        if (grid->cells.data[i] >= CFS_SOM_HALF_TILES) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "tile %02x at %zu,%zu (offset %zu) is one that the game keeps for "
                            "numbering doors; use tiles 00 to bf",
                            grid->cells.data[i], i % grid->width, i / grid->width,
                            CFS_SOM_PIECE_HEADER + i);
        }
    }
    return true;
}

static void warn_of_surroundings(struct cfs_mana_traits traits, bool edited, GPtrArray *warnings)
{
    if (traits.reads_outside) {
        g_ptr_array_add(warnings,
                        g_strdup(edited ? "it copied tiles from whatever was drawn before it; "
                                          "those cells now hold the tiles in this file"
                                        : "it copies tiles from whatever was drawn before it; "
                                          "the file shows those as 00"));
    }
    if (traits.writes_outside) {
        g_ptr_array_add(warnings, g_strdup(edited ? "its stamps no longer draw past its edges"
                                                  : "its stamps draw past its edges; the file "
                                                    "leaves those tiles out"));
    }
}

bool cfs_som_validate_piece(const cfs_catalog *catalog, const struct cfs_asset *asset,
                            struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct cfs_som *som = catalog->detail;
    struct cfs_grid grid = cfs_grid_of(asset, content);
    if (grid.width == 0 || grid.height == 0 || MAX(grid.width, grid.height) > CFS_SOM_LAYER_SIZE) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "its first two bytes say %ux%u tiles; width and height must be 1 to 128",
                        grid.width, grid.height);
    }
    bool edited = !cfs_span_equal(content, cfs_asset_content(asset));
    warn_of_surroundings(som->slots[asset->slot].traits, edited, warnings);
    if (!edited) {
        g_autoptr(GError) oddity = NULL;
        if (!check_tiles(&grid, &oddity)) {
            g_ptr_array_add(warnings, g_strdup(oddity->message));
        }
        return true;
    }
    if (!check_tiles(&grid, error) || !cfs_som_check_placements(som, asset->slot, content, error)) {
        return false;
    }
    warn_of_doors(som, asset, content, warnings);
    return true;
}
