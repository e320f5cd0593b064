/* A map's triggers: what happens when the party enters the map, or steps on a door or trigger tile.
 */
#pragma once

#include "cartfs/draw/objects.h"

/* An asset's `detail` is the struct cfs_som. */
extern const struct cfs_kind cfs_som_triggers_kind;

/* A guide to where a map's doors and trigger tiles lead, for a layer whose asset is its triggers.
 */
extern const struct cfs_object_shape cfs_som_exit_shape;
