/* A pointer to data of unknown format is no asset, so it is normally compared as bytes at an
 * offset. That fails for one in a table that cartfs may move, which is compared by its path. */
#pragma once

#include "cartfs/project/snapshot.h"

/* Whether `file` is such a pointer of `catalog`, in a table that is bookkeeping there or in
 * `other`. */
bool cfs_slot_is_movable(const cfs_catalog *catalog, const struct cfs_asset *file,
                         const cfs_catalog *other);
