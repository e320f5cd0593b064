/* A track's overlay: item boxes, coins, boosts and oil, stamped on the map when a race loads. */
#pragma once

#include "cartfs/base/span.h"

enum {
    CFS_SMK_OVERLAY_SIZE = 128,
    CFS_SMK_STAMP_SIZE = 3,
    CFS_SMK_STAMP_LIMIT = 41,
    CFS_SMK_PATTERNS = 56,
    CFS_SMK_PATTERN_GAP = 0xFF, /* a pattern's cell that leaves the map as it is */
};

struct cfs_smk_stamp {
    uint32_t size_class;
    uint32_t pattern;
    uint32_t x, y;          /* of its top left tile */
    uint32_t width, height; /* those of its class */
};

/* False at the end of the list. */
bool cfs_smk_read_stamp(struct cfs_span overlay, size_t index, struct cfs_smk_stamp *stamp);
