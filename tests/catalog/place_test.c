/* Placement on a toy image: pointers at 0, one asset at HOME, and 'x' wherever the game has data
 * that nothing claims. */
#include "cartfs/catalog/pass.h"
#include "cartfs/catalog/place.h"
#include "cartfs/catalog/scan.h"

#include "support/test.h"

enum {
    SIZE = 0x200,
    HOME = 0x10,
    LENGTH = 0x20,
    FILLER = 0xff,
};

#define NO_ROOM UINT32_MAX

static const struct cfs_extent nothing = {0, 0};
static const struct cfs_extent first = {HOME, LENGTH};
static const struct cfs_placement pool = {.reuse = CFS_REUSE_POOL};
static const struct cfs_placement self = {.reuse = CFS_REUSE_SELF};
static const struct cfs_kind blob = {.noun = "blob", .size = LENGTH};

typedef struct toy {
    uint8_t bytes[SIZE];
    cfs_catalog *catalog;
    struct cfs_asset *asset;
    cfs_edit *edit;
    GError *error; /* of the last placement that failed */
} toy;

static void toy_free(toy *game)
{
    cfs_edit_free(game->edit);
    cfs_catalog_free(game->catalog);
    g_clear_error(&game->error);
    g_free(game);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(toy, toy_free)

static struct cfs_asset *add_asset(toy *game, const char *path)
{
    struct cfs_asset *asset = cfs_scan_asset(game->catalog, path, &blob);
    cfs_scan_load(game->catalog, asset, &(struct cfs_image){.parts = {CFS_SPAN(game->bytes)}}, HOME,
                  UINT32_MAX);
    return asset;
}

/* Adjust its bytes and catalog, then call `begin`. */
static toy *toy_new(uint32_t size_limit)
{
    toy *game = g_new0(toy, 1);
    memset(game->bytes, 'x', SIZE);
    game->catalog = cfs_scan_begin();
    game->catalog->growth = (struct cfs_growth){.limit = size_limit, .filler = FILLER};
    game->asset = add_asset(game, "a");
    return game;
}

static void range(toy *game, uint32_t start, uint32_t end, uint32_t min_run)
{
    memset(game->bytes + start, FILLER, end - start);
    cfs_scan_declare_free(game->catalog,
                          (struct cfs_free_range){cfs_extent_between(start, end), FILLER, min_run});
}

static toy *begin(toy *game)
{
    cfs_scan_finish(game->catalog);
    game->edit = cfs_edit_new(&(struct cfs_image){.parts = {CFS_SPAN(game->bytes)}});
    cfs_edit_begin_pass(game->edit, game->catalog, NULL);
    return game;
}

static struct cfs_span run_of(uint8_t value, uint32_t length)
{
    GByteArray *bytes = g_byte_array_new();
    cfs_append_fill(bytes, value, length);
    return test_keep(g_byte_array_free_to_bytes(bytes));
}

/* Places `length` times the owner's first letter, and gives the offset or NO_ROOM. */
static uint32_t place(toy *game, const char *owner, struct cfs_placement rules,
                      struct cfs_extent old, uint32_t length)
{
    uint32_t offset = 0;
    g_clear_error(&game->error);
    g_auto(cfs_savepoint) point = cfs_edit_mark(game->edit);
    if (cfs_place(game->edit, owner, &rules, old, run_of((uint8_t)*owner, length), &offset,
                  &game->error)) {
        return offset;
    }
    cfs_edit_roll_back(game->edit, &point);
    return NO_ROOM;
}

static void shrink(toy *game)
{
    ck_assert_uint_eq(place(game, "a", self, first, 8), HOME);
}

static struct cfs_span image_of(const toy *game)
{
    return game->edit->image.parts[0];
}

#define assert_run(game, offset, length, value)                                                    \
    assert_same_bytes(cfs_span_slice(image_of(game), offset, length), run_of(value, length))

static const struct {
    enum cfs_reuse reuse;
    const char *taker;
    bool gets_it;
} policies[] = {
    {CFS_REUSE_NONE, "a", false}, {CFS_REUSE_NONE, "b", false}, {CFS_REUSE_SELF, "a", true},
    {CFS_REUSE_SELF, "b", false}, {CFS_REUSE_POOL, "a", true},  {CFS_REUSE_POOL, "b", true},
};

TEST_WITH(the_policy_says_who_may_take_vacated_bytes, .repeat = G_N_ELEMENTS(policies))
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    struct cfs_placement rules = {.reuse = policies[_i].reuse};
    ck_assert_uint_eq(place(game, "a", rules, first, 0x40), SIZE);
    assert_run(game, HOME, LENGTH, 'x');
    ck_assert_uint_eq(place(game, policies[_i].taker, rules, nothing, 8),
                      policies[_i].gets_it ? HOME : SIZE + 0x40);
}

TEST(bytes_that_only_their_owner_may_take_stay_so_after_it_has_come_back)
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    cfs_release(game->edit, "a", CFS_REUSE_SELF, first);
    ck_assert_uint_eq(place(game, "a", self, nothing, LENGTH), HOME);
    cfs_release(game->edit, "a", CFS_REUSE_SELF, first);
    ck_assert_uint_eq(place(game, "b", pool, nothing, 8), SIZE);
}

TEST(a_block_of_ours_is_wiped_and_free_when_left_whatever_the_policy)
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    struct cfs_placement none = {.reuse = CFS_REUSE_NONE};
    ck_assert_uint_eq(place(game, "a", none, first, 0x40), SIZE);
    ck_assert_uint_eq(place(game, "b", none, nothing, 8), SIZE + 0x40);
    ck_assert_uint_eq(place(game, "a", none, (struct cfs_extent){SIZE, 0x40}, 0x41), SIZE + 0x48);
    assert_run(game, SIZE, 0x40, FILLER);
    ck_assert_uint_eq(place(game, "c", none, nothing, 0x40), SIZE);
}

TEST(shrinking_wipes_the_tail_and_keeps_it_for_regrowing)
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    shrink(game);
    assert_run(game, HOME + 8, LENGTH - 8, FILLER);
    assert_run(game, HOME + LENGTH, 8, 'x');
    ck_assert_uint_eq(place(game, "b", pool, nothing, 4), SIZE);
    ck_assert_uint_eq(place(game, "a", self, (struct cfs_extent){HOME, 8}, LENGTH), HOME);
}

TEST(a_block_of_ours_gives_back_its_tail_when_it_shrinks)
{
    g_autoptr(toy) game = toy_new(0);
    range(game, 0x100, 0x200, 0);
    ck_assert_uint_eq(place(begin(game), "a", self, first, 0x100), 0x100);
    ck_assert_uint_eq(place(game, "a", self, (struct cfs_extent){0x100, 0x100}, 0x40), 0x100);
    ck_assert_uint_eq(place(game, "b", self, nothing, 0xc0), 0x140);
}

TEST(an_asset_that_fits_its_original_location_again_goes_home)
{
    g_autoptr(toy) game = toy_new(0);
    range(game, 0x100, 0x200, 0);
    ck_assert_uint_eq(place(begin(game), "a", self, first, 0x40), 0x100);
    ck_assert_uint_eq(place(game, "a", self, (struct cfs_extent){0x100, 0x40}, LENGTH), HOME);
    assert_run(game, 0x100, 0x100, FILLER);
    ck_assert_uint_eq(cfs_extents_total(game->edit->space->free), 0x100);
}

TEST(bytes_that_are_never_to_be_touched_are_home_only_to_what_they_hold)
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    struct cfs_placement none = {.reuse = CFS_REUSE_NONE};
    ck_assert_uint_eq(place(game, "x", none, first, 0x40), SIZE);
    ck_assert_uint_eq(place(game, "x", none, (struct cfs_extent){SIZE, 0x40}, LENGTH), HOME);
    assert_run(game, HOME, LENGTH, 'x');
}

TEST(released_bytes_get_the_filler_of_their_own_range)
{
    g_autoptr(toy) game = toy_new(0);
    game->catalog->growth.filler = 0;
    range(game, 0x100, 0x200, 0);
    ck_assert_uint_eq(place(begin(game), "a", self, first, 0x40), 0x100);
    cfs_release(game->edit, "a", CFS_REUSE_SELF, (struct cfs_extent){0x100, 0x40});
    assert_run(game, 0x100, 0x100, FILLER);
}

TEST(a_game_may_have_its_free_space_filled_from_the_top)
{
    g_autoptr(toy) game = toy_new(0);
    game->catalog->growth.top_down = cfs_extent_between(0x80, 0x200);
    range(game, 0x80, 0xc0, 0);
    range(game, 0x100, 0x200, 0);
    struct cfs_placement even = {.alignment = 2};
    ck_assert_uint_eq(place(begin(game), "b", even, nothing, 0x11), 0x1ee);
    ck_assert_uint_eq(place(game, "c", even, nothing, 0xee), 0x100);
    ck_assert_uint_eq(place(game, "d", even, nothing, 2), 0xbe);
}

TEST(taking_part_of_vacated_space_wipes_the_rest)
{
    g_autoptr(toy) game = begin(toy_new(0));
    cfs_release(game->edit, "a", CFS_REUSE_POOL, first);
    ck_assert_uint_eq(place(game, "b", pool, nothing, 8), HOME);
    assert_run(game, HOME + 8, LENGTH - 8, FILLER);
    assert_run(game, HOME + LENGTH, 8, 'x');
}

TEST(the_image_grows_only_when_no_free_range_will_do)
{
    g_autoptr(toy) game = toy_new(0x1000);
    range(game, 0, 8, 0);
    game->catalog->growth.step = 0x100;
    cfs_release(begin(game)->edit, "a", CFS_REUSE_POOL, first);
    ck_assert_uint_eq(place(game, "b", pool, nothing, 8), 0);
    ck_assert_uint_eq(place(game, "c", pool, nothing, LENGTH - 8), HOME);
    ck_assert_uint_eq(place(game, "d", pool, nothing, 8), HOME + LENGTH - 8);
    ck_assert_uint_eq(place(game, "e", pool, nothing, 8), SIZE);
    ck_assert_uint_eq(image_of(game).size, SIZE + 0x100);
    assert_run(game, SIZE + 8, 0xf8, FILLER);
}

TEST(a_declared_range_counts_only_long_unclaimed_filler_and_keeps_a_margin_from_strange_bytes)
{
    g_autoptr(toy) game = toy_new(0);
    memset(game->bytes + 0x40, FILLER, 0xc0);
    range(game, 0x100, 0x200, 0x40);
    game->bytes[0x130] = 'y';
    cfs_scan_claim(game->catalog, CFS_CLAIM_RESERVED, (struct cfs_extent){0x1f0, 0x10}, "a table");
    uint32_t start = 0x131 + 16;
    ck_assert_uint_eq(place(begin(game), "b", pool, nothing, 0x1f0 - start + 1), NO_ROOM);
    ck_assert_uint_eq(place(game, "b", pool, nothing, 0x1f0 - start), start);
    ck_assert_uint_eq(place(game, "c", pool, nothing, 1), NO_ROOM);
}

TEST(a_block_keeps_to_its_bank_and_allowed_range)
{
    g_autoptr(toy) game = toy_new(0);
    range(game, 0x71, 0x200, 0);
    struct cfs_placement banked = {.bank_size = 0x80};
    ck_assert_uint_eq(place(begin(game), "b", banked, nothing, 0x10), 0x80);
    ck_assert_uint_eq(place(game, "c", banked, nothing, 0x81), NO_ROOM);

    struct cfs_placement why_confined = {.allowed = {0x1e0, 0x10},
                                         .why_confined = "it must be near"};
    ck_assert_uint_eq(place(game, "d", why_confined, nothing, 0x11), NO_ROOM);
    assert_error(game->error, CFS_ERROR_NO_SPACE, "room for 16: 1 bytes missing; it must be near");
    ck_assert_uint_eq(place(game, "d", why_confined, nothing, 0x10), 0x1e0);
}

TEST(a_block_is_aligned_and_padded_with_zeros)
{
    g_autoptr(toy) game = toy_new(0);
    range(game, 0x71, 0x200, 0);
    struct cfs_placement aligned = {.alignment = 4, .padding = 4};
    ck_assert_uint_eq(place(begin(game), "e", aligned, nothing, 5), 0x74);
    assert_same_bytes(cfs_span_slice(image_of(game), 0x73, 10),
                      test_hex("ff 6565656565 000000 ff"));
}

TEST(a_refusal_says_what_is_missing_and_changes_nothing)
{
    g_autoptr(toy) game = begin(toy_new(SIZE + 0x30));
    ck_assert_uint_eq(place(game, "a", pool, first, 0x40), NO_ROOM);
    assert_error(game->error, CFS_ERROR_NO_SPACE, "room for 48: 16 bytes missing");
    struct cfs_placement why_immovable = {.why_immovable = "code reads it there"};
    ck_assert_uint_eq(place(game, "a", why_immovable, first, LENGTH + 1), NO_ROOM);
    assert_error(game->error, CFS_ERROR_NO_SPACE, "cannot move: code reads it there");
    assert_same_bytes(image_of(game), CFS_SPAN(game->bytes));
    ck_assert_uint_eq(game->edit->space->alloc_map->len, 0);
}

TEST(our_blocks_get_rats_tags_and_keep_out_of_those_of_others)
{
    g_autoptr(toy) game = toy_new(0x1000);
    game->catalog->growth.tags = &cfs_rats;
    game->catalog->growth.tagged_from = 0x100;
    range(game, 0xf0, 0x200, 0);
    cfs_rats.make(game->bytes + 0x120, 0x48);
    ck_assert_uint_eq(place(begin(game), "b", pool, nothing, 0x10), 0xf0);
    ck_assert_uint_eq(place(game, "c", pool, nothing, 0x20), 0x178);
    assert_same_bytes(cfs_span_slice(image_of(game), 0x16f, 10),
                      test_hex("ff 53544152 1f00 e0ff 63"));

    /* The tag follows a shrinking block, and goes when the block does. */
    ck_assert_uint_eq(place(game, "c", pool, (struct cfs_extent){0x178, 0x20}, 4), 0x178);
    ck_assert_uint_eq(cfs_rats.find(image_of(game), 0x170).length, cfs_rats.size + 4);
    cfs_release(game->edit, "c", CFS_REUSE_NONE, (struct cfs_extent){0x178, 4});
    assert_run(game, 0x170, 0x28, FILLER);
}

TEST(a_tagged_block_is_no_longer_than_a_tag_can_say)
{
    g_autoptr(toy) game = toy_new(0x40000);
    game->catalog->growth.tags = &cfs_rats;
    game->catalog->growth.tagged_from = SIZE;
    ck_assert_uint_eq(place(begin(game), "b", pool, nothing, 0x10001), NO_ROOM);
    ck_assert_uint_eq(place(game, "b", pool, nothing, 0x10000), SIZE + cfs_rats.size);
}

TEST(frozen_bytes_are_neither_overwritten_nor_wiped)
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    g_autoptr(cfs_extents) frozen = cfs_extents_new();
    cfs_extents_add(frozen, (struct cfs_extent){HOME + 8, LENGTH - 8});
    game->edit->frozen = frozen;
    ck_assert_uint_eq(place(game, "a", pool, first, 9), SIZE);
    ck_assert_uint_eq(place(game, "b", pool, nothing, 4), HOME);
    assert_run(game, HOME + 8, LENGTH - 8, 'x');
}

TEST(an_asset_does_not_regrow_into_frozen_bytes)
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    shrink(game);
    g_autoptr(cfs_extents) frozen = cfs_extents_new();
    cfs_extents_add(frozen, (struct cfs_extent){HOME + 12, 1});
    game->edit->frozen = frozen;
    ck_assert_uint_eq(place(game, "a", self, (struct cfs_extent){HOME, 8}, LENGTH), SIZE);
}

TEST(a_shared_asset_moves_out_with_all_its_pointers_and_within_their_reach)
{
    g_autoptr(toy) game = toy_new(0x1000);
    add_asset(game, "twin");
    range(game, 0x40, 0x200, 0);
    cfs_scan_pointer_location(game->catalog, game->asset,
                              (struct cfs_pointer_location){.offset = 0, .format = {.width = 2}});
    cfs_scan_pointer_location(
        game->catalog, game->asset,
        (struct cfs_pointer_location){.offset = 2, .format = {1, .base = 0x100}});
    cfs_edit *edit = begin(game)->edit;
    ck_assert(!cfs_store_packed(edit, game->asset, run_of('a', 0x101), NULL));
    ck_assert(cfs_store_packed(edit, game->asset, run_of('a', 4), NULL));
    assert_same_bytes(cfs_span_slice(image_of(game), 0, 3), test_hex("0001 00"));
    assert_run(game, 0x100, 4, 'a');
    assert_run(game, HOME, LENGTH, 'x');
}

TEST(an_asset_that_no_known_pointer_leads_to_never_moves)
{
    g_autoptr(toy) game = begin(toy_new(0x1000));
    ck_assert(!cfs_store_packed(game->edit, game->asset, run_of('a', LENGTH + 1), &game->error));
    assert_error(game->error, CFS_ERROR_NO_SPACE, "no known pointer could follow it");
}
