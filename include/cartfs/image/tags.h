/* A tag in front of a block tells other tools that the block is in use. */
#pragma once

#include "cartfs/base/extent.h"
#include "cartfs/base/span.h"

enum {
    CFS_TAG_SIZE_LIMIT = 8
};

struct cfs_tag_format {
    uint32_t size;    /* of a tag, at most CFS_TAG_SIZE_LIMIT */
    uint32_t longest; /* block that one tag can protect */

    /* Fills in the tag for a block of `length` bytes. */
    void (*make)(uint8_t *tag, uint32_t length);

    /* The first tagged block at or after `from`, with its tag; empty if there is none. */
    struct cfs_extent (*find)(struct cfs_span image, uint32_t from);
};

/* The SNES convention: "STAR", the block's length - 1, and the inverse of that. */
extern const struct cfs_tag_format cfs_rats;
