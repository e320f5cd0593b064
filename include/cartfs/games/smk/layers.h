/* A track's lists as layers of objects, for Tiled and pictures. */
#pragma once

#include "cartfs/draw/objects.h"

extern const struct cfs_object_shape cfs_smk_ai_objects;
extern const struct cfs_object_shape cfs_smk_overlay_objects;
extern const struct cfs_object_shape cfs_smk_obstacle_objects;
extern const struct cfs_object_shape cfs_smk_race_start_objects;
extern const struct cfs_object_shape cfs_smk_battle_start_objects;
extern const struct cfs_object_shape cfs_smk_lap_line_objects;
