/* Map changes (see struct cfs_scene) in Tiled. Each is a layer as large as the map, with tiles only
 * inside its rectangle. */
#pragma once

#include "cartfs/views/tiled/cells.h"

/* The fields of a map change, in the order of its record. */
enum cfs_map_change_field {
    CFS_MAP_CHANGE_ID,
    CFS_MAP_CHANGE_X,
    CFS_MAP_CHANGE_Y,
    CFS_MAP_CHANGE_WIDTH,
    CFS_MAP_CHANGE_HEIGHT,
    CFS_MAP_CHANGE_FIELDS,
};

/* The names of the layer properties that hold those fields, then NULL. */
extern const char *const cfs_map_change_properties[CFS_MAP_CHANGE_FIELDS + 1];

/* Gets a map change's cell at x,y of the map. Returns false if that is outside its rectangle. */
bool cfs_map_change_cell(const GArray *row, uint32_t x, uint32_t y, uint32_t *cell);

/* Replaces the scene's map changes with those in `layers`, an array of struct cfs_tmx_layer.
 * `changes` must hold the change to the map itself already. */
bool cfs_tiled_apply_map_changes(const struct cfs_scene *scene, const cfs_tmx *tmx,
                                 const GPtrArray *layers, cfs_changes *changes, GError **error);
