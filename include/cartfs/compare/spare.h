/* Spare bytes: those that are stored within an asset and that its content leaves out, such as the
 * unused bytes of a record or what follows the end of a name. */
#pragma once

#include "cartfs/project/snapshot.h"

/* The claim of a decoded asset on `bytes` in `catalog`, if `other` has the same one; else NULL. */
const struct cfs_claim *cfs_claim_in_both(const cfs_catalog *catalog, const cfs_catalog *other,
                                          struct cfs_extent bytes);

/* The spare bytes that differ, in the assets that are otherwise unchanged and have not moved. */
cfs_extents *cfs_spare_changes(const cfs_snapshot *before, const cfs_snapshot *after);
