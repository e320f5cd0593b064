/* The steps of a merge, which merge.c takes in turn. */
#pragma once

#include "cartfs/catalog/changes.h"
#include "cartfs/compare/merge.h"

/* Records a conflict that either side can settle, and one that only keeping ours can. */
void cfs_merge_clash(cfs_merge *merge, const char *format, ...) G_GNUC_PRINTF(2, 3);
void cfs_merge_refuse(cfs_merge *merge, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds to `wanted` the content that each asset must have in the end, and to `gone` the borrowed
 * path of each that must no longer exist. */
void cfs_merge_assets(cfs_merge *merge, cfs_changes *wanted, GPtrArray *gone);

/* Gives `ours` with their own bytes in it, having moved its assets out of their way. Adds both
 * sides' own bytes to `keep_clear`, and fills `unused`. `wanted` and `gone` are those of
 * cfs_merge_assets. */
cfs_snapshot *cfs_merge_bytes(cfs_merge *merge, cfs_snapshot *ours, const cfs_changes *wanted,
                              const GPtrArray *gone, cfs_extents *keep_clear, GError **error);
