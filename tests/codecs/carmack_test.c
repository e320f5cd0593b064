#include "codecs/trial.h"

static const struct cfs_chain carmack = {.outer = &cfs_codec_carmack};

static size_t slow_shortest(struct cfs_span plain)
{
    size_t words = plain.size / 2;
    g_autofree size_t *cost = g_new0(size_t, words + 1);
    for (size_t at = words; at-- > 0;) {
        uint8_t high = plain.data[2 * at + 1];
        cost[at] = cost[at + 1] + (high == 0xa7 || high == 0xa8 ? 3 : 2);
        for (size_t distance = 1; distance <= at; distance++) {
            size_t length = MIN(trial_match(plain, 2 * at, 2 * distance) / 2, distance);
            trial_declare_free(cost + at, 1, MIN(length, 255), distance <= 255 ? 3 : 4);
        }
    }
    return 2 + cost[0];
}

static bool has_overlapping_copy(struct cfs_span stream)
{
    struct cfs_cursor in = {stream, .at = 2};
    for (size_t at = 0; in.at < stream.size;) {
        size_t count = cfs_cursor_u8(&in);
        uint8_t mark = cfs_cursor_u8(&in);
        if (mark != 0xa7 && mark != 0xa8) {
            at++;
        } else if (count == 0) {
            cfs_cursor_u8(&in);
            at++;
        } else if (count > (mark == 0xa7 ? cfs_cursor_u8(&in) : at - cfs_cursor_le16(&in))) {
            return true;
        } else {
            at += count;
        }
    }
    return false;
}

TEST(streams_are_the_shortest_that_have_no_overlapping_copy)
{
    ck_assert(has_overlapping_copy(test_hex("0e00 0100 0200 05a702")));
    for (guint32 seed = 0; seed < 80; seed++) {
        struct cfs_span plain = trial_input(seed, 24 * seed, 700, 0xa6, 16);
        struct cfs_span stream = trial_encode(&carmack, plain);
        ck_assert_uint_eq(stream.size, slow_shortest(plain));
        ck_assert(!has_overlapping_copy(stream));
    }
}

TEST(the_largest_input_comes_back)
{
    ck_assert(!has_overlapping_copy(trial_encode(&carmack, trial_zeros(65534))));
    trial_encode(&carmack, trial_input(1, 65534, 700, 0, 256));
}

TEST(copies_must_start_in_the_output_and_end_within_the_size)
{
    assert_not_decoded(&carmack, "0400 0100 01a700", CFS_ERROR_DAMAGED, "outside its output");
    assert_not_decoded(&carmack, "0400 0100 01a80100", CFS_ERROR_DAMAGED, "at its byte 0x4");
    assert_not_decoded(&carmack, "0400 0100 02a701", CFS_ERROR_DAMAGED, "past its stated size");
}

TEST(a_stream_must_hold_whole_words_and_fit_a_stored_length)
{
    assert_not_encoded(&carmack, trial_zeros(5), CFS_ERROR_INVALID, "odd");
    assert_not_encoded(&carmack, trial_zeros(65536), CFS_ERROR_TOO_BIG, "65536 bytes");
    assert_not_encoded(&carmack, trial_noise(65534), CFS_ERROR_TOO_BIG, "stored length");
}
