/* Compaction: storing every movable asset again, as tightly as it goes. */
#pragma once

#include "cartfs/project/batch.h"

/* Runs the game's own `compact`, if it has one. Otherwise each asset gets the shorter of its
 * present stream and a new one, and moves to the best place that is free. Free space is then wiped.
 *
 * An asset stays as it is if it shares its bytes, since storing it would give it a copy, or if a
 * save would refuse or alter its content. */
bool cfs_compact(struct cfs_batch *batch, GError **error);
