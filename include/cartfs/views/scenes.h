/* Where the picture and Tiled views get their scenes. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/project/snapshot.h"

/* See cfs_scenes_list for `near`. */
static inline cfs_scenes *cfs_view_scenes(const cfs_snapshot *snapshot, const char *near)
{
    return cfs_scenes_list(snapshot->game->art, &snapshot->image, snapshot->catalog, near);
}
