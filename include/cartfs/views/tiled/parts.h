/* A scene that is assembled from grids (see `list_parts`) in Tiled. Painting a cell changes the
 * grid that it shows. Those grids have files of their own and may be in other maps too, so a map
 * that has not been painted on speaks only of the grids that differ, and yields to other files. */
#pragma once

#include "cartfs/views/tiled/cells.h"

/* A map property with two checksums. The first covers what the map does not show: which grid lies
 * where, and the cells that are hidden. If those change, the same tiles would mean something else.
 * The second covers the tiles, and so tells whether the file has been painted on. */
#define CFS_TILED_PARTS "Parts"

char *cfs_tiled_parts_property(const struct cfs_scene *scene);

/* There is a source for each of the scene's layers. */
bool cfs_tiled_apply_parts(const struct cfs_scene *scene, const struct cfs_tiled_source *sources,
                           cfs_changes *changes, GError **error);
