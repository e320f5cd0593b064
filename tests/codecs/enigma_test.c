#include "codecs/trial.h"

static const struct cfs_chain enigma = {.outer = &cfs_codec_enigma};

enum {
    TILES = 32,
    UNCHOSEN = TILES + 1, /* a state of the counter, before the header has fixed it */
    UNREACHED = 1 << 24,
};

/* Words below TILES, in runs of each kind, among which a counter goes up now and then. */
static struct cfs_span tile_map(guint32 seed, size_t count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GByteArray *map = g_byte_array_new();
    for (size_t counter = 0; map->len < 2 * count;) {
        size_t kind = trial_below(random, 5 + seed % 4 * 10);
        size_t word = kind == 0 ? counter : kind == 1 ? 7 : trial_below(random, TILES);
        size_t length = kind > 4 ? 1 : 1 + trial_below(random, seed % 3 ? 3 : 20);
        for (; length > 0 && map->len < 2 * count; length--) {
            cfs_append_int(map, 2, CFS_BIG_ENDIAN, (uint32_t)(word % TILES));
            word += kind == 0 || kind == 2 ? 1 : kind == 3 ? TILES - 1 : 0;
            counter = kind == 0 ? word : counter;
        }
    }
    return test_keep(g_byte_array_free_to_bytes(map));
}

static bool is_run(struct cfs_span plain, size_t at, size_t length, int step)
{
    return length == 1 || cfs_span_be16(plain, 2 * (at + length - 1)) ==
                              cfs_span_be16(plain, 2 * (at + length - 2)) + step;
}

/* The bits from a position to the end, by the counter's value. */
struct costs {
    size_t by_counter[UNCHOSEN + 1];
};

/* The size of the shortest stream with this width and common word, over every state. */
static size_t slow_shortest(struct cfs_span plain, size_t width, size_t common)
{
    size_t count = plain.size / 2;
    g_autofree struct costs *costs = g_new0(struct costs, count + 1);
    for (size_t at = count; at-- > 0;) {
        size_t word = cfs_span_be16(plain, 2 * at);
        for (size_t counter = 0; counter <= UNCHOSEN; counter++) {
            size_t best = UNREACHED;
            bool repeats = true, rises = true, falls = true, all_fit = true;
            for (size_t length = 1; length <= MIN(16, count - at); length++) {
                repeats &= is_run(plain, at, length, 0);
                rises &= is_run(plain, at, length, 1);
                falls &= is_run(plain, at, length, -1);
                all_fit &= cfs_span_be16(plain, 2 * (at + length - 1)) >> width == 0;
                size_t price = repeats && word == common                         ? 6
                               : (repeats || rises || falls) && !(word >> width) ? 7 + width
                               : all_fit && length < 16 ? 7 + width * length
                                                        : UNREACHED;
                best = MIN(best, price + costs[at + length].by_counter[counter]);
                if (rises && (counter == word || counter == UNCHOSEN)) {
                    best = MIN(best, 6 + costs[at + length].by_counter[word + length]);
                }
            }
            costs[at].by_counter[counter] = best;
        }
    }
    return 6 + (costs[0].by_counter[UNCHOSEN] + 7 + 7) / 8;
}

TEST(streams_are_the_shortest_for_their_width_and_common_word)
{
    for (guint32 seed = 0; seed < 60; seed++) {
        struct cfs_span plain = tile_map(seed, 5 * seed);
        struct cfs_span stream = trial_encode(&enigma, plain);
        ck_assert_uint_eq(stream.size,
                          slow_shortest(plain, stream.data[0], cfs_span_be16(stream, 4)));
    }
}

TEST(a_value_has_from_1_to_11_tile_bits_and_only_the_flags_in_use)
{
    ck_assert_uint_eq(cfs_span_be16(trial_encode(&enigma, trial_zeros(100)), 0), 0x0100);
    ck_assert_uint_eq(cfs_span_be16(trial_encode(&enigma, trial_noise(2000)), 0), 0x0b1f);
    struct cfs_span flipped = test_hex("ffff ffff 0805 8002 ffff 0005 0802 8005 0802 ffff");
    ck_assert_uint_eq(cfs_span_be16(trial_encode(&enigma, flipped), 0), 0x0311);
}

TEST(tiles_that_only_the_counter_gives_do_not_widen_the_values)
{
    struct cfs_span map = test_hex("0000 0007 0001 0005 0002 0008 0000 0003 0001 0006 0002 0009 "
                                   "0000 0005 0003 0001 0006 0004 0002 000a 0000");
    ck_assert_uint_eq(trial_encode(&enigma, map).data[0], 3);
}

TEST(runs_wrap_at_16_bits)
{
    ck_assert_uint_eq(trial_encode(&enigma, test_hex("fffe ffff 0000 0001")).size, 8);
}

TEST(a_stream_holds_whole_words_up_to_64_kib)
{
    trial_encode(&enigma, tile_map(3, 32768));
    assert_not_encoded(&enigma, trial_zeros(65538), CFS_ERROR_TOO_BIG, "65538 bytes");
    assert_not_encoded(&enigma, trial_zeros(3), CFS_ERROR_INVALID, "is odd");
}
