/* Recognising the old copies that assets leave behind when they move. */
#pragma once

#include "cartfs/project/snapshot.h"

enum cfs_kinship {
    CFS_KINSHIP_DIRECT, /* one of the two versions was made from the other */
    /* Both may come from a third, and have moved the same grid away from its place there. So grids
     * that nothing known leads to count wherever they lie. */
    CFS_KINSHIP_ANY,
};

/* The dead copies in `image` that hold some of `suspects`, which nothing in `image` accounts for.
 * A copy counts only if it begins in `open`, where assets may have been placed, and only if no
 * other suspect byte is a pointer into it. `other` is the version that `image` is compared with.
 * Adds to `doubtful` the copies that could as well be new data: all but the packed grids that both
 * versions left, and the earlier drafts that lie where `other` has their asset. */
cfs_extents *cfs_dead_copies(const cfs_snapshot *image, const cfs_snapshot *other,
                             const cfs_extents *suspects, const cfs_extents *open,
                             enum cfs_kinship kinship, cfs_extents *doubtful);
