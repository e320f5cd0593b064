/* Compares records by their fields, ignoring the bytes that no field covers. */
#pragma once

#include "cartfs/catalog/shape.h"

bool cfs_rows_equal(const cfs_rows *a, const cfs_rows *b);
