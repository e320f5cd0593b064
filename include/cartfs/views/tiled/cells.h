/* Converts the gids of a Tiled layer to the cells of a game's grid. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/views/tiled/tmx.h"

/* A layer of a .tmx file, paired with the scene's layer whose tileset and coding apply to it. */
struct cfs_tiled_source {
    const cfs_tmx *tmx;
    const struct cfs_tmx_layer *layer;
    const struct cfs_layer *target;
    const struct cfs_scene *scene;
};

/* Changes `cell` to show the source's tile at x,y. An error names the layer and the position. */
bool cfs_tiled_read_cell(const struct cfs_tiled_source *source, uint32_t x, uint32_t y,
                         uint32_t *cell, GError **error);
