/* Warnings about a .tmx file that is saved: what it holds and the game cannot, and signs that it
 * was drawn for other art. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/views/tiled/tmx.h"

/* Warns of each property whose name is not among `known`, which ends with NULL. `layer` is NULL for
 * the properties of the map itself. Fails if a known one is there twice. */
bool cfs_tiled_review_properties(const cfs_tmx *tmx, const struct cfs_tmx_layer *layer,
                                 const char *const *known, cfs_changes *changes, GError **error);

/* For a scene with `main_properties`, whose map is the layer `main_layer`: warns of empty cells,
 * unused tilesets, and art other than the scene's. */
void cfs_tiled_review_main(const struct cfs_scene *scene, const cfs_tmx *tmx,
                           const struct cfs_tmx_layer *main_layer, cfs_changes *changes);
