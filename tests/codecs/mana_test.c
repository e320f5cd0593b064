#include "cartfs/codecs/mana.h"

#include "codecs/trial.h"

static const struct cfs_chain mana = {.outer = &cfs_codec_mana};

/* How many cells from `at` on are `step` more than the one `distance` back, wrapping only once. */
static size_t follow(struct cfs_span tiles, size_t width, size_t at, size_t distance, int step)
{
    size_t end = at;
    while (end < tiles.size && distance <= MIN(end, end % width + width) &&
           tiles.data[end] == tiles.data[end - distance] + step) {
        end++;
    }
    return MIN(end - at, 128);
}

static size_t slow_shortest(struct cfs_span tiles, size_t width)
{
    g_autofree size_t *cost = g_new0(size_t, tiles.size + 1);
    for (size_t at = tiles.size; at-- > 0;) {
        cost[at] = cost[at + 1] + 1;
        size_t cheap = MAX(follow(tiles, width, at, width, 0), follow(tiles, width, at, 1, 1));
        size_t dear = MAX(cheap, follow(tiles, width, at, 1, -1));
        for (size_t distance = 1; distance <= 16; distance++) {
            size_t length = follow(tiles, width, at, distance, 0);
            dear = MAX(dear, length);
            if (length > 0 && distance <= 4) {
                cheap = MAX(cheap, 1 + trial_match(tiles, at + 1, 1));
            }
        }
        dear = at >= 2 * width ? MAX(dear, trial_match(tiles, at, 2 * width)) : dear;
        trial_declare_free(cost + at, 1, MIN(cheap, 8), 1);
        trial_declare_free(cost + at, 1, MIN(dear, 128), 2);
    }
    return 2 + cost[0];
}

/* No stamps, no read from outside the piece, and an end exactly on the last cell. */
static bool is_self_contained(struct cfs_span stream)
{
    size_t width = stream.data[0] / 2U + 1;
    size_t cell = 0;
    bool inside = (stream.data[0] | stream.data[1]) % 2 == 0;
    for (size_t at = 2; at < stream.size;) {
        size_t command = stream.data[at++];
        bool has_operand = command == 0xe0 || (command >= 0xe8 && command <= 0xf0);
        size_t operand = has_operand ? stream.data[at++] : command % 8;
        size_t count = command < 0xc0 ? 1 : operand % 128 + 1;
        if (command >= 0xe8 && command < 0xf0) {
            for (size_t n = cell; n < cell + count; n++) {
                inside &= command % 8 * 2 + operand / 128 < MIN(n, n % width + width);
            }
        } else if (command >= 0xf0) {
            inside &= command < 0xf8 && cell > 0;
        } else if (command >= 0xe0) {
            inside &= cell >= (operand / 128 + 1) * width;
        } else if (command >= 0xc0) {
            inside &= command / 8 % 4 < MIN(cell, cell % width + width);
        }
        cell += count;
    }
    return inside && cell == width * (stream.data[1] / 2U + 1);
}

static struct cfs_span piece_of(struct cfs_span tiles, size_t width)
{
    GByteArray *plain = g_byte_array_new();
    cfs_append_fill(plain, (uint8_t)width, 1);
    cfs_append_fill(plain, (uint8_t)(tiles.size / width), 1);
    cfs_append(plain, tiles);
    return test_keep(g_byte_array_free_to_bytes(plain));
}

TEST(streams_are_the_shortest_that_are_self_contained)
{
    ck_assert(!is_self_contained(test_hex("0206 01020304 e983")));
    for (guint32 seed = 0; seed < 400; seed++) {
        size_t width = seed < 396 ? 1 + seed % 19 : 128;
        size_t height = seed < 398 ? 1 + seed % 41 : 128;
        struct cfs_span tiles = trial_input(seed, width * height, 300, 0, 0xc0);
        struct cfs_span stream = trial_encode(&mana, piece_of(tiles, width));
        ck_assert_uint_eq(stream.size, slow_shortest(tiles, width));
        ck_assert(is_self_contained(stream));
    }
}

static void assert_decodes(const char *stream, const char *plain, struct cfs_mana_traits wanted)
{
    struct cfs_mana_traits traits = {true, true, true};
    size_t used = 0;
    assert_same_bytes(test_keep(cfs_mana_decode(test_hex(stream), &used, &traits, NULL)),
                      test_hex(plain));
    ck_assert_int_eq(traits.uses_stamps, wanted.uses_stamps);
    ck_assert_int_eq(traits.reads_outside, wanted.reads_outside);
    ck_assert_int_eq(traits.writes_outside, wanted.writes_outside);
}

TEST(a_read_from_outside_gives_zero_and_is_reported)
{
    struct cfs_mana_traits outside = {.reads_outside = true};
    assert_decodes("0206 01020304 e983", "0204 01020304 00000000", outside);
    assert_decodes("0206 01020304 e903", "0204 01020304 00030000", outside);
    assert_decodes("0200 c1", "0201 0000", outside);
    assert_decodes("0200 f1", "0201 0102", outside);
    assert_decodes("0002 07 e080", "0102 0700", outside);
    assert_decodes("0200 00 c0", "0201 0000", (struct cfs_mana_traits){0});
}

TEST(only_a_placed_stamp_counts_as_used)
{
    assert_decodes("0300 0077ff 0102", "0201 0102", (struct cfs_mana_traits){0});
    assert_decodes("0300 0077ff 01f8", "0201 0177", (struct cfs_mana_traits){.uses_stamps = true});
}

TEST(a_stamp_reads_the_piece_around_it)
{
    assert_decodes("0302 01e1ff 0506 f800", "0202 0506 0506",
                   (struct cfs_mana_traits){.uses_stamps = true});
}

TEST(a_copy_of_a_skipped_cell_is_a_read_from_outside)
{
    assert_decodes("0300 0077ff f8c0", "0201 7700",
                   (struct cfs_mana_traits){.uses_stamps = true, .reads_outside = true});
}

TEST(an_overhanging_stamp_is_clipped_and_reported)
{
    struct cfs_mana_traits overhang = {.uses_stamps = true, .writes_outside = true};
    assert_decodes("0302 0131f1ff 01f8 0304", "0202 0131 0304", overhang);
    assert_decodes("0100 ff09e87fe87eff f8", "0101 09", overhang);
}

TEST(bad_stamps_are_damage)
{
    assert_not_decoded(&mana, "0000 f8", CFS_ERROR_DAMAGED, "does not define");
    assert_not_decoded(&mana, "0100 0077ff f9", CFS_ERROR_DAMAGED, "does not define");
    assert_not_decoded(&mana, "0100 0177ff f8", CFS_ERROR_DAMAGED, "not full");
    assert_not_decoded(&mana, "0100 00fe 00fe 00fe 00fe 00fe 00fe 00fe 00fe 00ff 01",
                       CFS_ERROR_DAMAGED, "too long a stamp table");
}

TEST(a_piece_needs_a_legal_size_that_many_tiles_and_none_from_c0_up)
{
    assert_not_encoded(&mana, test_hex(""), CFS_ERROR_INVALID, "cannot be 0x0");
    assert_not_encoded(&mana, piece_of(trial_zeros(129), 129), CFS_ERROR_INVALID, "129x1");
    assert_not_encoded(&mana, test_hex("0202 010203"), CFS_ERROR_INVALID, "6 bytes, not 5");
    assert_not_encoded(&mana, test_hex("0201 bfc0"), CFS_ERROR_INVALID, "0xc0 at offset 0x3");
}
