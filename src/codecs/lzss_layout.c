#include "cartfs/codecs/lzss_layout.h"

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define BYTE_ORDER_CHOICES .usual = CFS_BIG_ENDIAN, CHOICES("little", "big")

static const struct cfs_codec_option magic = {"lzss-magic", .most = UINT32_MAX};
static const struct cfs_codec_option magic_bytes = {"lzss-magic-bytes", .most = 4};
static const struct cfs_codec_option ending = {"lzss-size",
                                               CHOICES("unpacked", "packed", "total", "none")};
static const struct cfs_codec_option size_bytes = {"lzss-size-bytes", 2, .least = 1, .most = 4};
static const struct cfs_codec_option size_order = {"lzss-size-order", BYTE_ORDER_CHOICES};
static const struct cfs_codec_option flag_order = {"lzss-flag-order",
                                                   CHOICES("high-first", "low-first")};
static const struct cfs_codec_option literal_flag = {"lzss-literal-flag", .most = 1};
static const struct cfs_codec_option copy_order = {"lzss-copy-order", BYTE_ORDER_CHOICES};
static const struct cfs_codec_option length_bits = {"lzss-length-bits", 4, .least = 1, .most = 12};
static const struct cfs_codec_option length_shift = {"lzss-length-shift", .most = 20};
static const struct cfs_codec_option length_bias = {"lzss-length-bias", 3, .least = 1, .most = 255};
static const struct cfs_codec_option distance_bits = {"lzss-distance-bits", 12, .least = 1,
                                                      .most = 20};
static const struct cfs_codec_option distance_bias = {"lzss-distance-bias", 1, .most = 255};
static const struct cfs_codec_option source = {"lzss-source", CHOICES("distance", "ring")};
static const struct cfs_codec_option ring_start = {"lzss-ring-start", .most = 0xfffff};
static const struct cfs_codec_option fill = {"lzss-fill", CHOICES("none", "zeros", "spaces")};

const struct cfs_codec_option *const cfs_lzss_options[] = {
    &magic,         &magic_bytes, &ending,      &size_bytes,   &size_order,  &flag_order,
    &literal_flag,  &copy_order,  &length_bits, &length_shift, &length_bias, &distance_bits,
    &distance_bias, &source,      &ring_start,  &fill,         NULL,
};

struct cfs_lzss_layout cfs_lzss_layout_of(const struct cfs_codec_options *options)
{
    bool has_size = cfs_codec_get(options, &ending) != LZSS_END_MARK;
    return (struct cfs_lzss_layout){
        .magic = cfs_codec_get(options, &magic),
        .magic_bytes = cfs_codec_get(options, &magic_bytes),
        .ending = cfs_codec_get(options, &ending),
        .size_bytes = has_size ? cfs_codec_get(options, &size_bytes) : 0,
        .size_order = cfs_codec_get(options, &size_order),
        .copy_order = cfs_codec_get(options, &copy_order),
        .is_low_first = cfs_codec_get(options, &flag_order),
        .literal_flag = cfs_codec_get(options, &literal_flag),
        .length_bits = cfs_codec_get(options, &length_bits),
        .length_shift = cfs_codec_get(options, &length_shift),
        .length_bias = cfs_codec_get(options, &length_bias),
        .distance_bits = cfs_codec_get(options, &distance_bits),
        .distance_bias = cfs_codec_get(options, &distance_bias),
        .is_ring = cfs_codec_get(options, &source),
        .ring_start = cfs_codec_get(options, &ring_start),
        .fill = cfs_codec_get(options, &fill),
    };
}

static const char *contradiction(const struct cfs_lzss_layout *layout)
{
    if ((layout->length_bits + layout->distance_bits) % 8 != 0) {
        return "a copy is not whole bytes; make lzss-length-bits and lzss-distance-bits add up to "
               "8, 16, 24 or 32";
    }
    if (layout->length_shift > layout->distance_bits) {
        return "the length lies outside the copy; make lzss-length-shift at most "
               "lzss-distance-bits";
    }
    if (layout->magic > cfs_all_ones(8 * layout->magic_bytes)) {
        return "lzss-magic does not fit its bytes; raise lzss-magic-bytes";
    }
    if (!layout->is_ring) {
        return layout->ring_start ? "lzss-ring-start needs a ring; set lzss-source to ring" : NULL;
    }
    if (layout->ring_start > cfs_all_ones(layout->distance_bits)) {
        return "lzss-ring-start is outside the ring; lower it, or raise lzss-distance-bits";
    }
    if (layout->distance_bias != distance_bias.usual) {
        return "a position in a ring has no lzss-distance-bias; use lzss-ring-start";
    }
    return layout->ending == LZSS_END_MARK ? "a ring has no end mark; give lzss-size another value"
                                           : NULL;
}

bool cfs_lzss_check(const struct cfs_codec_options *options, GError **error)
{
    struct cfs_lzss_layout layout = cfs_lzss_layout_of(options);
    const char *fault = contradiction(&layout);
    return !fault || cfs_fail(error, CFS_ERROR_INVALID, "%s", fault);
}
