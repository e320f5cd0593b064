#include "codecs/trial.h"

static const struct cfs_chain lz1 = {.outer = &cfs_codec_lz1};
static const struct cfs_chain lz2 = {.outer = &cfs_codec_lz2};
static const struct cfs_chain lz5 = {.outer = &cfs_codec_lz5};
static const struct cfs_chain hal = {.outer = &cfs_codec_hal};

static size_t ramp_length(struct cfs_span plain, size_t at)
{
    size_t length = 1;
    while (at + length < plain.size && plain.data[at + length] == (plain.data[at] + length) % 256) {
        length++;
    }
    return length;
}

static uint8_t mirrored(uint8_t byte)
{
    uint8_t result = 0;
    for (int bit = 0; bit < 8; bit++) {
        result |= (uint8_t)((byte >> bit & 1) << (7 - bit));
    }
    return result;
}

/* The longer of HAL's mirrored and backward copies from `source`. */
static size_t hal_match(struct cfs_span plain, size_t at, size_t source)
{
    size_t flipped = 0;
    while (at + flipped < plain.size &&
           plain.data[at + flipped] == mirrored(plain.data[source + flipped])) {
        flipped++;
    }
    size_t backward = 0;
    while (at + backward < plain.size && backward <= source &&
           plain.data[at + backward] == plain.data[source - backward]) {
        backward++;
    }
    return MAX(flipped, backward);
}

static size_t slow_shortest(const struct cfs_chain *chain, struct cfs_span plain)
{
    g_autofree size_t *cost = g_new0(size_t, plain.size + 1);
    for (size_t at = plain.size; at-- > 0;) {
        /* The longest commands with an operand of one byte and of two. */
        size_t one = MAX(ramp_length(plain, at), 1 + trial_match(plain, at + 1, 1));
        size_t pair = 2 + trial_match(plain, at + 2, 2);
        size_t two = chain == &hal ? 0 : pair;
        for (size_t distance = 1; distance <= at; distance++) {
            size_t length = trial_match(plain, at, distance);
            size_t other = chain == &hal ? hal_match(plain, at, at - distance) : 0;
            one = chain == &lz5 && distance <= 255 ? MAX(one, length) : one;
            two = MAX(two, MAX(length, other));
        }
        cost[at] = SIZE_MAX;
        for (size_t count = 1; count <= MIN(1024, plain.size - at); count++) {
            size_t header = count <= 32 ? 1 : 2;
            size_t operand = count <= one ? 1 : count <= two ? 2 : count;
            if (chain != &lz5 || count % 256 != 0) {
                trial_declare_free(cost + at, count, count, header + operand);
            }
            if (chain == &hal && 2 * count <= MIN(pair, plain.size - at)) {
                trial_declare_free(cost + at, 2 * count, 2 * count, header + 2);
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
    ck_assert_uint_eq(first.size, slow_shortest(&lz5, plain));
    ck_assert_uint_eq(second.size, first.size);
    ck_assert(suits_every_release(first) && suits_every_release(second));
}

TEST(lz5_streams_are_the_shortest_that_suit_every_release)
{
    for (guint32 seed = 0; seed < 50; seed++) {
        assert_both_ways_are_best(trial_input(seed, seed * seed, 100 + seed % 4 * 350, 0, 256));
    }
}

TEST(lz5_avoids_multiples_of_256_even_where_they_would_be_shorter)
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

TEST(lz1_and_lz2_streams_are_the_shortest_possible)
{
    for (guint32 seed = 0; seed < 40; seed++) {
        struct cfs_span plain = trial_input(seed, seed * seed, 100 + seed % 4 * 350, 0, 256);
        size_t shortest = slow_shortest(&lz1, plain);
        ck_assert_uint_eq(trial_encode(&lz1, plain).size, shortest);
        ck_assert_uint_eq(trial_encode(&lz2, plain).size, shortest);
    }
    assert_same_bytes(trial_encode(&lz2, trial_zeros(1024)), test_hex("e7ff00 ff"));
}

/* Input in which some stretches are mirrored or reversed copies of earlier ones. */
static struct cfs_span hal_input(guint32 seed, size_t size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *bytes = g_memdup2(trial_input(seed, size, 200, 0, 256).data, size);
    for (size_t at = 1; at < size; at += trial_below(random, 80)) {
        size_t source = trial_below(random, at);
        bool is_reversed = g_rand_boolean(random);
        size_t length = 1 + trial_below(random, is_reversed ? MIN(source + 1, 50) : 50);
        for (size_t i = 0; i < length && at < size; i++) {
            bytes[at++] = is_reversed ? bytes[source - i] : mirrored(bytes[source + i]);
        }
    }
    return test_keep(g_bytes_new_take(bytes, size));
}

TEST(hal_streams_are_the_shortest_possible)
{
    for (guint32 seed = 0; seed < 100; seed++) {
        struct cfs_span plain = hal_input(seed, seed * seed / 10);
        ck_assert_uint_eq(trial_encode(&hal, plain).size, slow_shortest(&hal, plain));
    }
    trial_encode(&hal, hal_input(1, 65536));
}

TEST(a_hal_pair_fill_covers_up_to_2048_bytes)
{
    g_autoptr(GByteArray) pairs = g_byte_array_new();
    for (int i = 0; i < 1024; i++) {
        cfs_append(pairs, test_hex("1234"));
    }
    assert_same_bytes(trial_encode(&hal, cfs_span_of_array(pairs)), test_hex("ebff 1234 ff"));
}

TEST(an_lz1_stream_agrees_with_lz5_until_lz5_has_rewritten_it)
{
    struct cfs_span plain = trial_input(1, 2000, 100, 0, 256);
    ck_assert(cfs_codecs_agree(&cfs_codec_lz5, &cfs_codec_lz1, trial_encode(&lz1, plain)));
    ck_assert(!cfs_codecs_agree(&cfs_codec_lz5, &cfs_codec_lz1, trial_encode(&lz5, plain)));
    ck_assert(!cfs_codecs_agree(&cfs_codec_lz5, &cfs_codec_lz1, test_hex("0041 a00000 ff")));
    ck_assert(!cfs_codecs_agree(&cfs_codec_lz5, &cfs_codec_lz1, test_hex("0041")));
}
