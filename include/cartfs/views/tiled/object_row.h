/* Turns one object of a .tmx file into a row of its list. */
#pragma once

#include "cartfs/draw/objects.h"
#include "cartfs/views/tiled/tmx.h"

/* `row` has a 0 for each field. `target` is the object that this one points at; NULL if the list
 * has no targets. Positions and sizes snap to the list's units. */
bool cfs_tiled_read_row(const cfs_objects *objects, const struct cfs_tmx_object *object,
                        const struct cfs_tmx_object *target, GArray *row, GError **error);

/* Finds the first kind with that name, in any letter case. */
bool cfs_tiled_find_kind(const cfs_objects *objects, const char *name, uint32_t *kind);
