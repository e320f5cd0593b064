/* What BPS and UPS share: their numbers, the two sizes after the magic, and a footer with the
 * CRC32s of the source, the target and the patch. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

struct cfs_frame_file {
    uint64_t size;
    uint32_t crc;
};

struct cfs_frame {
    struct cfs_frame_file source;
    struct cfs_frame_file target; /* its size is within CFS_IMAGE_LIMIT */
    struct cfs_cursor body;       /* after the sizes; ends at the footer; counts patch offsets */
};

/* Checks the patch's own CRC32, and reads the frame. */
bool cfs_frame_open(struct cfs_span patch, struct cfs_frame *frame, GError **error);

/* Whether `bytes` are the source or the target. */
bool cfs_frame_names(const struct cfs_frame *frame, struct cfs_span bytes);

bool cfs_frame_check_source(const struct cfs_frame *frame, struct cfs_span source, GError **error);

/* Takes `output`, and gives it back if it is the target and the body was read without an overrun.
 */
GBytes *cfs_frame_accept(const struct cfs_frame *frame, GByteArray *output, GError **error);

/* A number is below 2^57. A longer one counts as an overrun. */
uint64_t cfs_frame_read_number(struct cfs_cursor *cursor);

void cfs_frame_append_number(GByteArray *patch, uint64_t number);
size_t cfs_frame_number_size(uint64_t number);

GByteArray *cfs_frame_begin(struct cfs_span magic, struct cfs_span source, struct cfs_span target);

/* Takes `patch` and adds its footer. */
GBytes *cfs_frame_finish(GByteArray *patch, struct cfs_span source, struct cfs_span target);
