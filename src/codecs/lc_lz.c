/* The dialects of the LC_LZ family, as codecs. */
#include "cartfs/codecs/lc_lz.h"

#include "cartfs/codecs/codec.h"

static const struct cfs_band any_length[] = {
    {1, CFS_LZ_LONGEST_SHORT, 1},
    {CFS_LZ_LONGEST_SHORT + 1, CFS_LZ_LONGEST, 2},
    {0},
};

/* Mario Kart's Japanese and European releases are said to mishandle multiples of 256. */
static const struct cfs_band no_multiple_of_256[] = {
    {1, CFS_LZ_LONGEST_SHORT, 1},
    {CFS_LZ_LONGEST_SHORT + 1, 255, 2},
    {257, 511, 2},
    {513, 767, 2},
    {769, 1023, 2},
    {0},
};

static const struct cfs_lz_dialect lz1 = {
    .name = "lz1",
    .commands = {CFS_LZ_LITERAL, CFS_LZ_FILL, CFS_LZ_PAIR, CFS_LZ_RAMP, CFS_LZ_COPY, CFS_LZ_COPY,
                 CFS_LZ_COPY, CFS_LZ_COPY},
    .order = CFS_LITTLE_ENDIAN,
    .written = {0, 1, 2, 3, 4},
    .written_count = 5,
    .headers = any_length,
};

static const struct cfs_lz_dialect lz2 = {
    .name = "lz2",
    .commands = {CFS_LZ_LITERAL, CFS_LZ_FILL, CFS_LZ_PAIR, CFS_LZ_RAMP, CFS_LZ_COPY, CFS_LZ_COPY,
                 CFS_LZ_COPY, CFS_LZ_COPY},
    .order = CFS_BIG_ENDIAN,
    .written = {0, 1, 2, 3, 4},
    .written_count = 5,
    .headers = any_length,
};

/* No inverted copies are written: Epic Edit rejects one kind, and neither is known to work outside
 * Mario Kart's US release. The written kinds are in the order that lets a second layer pack best.
 */
static const struct cfs_lz_dialect lz5 = {
    .name = "lz5",
    .commands = {CFS_LZ_LITERAL, CFS_LZ_FILL, CFS_LZ_PAIR, CFS_LZ_RAMP, CFS_LZ_COPY,
                 CFS_LZ_COPY_INVERTED, CFS_LZ_NEAR, CFS_LZ_NEAR_INVERTED},
    .order = CFS_LITTLE_ENDIAN,
    .written = {0, 6, 1, 2, 3, 4},
    .written_count = 6,
    .headers = no_multiple_of_256,
};

static const struct cfs_lz_dialect hal = {
    .name = "hal",
    .commands = {CFS_LZ_LITERAL, CFS_LZ_FILL, CFS_LZ_WHOLE_PAIRS, CFS_LZ_RAMP, CFS_LZ_COPY,
                 CFS_LZ_COPY_MIRRORED, CFS_LZ_COPY_BACKWARDS, CFS_LZ_COPY},
    .order = CFS_BIG_ENDIAN,
    .written = {0, 1, 2, 3, 4, 5, 6},
    .written_count = 7,
    .headers = any_length,
};

/* Defines a codec's `decode` and `encode` for a dialect. */
#define DEFINE_FUNCTIONS(dialect)                                                                  \
    static GBytes *decode_##dialect(const struct cfs_codec_options *options G_GNUC_UNUSED,         \
                                    struct cfs_span in, size_t limit, size_t *used,                \
                                    GError **error)                                                \
    {                                                                                              \
        return cfs_lz_decode(&(dialect), in, limit, used, error);                                  \
    }                                                                                              \
    static GBytes *encode_##dialect(const struct cfs_codec_options *options G_GNUC_UNUSED,         \
                                    struct cfs_span plain, GError **error)                         \
    {                                                                                              \
        return cfs_lz_encode(&(dialect), plain, CFS_TIES_LONGEST, error);                          \
    }

DEFINE_FUNCTIONS(lz1)
DEFINE_FUNCTIONS(lz2)
DEFINE_FUNCTIONS(lz5)
DEFINE_FUNCTIONS(hal)

static GBytes *encode_lz5_other_way(const struct cfs_codec_options *options G_GNUC_UNUSED,
                                    struct cfs_span plain, GError **error)
{
    return cfs_lz_encode(&lz5, plain, CFS_TIES_SHORTEST, error);
}

const struct cfs_codec cfs_codec_lz1 = {.name = "lz1", .decode = decode_lz1, .encode = encode_lz1};
const struct cfs_codec cfs_codec_lz2 = {.name = "lz2", .decode = decode_lz2, .encode = encode_lz2};
const struct cfs_codec cfs_codec_hal = {.name = "hal", .decode = decode_hal, .encode = encode_hal};

const struct cfs_codec cfs_codec_lz5 = {
    .name = "lz5",
    .decode = decode_lz5,
    .encode = encode_lz5,
    .encode_other_way = encode_lz5_other_way,
};
