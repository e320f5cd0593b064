/* Comparing records by what views show of them. */
#pragma once

#include "cartfs/catalog/shape.h"

bool cfs_rows_equal(const cfs_rows *a, const cfs_rows *b);
