/* Pictures of a diff. */
#pragma once

#include "cartfs/compare/diff.h"
#include "cartfs/draw/scene.h"

/* Whether a grid that the scene shows has changed. The scene is one of the later version's. */
bool cfs_marks_apply(const cfs_diff *diff, const struct cfs_scene *scene);

/* The scene as a PNG file, with a frame around each changed or new cell. */
GBytes *cfs_marks_draw(const cfs_diff *diff, const struct cfs_scene *scene, GError **error);
