/* What differs between two versions of a game, however their assets are placed and packed. */
#pragma once

#include "cartfs/compare/units.h"
#include "cartfs/project/snapshot.h"

/* In place of a value that one version does not have. */
#define CFS_NO_VALUE (-1)

struct cfs_unit_change {
    struct cfs_unit unit;
    int64_t before, after;
};

struct cfs_asset_change {
    const char *path;
    /* NULL where it is absent. Their paths differ if its level has moved. */
    const struct cfs_asset *before, *after;
    /* Of struct cfs_unit_change; empty for text, and unless both decode. Of a resized grid, only
     * the cells that both sizes have. */
    GArray *units;
};

/* Changed bytes that no asset's content shows. A few unchanged ones may lie between them. */
struct cfs_range_change {
    struct cfs_extent extent;
    uint32_t changed;
    const char *label; /* of what is known to lie there, such as a pointer file; or NULL */
};

/* Borrows from both snapshots. */
typedef struct cfs_diff {
    GArray *assets;        /* of struct cfs_asset_change, by path */
    GArray *ranges;        /* of struct cfs_range_change, by offset */
    cfs_extents *stale[2]; /* in each version: the stale copies that differ, and are not compared */
} cfs_diff;

/* The snapshots must have passed cfs_versions_check. */
cfs_diff *cfs_diff_new(cfs_snapshot *before, cfs_snapshot *after);
void cfs_diff_free(cfs_diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_diff, cfs_diff_free)

bool cfs_asset_change_is_move(const struct cfs_asset_change *change);

/* Such as "14 cells changed", "added" or "moved from maps/03.bin". */
char *cfs_asset_change_describe(const struct cfs_asset_change *change);

/* How much of an asset's path a line of the diff shows: all but `.bin`. */
int cfs_diff_stem_length(const char *path);
