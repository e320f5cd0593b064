#include "cartfs/games/som/layers.h"

struct cfs_som_shown cfs_som_shown_begin(const struct cfs_som *som, uint32_t map, size_t layer)
{
    const struct cfs_asset *list = som->maps[map].placements;
    struct cfs_som_shown shown = {.som = som, .layer = layer};
    if (list) {
        shown.list.span = cfs_asset_content(list);
    }
    return shown;
}

bool cfs_som_shown_next(struct cfs_som_shown *shown)
{
    while (cfs_som_placement_next(&shown->list, &shown->at)) {
        shown->piece = shown->som->slots[shown->at.piece].piece;
        if (shown->at.range >> 4 == 0 && cfs_som_placement_layer(&shown->at) == shown->layer &&
            shown->piece && shown->piece->content) {
            return true;
        }
    }
    return false;
}

static struct cfs_grid grid_of(const struct cfs_som_shown *shown)
{
    return cfs_asset_grid(shown->piece);
}

cfs_som_layer cfs_som_layer_compose(const struct cfs_som *som, uint32_t map, size_t layer)
{
    cfs_som_layer whole = {0};
    for (struct cfs_som_shown shown = cfs_som_shown_begin(som, map, layer);
         cfs_som_shown_next(&shown);) {
        struct cfs_grid grid = grid_of(&shown);
        const struct cfs_som_placement *at = &shown.at;
        if (!whole.tiles) {
            whole = (cfs_som_layer){grid.width, grid.height,
                                    g_new0(uint32_t, grid.width * grid.height)};
        }
        for (uint32_t y = at->y; y < MIN(at->y + grid.height, whole.height); y++) {
            for (uint32_t x = at->x; x < MIN(at->x + grid.width, whole.width); x++) {
                whole.tiles[y * whole.width + x] = cfs_grid_cell(&grid, x - at->x, y - at->y);
            }
        }
    }
    return whole;
}

void cfs_som_layer_clear(cfs_som_layer *layer)
{
    g_free(layer->tiles);
}

bool cfs_som_is_on_map(const struct cfs_som *som, uint32_t map, uint32_t x, uint32_t y)
{
    bool shows_any = false;
    for (size_t layer = 0; layer < CFS_SOM_LAYERS; layer++) {
        struct cfs_som_shown first = cfs_som_shown_begin(som, map, layer);
        if (cfs_som_shown_next(&first)) {
            struct cfs_grid grid = grid_of(&first);
            if (x < grid.width && y < grid.height) {
                return true;
            }
            shows_any = true;
        }
    }
    return !shows_any;
}

const bool *cfs_som_door_tiles(const struct cfs_som *som, uint32_t map, size_t layer)
{
    const struct cfs_asset *asset = som->maps[map].header;
    if (!asset || !asset->content) {
        return NULL;
    }
    struct cfs_span header = cfs_asset_content(asset);
    uint32_t tileset = cfs_som_header_tileset(header);
    return tileset < som->tileset_count
               ? som->doors[tileset] +
                     (cfs_som_header_second_half(header, layer) ? CFS_SOM_HALF_TILES : 0)
               : NULL;
}

/* The game numbers each layer's doors row by row. Their triggers follow those of the trigger tiles.
 */
static void add_exits(const cfs_som_layer *layer, const bool *doors, struct cfs_span header,
                      GArray *exits)
{
    uint32_t first_door = cfs_som_header_first_door(header);
    uint32_t first_trigger_tile = CFS_SOM_HALF_TILES - cfs_som_header_trigger_tiles(header);
    bool is_listed[CFS_SOM_HALF_TILES] = {false};
    uint32_t door_count = 0;
    for (uint32_t cell = 0; cell < layer->width * layer->height; cell++) {
        uint32_t tile = layer->tiles[cell];
        struct cfs_som_exit exit = {cell % layer->width, cell / layer->width, first_door};
        if (tile >= CFS_SOM_HALF_TILES) {
            continue;
        }
        if (doors[tile]) {
            exit.trigger += door_count++ % CFS_SOM_LAYER_DOORS;
            g_array_append_val(exits, exit);
        } else if (tile >= first_trigger_tile && !is_listed[tile]) {
            is_listed[tile] = true;
            exit.trigger -= CFS_SOM_HALF_TILES - tile;
            g_array_append_val(exits, exit);
        }
    }
}

GArray *cfs_som_list_exits(const struct cfs_som *som, uint32_t map)
{
    GArray *exits = g_array_new(FALSE, FALSE, sizeof(struct cfs_som_exit));
    for (size_t index = 0; index < CFS_SOM_LAYERS; index++) {
        const bool *doors = cfs_som_door_tiles(som, map, index);
        if (doors) {
            g_auto(cfs_som_layer) layer = cfs_som_layer_compose(som, map, index);
            add_exits(&layer, doors, cfs_asset_content(som->maps[map].header), exits);
        }
    }
    return exits;
}
