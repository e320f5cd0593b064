/* Compares records by their fields, ignoring the bytes that no field covers. */
#pragma once

#include "cartfs/catalog/asset.h"

bool cfs_rows_equal(const cfs_rows *a, const cfs_rows *b);

/* Whether two contents of the asset are equal in all that its views show. */
bool cfs_rows_agree(const struct cfs_asset *asset, GBytes *a, GBytes *b);
