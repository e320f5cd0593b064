/* Which levels one version of a game has moved to other slots. A level counts as moved only if its
 * content is exactly what one other slot used to hold, no second slot could be meant, and its old
 * slot does not hold an edited version of it. */
#pragma once

#include "cartfs/catalog/changes.h"
#include "cartfs/project/snapshot.h"

/* The outermost level that holds `path`, whether or not it exists; NULL if it lies in none. */
char *cfs_level_of(const cfs_snapshot *snapshot, const char *path);

/* The moves that bring the levels of `before` into the slots that they have in `after`, in order.
 * Each exchanges two slots, so a level that is gone or was edited takes the slot left over. */
cfs_changes *cfs_moves_find(const cfs_snapshot *before, const cfs_snapshot *after);

/* Where the file at `path` is after the moves. */
char *cfs_moves_follow(const cfs_changes *moves, const char *path);

/* Where the file at `path` was before the moves. */
char *cfs_moves_trace(const cfs_changes *moves, const char *path);
