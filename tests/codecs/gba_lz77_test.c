#include "codecs/trial.h"

static const struct cfs_chain gba = {.outer = &cfs_codec_gba_lz77};

/* Counts whole bytes, with a cost for each number of items already in the current group. */
static size_t slow_shortest(struct cfs_span plain)
{
    size_t stride = plain.size + 1;
    g_autofree size_t *cost = g_new0(size_t, 8 * stride);
    for (size_t at = plain.size; at-- > 0;) {
        size_t longest = 0;
        for (size_t distance = 2; distance <= MIN(at, 4096); distance++) {
            longest = MAX(longest, trial_match(plain, at, distance));
        }
        for (size_t items = 0; items < 8; items++) {
            const size_t *next = cost + (items + 1) % 8 * stride + at;
            size_t best = next[1] + 1;
            for (size_t length = 3; length <= MIN(longest, 18); length++) {
                best = MIN(best, next[length] + 2);
            }
            cost[items * stride + at] = best + (items == 0);
        }
    }
    return 4 + cost[0];
}

/* Type 0x10, no distance of 1, and no copy past the stated size. */
static bool is_vram_safe(struct cfs_span stream)
{
    size_t size = cfs_span_le32(stream, 0) >> 8;
    size_t written = 0;
    for (size_t at = 4; written < size;) {
        uint8_t flags = stream.data[at++];
        for (unsigned mask = 0x80; mask && written < size; mask >>= 1) {
            if (flags & mask && cfs_span_be16(stream, at) % 0x1000 == 0) {
                return false;
            }
            written += flags & mask ? stream.data[at] / 16U + 3 : 1;
            at += flags & mask ? 2 : 1;
        }
    }
    return stream.data[0] == 0x10 && written == size;
}

TEST(streams_are_the_shortest_that_are_vram_safe)
{
    ck_assert(!is_vram_safe(test_hex("100a0000 40 5a 6000")));
    ck_assert(!is_vram_safe(test_hex("10080000 20 6162 f001")));
    for (guint32 seed = 0; seed < 60; seed++) {
        struct cfs_span plain = trial_input(seed, seed < 58 ? 7 * seed : 6000, 60, 0, 256);
        struct cfs_span stream = trial_encode(&gba, plain);
        ck_assert_uint_eq(stream.size, slow_shortest(plain));
        ck_assert(is_vram_safe(stream));
    }
}

TEST(the_window_reaches_4096_bytes_and_no_farther)
{
    for (size_t distance = 4096; distance <= 4097; distance++) {
        g_autoptr(GByteArray) plain = g_byte_array_new();
        cfs_append(plain, trial_noise(distance));
        cfs_append(plain, trial_noise(18));
        struct cfs_span stream = trial_encode(&gba, cfs_span_of_array(plain));
        ck_assert_int_eq(cfs_span_be16(stream, stream.size - 2) == 0xffff, distance == 4096);
    }
}

TEST(sizes_have_24_bits)
{
    ck_assert(is_vram_safe(trial_encode(&gba, trial_input(1, 300000, 60, 0, 256))));
    assert_not_encoded(&gba, trial_zeros(1 << 24), CFS_ERROR_TOO_BIG, "16777216 bytes");
    assert_not_decoded(&gba, "10ffffff 00 41", CFS_ERROR_DAMAGED, "ends early");
}

TEST(a_stored_size_counts_the_header)
{
    assert_same_bytes(trial_decode(&gba, test_hex("00060000 6869")), CFS_SPAN_TEXT("hi"));
    assert_not_decoded(&gba, "00060000 68", CFS_ERROR_DAMAGED, "ends early");
    assert_not_decoded(&gba, "00000000", CFS_ERROR_DAMAGED, "no valid header");
}

TEST(run_length_streams_decode_and_their_last_run_is_clamped)
{
    assert_same_bytes(trial_decode(&gba, test_hex("30090000 8161 016263 ff64")),
                      CFS_SPAN_TEXT("aaaabcddd"));
    assert_same_bytes(trial_decode(&gba, test_hex("30040100 ff00 ff00")), trial_zeros(260));
    assert_not_decoded(&gba, "30040000 03 6162", CFS_ERROR_DAMAGED, "ends early");
}

TEST(only_the_high_nibble_gives_the_type)
{
    assert_same_bytes(trial_decode(&gba, test_hex("11010000 00 41")), CFS_SPAN_TEXT("A"));
    assert_not_decoded(&gba, "28010000 0000", CFS_ERROR_UNSUPPORTED, "Huffman");
    assert_not_decoded(&gba, "40010000 0000", CFS_ERROR_DAMAGED, "no valid header");
}

TEST(a_copy_from_before_the_start_is_damage)
{
    assert_not_decoded(&gba, "10040000 40 41 0001", CFS_ERROR_DAMAGED, "output at its byte 0x6");
}
