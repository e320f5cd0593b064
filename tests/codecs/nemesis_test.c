#include "codecs/trial.h"

static const struct cfs_chain nemesis = {.outer = &cfs_codec_nemesis};

/* Runs of pixels, whose colours and lengths are as uneven as in real art. */
static struct cfs_span tiles(guint32 seed, size_t count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *bytes = g_malloc0(32 * count);
    for (size_t pixel = 0; pixel < 64 * count;) {
        size_t colour = trial_below(random, 1 + trial_below(random, 1 + seed % 16));
        size_t length = 1 + trial_below(random, trial_below(random, 30) ? 1 + seed % 11 : 300);
        for (; length > 0 && pixel < 64 * count; length--, pixel++) {
            bytes[pixel / 2] |= (uint8_t)(pixel % 2 ? colour : colour << 4);
        }
    }
    return test_keep(g_bytes_new_take(bytes, 32 * count));
}

/* The games look up 8 bits at a time, after testing for the escape. So no value of a byte may have
 * two codes, and none that begins with six ones may have any. */
static bool table_is_safe(struct cfs_span stream)
{
    bool is_taken[256] = {[0xfc] = true, true, true, true};
    bool is_safe = stream.data[2] >= 0x80;
    for (size_t at = 2; stream.data[at] != 0xff; at++) {
        if (stream.data[at] < 0x80) {
            size_t values = 256U >> (stream.data[at] & 15);
            size_t first = stream.data[++at] * values;
            for (size_t value = first; value < first + values; value++) {
                is_safe &= !is_taken[value];
                is_taken[value] = true;
            }
        }
    }
    return is_safe;
}

TEST(no_code_is_ambiguous_or_can_begin_an_escape)
{
    ck_assert(!table_is_safe(test_hex("0001 82 751f ff")));
    for (guint32 seed = 0; seed < 48; seed++) {
        ck_assert(table_is_safe(trial_encode(&nemesis, tiles(seed, 1 + seed * seed / 4))));
    }
    ck_assert(table_is_safe(trial_encode(&nemesis, trial_noise(8192))));
}

TEST(a_tile_of_one_colour_takes_one_code_of_one_bit)
{
    g_autoptr(GByteArray) tile = g_byte_array_new();
    cfs_append_fill(tile, 0x55, 32);
    assert_same_bytes(trial_encode(&nemesis, cfs_span_of_array(tile)),
                      test_hex("0001 85 7100 ff 00"));
}

TEST(rows_are_xored_only_where_that_is_shorter)
{
    g_autoptr(GByteArray) stripes = g_byte_array_new();
    for (int row = 0; row < 64; row++) {
        cfs_append(stripes, test_hex("12345678"));
    }
    ck_assert_uint_eq(cfs_span_be16(trial_encode(&nemesis, cfs_span_of_array(stripes)), 0), 0x8008);
    ck_assert_uint_eq(cfs_span_be16(trial_encode(&nemesis, tiles(15, 8)), 0), 0x0008);
}

/* Cutting each run into 8 and 1 would need four codes of two bits and more. */
TEST(runs_are_split_to_suit_the_codes)
{
    g_autoptr(GByteArray) runs_of_9 = g_byte_array_new();
    for (int i = 0; i < 32; i++) {
        cfs_append(runs_of_9, test_hex("111111111222222222"));
    }
    /* A code for 3 pixels of each colour, of 1 and of 2 bits, makes 32 x 9 bits. */
    ck_assert_uint_le(trial_encode(&nemesis, cfs_span_of_array(runs_of_9)).size, 2 + 7 + 36);
}

TEST(a_stream_holds_from_1_to_8192_whole_tiles)
{
    ck_assert_uint_eq(trial_encode(&nemesis, trial_zeros(8192 * 32)).size, 6 + 8192);
    assert_not_encoded(&nemesis, trial_zeros(8193 * 32), CFS_ERROR_TOO_BIG, "262176 bytes");
    assert_not_encoded(&nemesis, trial_zeros(0), CFS_ERROR_INVALID, "add 32 more");
    assert_not_encoded(&nemesis, trial_zeros(33), CFS_ERROR_INVALID, "add 31 more");
    assert_not_decoded(&nemesis, "2001 85 7100 ff 00", CFS_ERROR_DAMAGED, "no valid header");
}

TEST(a_code_must_fit_its_length)
{
    assert_not_decoded(&nemesis, "0001 85 7102 ff 00", CFS_ERROR_DAMAGED, "impossible code");
    assert_not_decoded(&nemesis, "0001 85 7000 ff 00", CFS_ERROR_DAMAGED, "impossible code");
    assert_not_decoded(&nemesis, "0001 85 7900 ff 00", CFS_ERROR_DAMAGED, "impossible code");
}
