/* The values that pointer files had before cartfs repointed them. One of those, written through a
 * mount, comes from a stale copy of the tree. The sidecar keeps a key for each, as a uint64_t. */
#pragma once

#include "cartfs/catalog/catalog.h"

/* Adds a key for each pointer that differs in `after`, unless setting it was all that `changes`,
 * which may be NULL, did. */
void cfs_old_pointers_note(GArray *keys, const cfs_catalog *before, const cfs_catalog *after,
                           const cfs_changes *changes);

/* Drops the keys of values that the image holds again, as after an undo. */
void cfs_old_pointers_drop_held(GArray *keys, const cfs_catalog *catalog);

/* Fails with CFS_ERROR_STALE if the change would put such a value back. */
bool cfs_old_pointers_check(const GArray *keys, const cfs_catalog *catalog,
                            const struct cfs_change *change, GError **error);
