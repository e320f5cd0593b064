/* A screen's list of enemies and items. */
#pragma once

#include "cartfs/draw/objects.h"

/* An asset's `detail` is its struct cfs_wily_table. */
extern const struct cfs_kind cfs_wily_enemy_list_kind;

/* For a layer whose asset is such a list. Pictures do not mark it. */
extern const struct cfs_object_shape cfs_wily_object_shape;
