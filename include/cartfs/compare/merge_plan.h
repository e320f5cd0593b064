/* What a merge must bring about, and the stages that work it out. */
#pragma once

#include "cartfs/catalog/changes.h"
#include "cartfs/compare/merge.h"

struct cfs_merge_plan {
    cfs_changes *wanted;     /* the content that each asset must have in the end */
    GPtrArray *removed;      /* the borrowed path of each asset that must no longer exist */
    cfs_extents *non_asset;  /* both sides' non-asset changes, which must survive placement */
    cfs_extents *keep_clear; /* those with the filler around them: no asset may be put here */
};

/* Makes each side's moves of levels in all three versions, so that one path means one level. */
void cfs_merge_moves(cfs_merge *merge);

/* Then fills in `wanted` and `removed`. */
void cfs_merge_assets(cfs_merge *merge, const struct cfs_merge_plan *plan);

/* Then gives `ours` with their non-asset changes copied in, and its assets moved out of the way of
 * those. Fills in the rest of the plan, and the merge's `left_out`. */
cfs_snapshot *cfs_merge_bytes(cfs_merge *merge, const struct cfs_merge_plan *plan,
                              cfs_snapshot *ours, GError **error);

/* Last, saves the wanted assets into `ours`, and adds and removes levels to match. What is refused
 * becomes a conflict, and leaves the plan. */
cfs_snapshot *cfs_merge_place(cfs_merge *merge, const struct cfs_merge_plan *plan,
                              cfs_snapshot *ours, GError **error);
