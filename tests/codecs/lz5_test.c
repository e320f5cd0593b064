#include "codecs/trial.h"

static const struct cfs_chain lz5 = {.outer = &cfs_codec_lz5};

static size_t ramp_length(struct cfs_span plain, size_t at)
{
    size_t length = 1;
    while (at + length < plain.size && plain.data[at + length] == (plain.data[at] + length) % 256) {
        length++;
    }
    return length;
}

static size_t slow_shortest(struct cfs_span plain)
{
    g_autofree size_t *cost = g_new0(size_t, plain.size + 1);
    for (size_t at = plain.size; at-- > 0;) {
        /* The longest commands with an operand of one byte and of two. */
        size_t one = MAX(ramp_length(plain, at), 1 + trial_match(plain, at + 1, 1));
        size_t two = 2 + trial_match(plain, at + 2, 2);
        for (size_t distance = 1; distance <= at; distance++) {
            size_t length = trial_match(plain, at, distance);
            one = distance <= 255 ? MAX(one, length) : one;
            two = MAX(two, length);
        }
        cost[at] = SIZE_MAX;
        for (size_t length = 1; length <= MIN(1024, plain.size - at); length++) {
            size_t operand = length <= one ? 1 : length <= two ? 2 : length;
            if (length % 256 != 0) {
                trial_declare_free(cost + at, length, length, (length <= 32 ? 1 : 2) + operand);
            }
        }
    }
    return cost[0] + 1;
}

/* No inverted copy, and no length that is a multiple of 256. */
static bool suits_every_release(struct cfs_span stream)
{
    for (size_t at = 0; stream.data[at] != 0xff;) {
        uint8_t header = stream.data[at++];
        size_t kind = header < 0xe0 ? header / 32U : header / 4U % 8;
        size_t length = 1 + (header < 0xe0 ? header % 32U : header % 4U * 256 + stream.data[at++]);
        if (kind == 5 || kind == 7 || length % 256 == 0) {
            return false;
        }
        at += kind == 0 ? length : kind == 2 || kind == 4 ? 2 : 1;
    }
    return true;
}

static void assert_both_ways_are_best(struct cfs_span plain)
{
    struct cfs_span first = trial_encode(&lz5, plain);
    struct cfs_span second = test_keep(cfs_codec_lz5.encode_other_way(&trial_options, plain, NULL));
    assert_same_bytes(trial_decode(&lz5, second), plain);
    ck_assert_uint_eq(first.size, slow_shortest(plain));
    ck_assert_uint_eq(second.size, first.size);
    ck_assert(suits_every_release(first) && suits_every_release(second));
}

TEST(streams_are_the_shortest_that_suit_every_release)
{
    for (guint32 seed = 0; seed < 50; seed++) {
        assert_both_ways_are_best(trial_input(seed, seed * seed, 100 + seed % 4 * 350, 0, 256));
    }
}

TEST(multiples_of_256_are_avoided_even_where_they_would_be_shorter)
{
    ck_assert(!suits_every_release(test_hex("e4ff00 ff")));
    for (size_t size = 256; size <= 1024; size += 256) {
        assert_both_ways_are_best(trial_zeros(size));
        assert_both_ways_are_best(trial_noise(size));
        assert_both_ways_are_best(trial_noise(size + 1));
    }
}

TEST(a_stream_holds_up_to_64_kib)
{
    ck_assert(suits_every_release(trial_encode(&lz5, trial_input(1, 65536, 2000, 0, 256))));
    assert_not_encoded(&lz5, trial_zeros(65537), CFS_ERROR_TOO_BIG, "65537 bytes");

    g_autoptr(GString) fills = g_string_new(NULL);
    for (int i = 0; i < 64; i++) {
        g_string_append(fills, "e7ff00");
    }
    g_string_append(fills, "2000 ff");
    assert_not_decoded(&lz5, fills->str, CFS_ERROR_DAMAGED, "more than 65536");
}

TEST(copies_of_bytes_not_yet_written_are_damage)
{
    static const char *const streams[] = {"0041 c000 ff", "0041 c002 ff", "0041 800100 ff",
                                          "0041 a00100 ff", "0041 fc0002 ff"};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        assert_not_decoded(&lz5, streams[i], CFS_ERROR_DAMAGED, "output at its byte 0x2");
    }
}
