/* A map's two layers as a new game shows them, when every event flag is 0. Layers count from 0. */
#pragma once

#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/som.h"

enum {
    CFS_SOM_LAYERS = 2
};

/* Walks over the pieces that one layer shows, in the order in which they are drawn. */
struct cfs_som_shown {
    const struct cfs_som *som;
    size_t layer;
    struct cfs_cursor list;
    struct cfs_som_placement at;
    const struct cfs_asset *piece; /* it decodes */
};

struct cfs_som_shown cfs_som_shown_begin(const struct cfs_som *som, uint32_t map, size_t layer);
bool cfs_som_shown_next(struct cfs_som_shown *shown);

/* The layer has the size of its first piece, and is empty if it has none. */
typedef struct cfs_som_layer {
    uint32_t width, height;
    uint32_t *tiles; /* row by row */
} cfs_som_layer;

cfs_som_layer cfs_som_layer_compose(const struct cfs_som *som, uint32_t map, size_t layer);
void cfs_som_layer_clear(cfs_som_layer *layer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cfs_som_layer, cfs_som_layer_clear)

/* False only if the map's layers show something and none of them reaches that tile. */
bool cfs_som_is_on_map(const struct cfs_som *som, uint32_t map, uint32_t x, uint32_t y);

/* Which of the layer's CFS_SOM_HALF_TILES tiles are doors; NULL if the map does not say. */
const bool *cfs_som_door_tiles(const struct cfs_som *som, uint32_t map, size_t layer);

/* A cell that sets off one of the map's triggers. */
struct cfs_som_exit {
    uint32_t x, y;
    uint32_t trigger; /* its index in the map's list */
};

/* Of struct cfs_som_exit: each door tile, and on each layer the first cell of each trigger tile. */
GArray *cfs_som_list_exits(const struct cfs_som *som, uint32_t map);
