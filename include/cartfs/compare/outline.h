/* A whole image as text, for programs that compare lines. */
#pragma once

#include "cartfs/project/snapshot.h"

/* Each asset's text view under its path, then a hash for each block of the other bytes. */
GBytes *cfs_outline(const cfs_snapshot *snapshot);
