/* The bytes that a game sees: one part for a cartridge, several for a set of files. */
#pragma once

#include "cartfs/base/extent.h"
#include "cartfs/base/span.h"

/* An offset names its part in its top bits, so that one number places a byte in any file of a set.
 * Part 0 holds the assets, and its offsets are plain file offsets. */
enum {
    CFS_PART_COUNT = 5,
    CFS_PART_SPAN = 1 << 28,
};

/* All borrowed. A part that the image does not have is empty and has no name. */
struct cfs_image {
    struct cfs_span parts[CFS_PART_COUNT];
    const char *names[CFS_PART_COUNT]; /* file names, without their folder */
    struct cfs_neighbours *neighbours; /* NULL for an image that is only in memory */
};

static inline uint32_t cfs_part_start(size_t part)
{
    return (uint32_t)(part * CFS_PART_SPAN);
}

static inline size_t cfs_part_of(uint32_t offset)
{
    return offset / CFS_PART_SPAN;
}

/* From `offset` to the end of its part; empty outside the image. */
static inline struct cfs_span cfs_image_from(const struct cfs_image *image, uint32_t offset)
{
    size_t part = cfs_part_of(offset);
    return part < CFS_PART_COUNT ? cfs_span_from(image->parts[part], offset % CFS_PART_SPAN)
                                 : (struct cfs_span){NULL, 0};
}

/* As much of `extent` as lies inside the image. */
static inline struct cfs_span cfs_image_slice(const struct cfs_image *image,
                                              struct cfs_extent extent)
{
    return cfs_span_slice(cfs_image_from(image, extent.offset), 0, extent.length);
}
