/* A track's overlay: item boxes, coins, boosts and oil, stamped on the map when a race loads. */
#pragma once

#include "cartfs/base/span.h"

enum {
    CFS_SMK_OVERLAY_SIZE = 128,
    CFS_SMK_STAMP_SIZE = 3,
    CFS_SMK_STAMP_LIMIT = 41,
    CFS_SMK_PATTERNS = 56,
    CFS_SMK_SIZE_CLASSES = 4,
    CFS_SMK_PATTERN_GAP = 0xFF, /* a pattern's cell that leaves the map as it is */
};

#define CFS_SMK_PATTERN_PATH "common/overlay-patterns/%02u.bin"

struct cfs_smk_stamp {
    uint32_t size_class;
    uint32_t pattern;
    uint32_t x, y;          /* of its top left tile */
    uint32_t width, height; /* those of its class */
};

/* False at the end of the list. */
bool cfs_smk_read_stamp(struct cfs_span overlay, size_t index, struct cfs_smk_stamp *stamp);

/* The game takes a stamp's size class from the stamp. This is the class that its pattern was drawn
 * for. */
uint32_t cfs_smk_usual_class(uint32_t pattern);

/* The columns of an overlay's records. */
enum cfs_smk_stamp_field {
    CFS_SMK_STAMP_PATTERN,
    CFS_SMK_STAMP_CLASS,
    CFS_SMK_STAMP_X,
    CFS_SMK_STAMP_Y,
    CFS_SMK_STAMP_FIELDS,
};

/* What the stock game's pattern is, such as "item box"; NULL past the last. */
const char *cfs_smk_pattern_name(uint32_t pattern);
