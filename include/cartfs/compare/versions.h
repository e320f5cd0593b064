/* Lining up two versions of a game, and of one asset. */
#pragma once

#include "cartfs/project/snapshot.h"

/* Fails unless both are the same game, release and region. The message names neither file. */
bool cfs_versions_check(const cfs_snapshot *a, const cfs_snapshot *b, GError **error);

/* The path of each asset of either that is no pointer, sorted. The strings are borrowed. */
GPtrArray *cfs_versions_list(const cfs_catalog *a, const cfs_catalog *b);

/* Whether both are absent (NULL), both are damaged, or both hold the same. */
bool cfs_versions_agree(const struct cfs_asset *a, const struct cfs_asset *b);

/* The snapshot after its game's `expand`. */
cfs_snapshot *cfs_versions_expand(cfs_snapshot *snapshot, GError **error);

/* If `later` has been through its game's `expand` and `earlier` has not: `earlier` after it. */
cfs_snapshot *cfs_versions_catch_up(cfs_snapshot *earlier, const cfs_snapshot *later);
