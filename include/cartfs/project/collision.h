/* Where a written pointer may lead. */
#pragma once

#include "cartfs/catalog/catalog.h"

/* Given the scans from before and after a pointer was written, checks that it leads to the start of
 * some data or to bytes that nothing else uses: not into a table, nor the middle of an asset. */
bool cfs_verify_no_collision(const cfs_catalog *before, const cfs_catalog *after, GError **error);
