/* The layout of an LZSS stream, as the options of the lzss codec state it. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/codecs/options.h"

/* What tells the decoder to stop. */
enum cfs_lzss_ending {
    LZSS_UNPACKED_SIZE,
    LZSS_PACKED_SIZE, /* of what follows the header */
    LZSS_TOTAL_SIZE,  /* of the stream with its header */
    LZSS_END_MARK,    /* a copy whose distance field is 0; the header has no size */
};

enum cfs_lzss_fill {
    LZSS_NO_FILL,
    LZSS_ZEROS,
    LZSS_SPACES,
};

/* The options' values. */
struct cfs_lzss_layout {
    uint32_t magic, magic_bytes;
    enum cfs_lzss_ending ending;
    uint32_t size_bytes;
    enum cfs_byte_order size_order, copy_order;
    bool is_low_first, literal_flag;
    uint32_t length_bits, length_shift, length_bias;
    uint32_t distance_bits, distance_bias;
    bool is_ring; /* the distance field is a position in a ring buffer instead */
    uint32_t ring_start;
    enum cfs_lzss_fill fill; /* what a copy finds before the start of the output */
};

/* The greatest value of a field. */
static inline uint32_t cfs_all_ones(uint32_t bits)
{
    return (uint32_t)(((uint64_t)1 << bits) - 1);
}

/* As a codec's `options` and `check`. */
extern const struct cfs_codec_option *const cfs_lzss_options[];
bool cfs_lzss_check(const struct cfs_codec_options *options, GError **error);

struct cfs_lzss_layout cfs_lzss_layout_of(const struct cfs_codec_options *options);
