/* Unused bytes: those that are stored within an asset and that its content leaves out, such as the
 * padding of a record or what follows the end of a name. */
#pragma once

#include "cartfs/project/snapshot.h"

/* The stored bytes that differ, in those unpacked assets that are otherwise the same in both
 * versions: in content, in place, and in everything that they point at. */
cfs_extents *cfs_unused_changes(const cfs_snapshot *before, const cfs_snapshot *after);
