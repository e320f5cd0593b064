/* A pointer to data of unknown format is no asset, so it is normally compared as bytes at an
 * offset. That fails for one in a table that cartfs may move, which is compared by its path. */
#pragma once

#include "cartfs/project/snapshot.h"

/* Whether `file` is such a pointer of `catalog`, in a table that is bookkeeping there or in
 * `other`. */
bool cfs_is_movable_pointer(const cfs_catalog *catalog, const struct cfs_asset *file,
                            const cfs_catalog *other);

/* Adds the bytes of those pointers to `known`. Where only `other` has moved such a table, it also
 * adds the pointers by which the game's code finds the table, since the move rewrote them. */
void cfs_movable_add_known(cfs_extents *known, const cfs_catalog *catalog,
                           const cfs_catalog *other);
