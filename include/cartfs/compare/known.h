/* The known bytes of an image: those that follow from what its assets hold and where they lie. */
#pragma once

#include "cartfs/project/snapshot.h"

/* The stored bytes of each asset that decodes, the pointers to those assets, the console's tags in
 * front of them, and bookkeeping. A pointer to data of unknown format is not among them. */
cfs_extents *cfs_known_bytes(const cfs_snapshot *snapshot);

/* The console's tag that ends at `offset`; empty if there is none. */
struct cfs_extent cfs_tag_before(const cfs_snapshot *snapshot, uint32_t offset);
