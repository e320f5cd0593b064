/* Converts a scene to a Tiled map, and a Tiled map to changes of the scene's assets. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/views/tiled/tmx.h"

/* The map property that holds a scene's title. */
#define CFS_TILED_TITLE "Name"

/* The layer property that tells the main layer from the layers that are map changes. */
#define CFS_TILED_MAIN "Main"

/* The path of a layer's sheet. */
char *cfs_tiled_sheet_path(const struct cfs_scene *scene, size_t layer);

GBytes *cfs_tiled_write(const struct cfs_scene *scene, GError **error);

/* Adds what the map says to `changes`. */
bool cfs_tiled_apply(const struct cfs_scene *scene, const cfs_tmx *tmx, cfs_changes *changes,
                     GError **error);
