/* Keeping the tree in step with the image. */
#pragma once

#include "cartfs/tree/draft.h"

/* Moves on to the project's snapshot, if that is a new one. Entries of the old listing are then
 * gone, and a draft of a file that has changed becomes stale. `saver` is the draft whose save made
 * the snapshot, or NULL. */
void cfs_tree_follow(cfs_tree *tree, const struct cfs_draft *saver);
