/* Lining up two versions of a game, and of one asset. */
#pragma once

#include "cartfs/project/snapshot.h"

/* Fails unless both are the same game, release and region. The message names neither file. */
bool cfs_versions_check(const cfs_snapshot *a, const cfs_snapshot *b, GError **error);

/* The path of each asset of either that is no pointer, sorted. The strings are borrowed. */
GPtrArray *cfs_versions_list(const cfs_catalog *a, const cfs_catalog *b);

/* Whether both are absent (NULL), both are damaged, or both hold the same. */
bool cfs_versions_agree(const struct cfs_asset *a, const struct cfs_asset *b);

/* Whether `twin` exists, and its `stored` bytes begin and end where those of `asset` do. */
bool cfs_versions_same_place(const struct cfs_asset *asset, const struct cfs_asset *twin);

/* Whether both have the same bytes in `extent`. */
bool cfs_versions_match(const cfs_snapshot *a, const cfs_snapshot *b, struct cfs_extent extent);

/* The offsets in `within` that `version` has, and that `other` lacks or has other bytes at. */
cfs_extents *cfs_versions_differences(const cfs_snapshot *version, const cfs_snapshot *other,
                                      const cfs_extents *within);

/* "0x1f40-0x1f47", after the file's name if the image is a set of files. */
char *cfs_range_describe(const struct cfs_image *image, struct cfs_extent range);

/* The snapshot after its game's `expand`. */
cfs_snapshot *cfs_versions_expand(cfs_snapshot *snapshot, GError **error);

/* Gives `earlier` after its game's `expand`, if only `later` has been through that; else NULL. */
cfs_snapshot *cfs_versions_expand_like(cfs_snapshot *earlier, const cfs_snapshot *later);
