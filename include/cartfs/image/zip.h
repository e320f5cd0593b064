/* A ROM inside a zip archive, read and replaced in memory. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

bool cfs_zip_recognise(struct cfs_span file);

/* Unpacks the one member whose content `is_rom` accepts, and gives its `*index`. If there is none
 * and `or_largest` is set, the largest member is taken. Several ROMs are an error. */
GBytes *cfs_zip_extract_rom(struct cfs_span archive, bool (*is_rom)(struct cfs_span member),
                            bool or_largest, uint64_t *index, GError **error);

/* A copy of the archive with other content in one member. Names, order, times and modes stay, and
 * the other members are not packed again. */
GBytes *cfs_zip_replace(struct cfs_span archive, uint64_t index, struct cfs_span content,
                        GError **error);
