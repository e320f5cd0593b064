/* Edits of theirs that a merge cannot carry over. sides.h has the layout of the toy game. */
#include "support/sides.h"

/* Each takes 14 of the 16 free bytes. */
#define BIG_ROOM test_hex("0403 010203040506070809101112")
#define OTHER_BIG_ROOM test_hex("0304 212223242526272829303132")

#define CODE CFS_SPAN_TEXT("some code")

/* The merge reports the conflict and writes nothing, even with --theirs. With --ours it gives ours
 * and says what it has left out. */
static void assert_only_ours_settles(const char *conflict)
{
    assert_contains(sh_fails(1, "%s", sides_merge("")), conflict);
    assert_contains(sh_fails(1, "%s", sides_merge("--theirs")), conflict);
    ck_assert(!g_file_test(sides_image("out"), G_FILE_TEST_EXISTS));

    assert_contains(sh("%s", sides_merge("--ours")), conflict);
    assert_same_bytes(test_read(sides_image("out")), test_read(sides_image("ours")));
}

TEST(two_rooms_that_each_need_the_only_free_range_conflict)
{
    sides_create(&sides_toy);
    sides_save("ours", "rooms/00.bin", BIG_ROOM);
    sides_save("theirs", "rooms/01.bin", OTHER_BIG_ROOM);

    assert_only_ours_settles("rooms/01.bin: needs 14 bytes");
}

TEST(leaving_out_a_room_with_no_space_keeps_their_other_edits)
{
    sides_create(&sides_toy);
    sides_save("ours", "rooms/00.bin", BIG_ROOM);
    sides_save("theirs", "rooms/01.bin", OTHER_BIG_ROOM);
    sides_save("theirs", "stats.bin", test_hex("01020304"));

    sh("%s", sides_merge("--ours"));

    assert_same_bytes(sides_content("out", "stats.bin"), test_hex("01020304"));
    assert_same_bytes(sides_content("out", "rooms/00.bin"), BIG_ROOM);
}

TEST(their_code_conflicts_with_our_room_that_has_nowhere_else_to_go)
{
    sides_create(&sides_toy);
    sides_save("ours", "rooms/00.bin", BIG_ROOM);
    sides_poke("theirs", 0x80, CODE);

    assert_only_ours_settles("0x80-0x8f: theirs changed these bytes, where ours has data");
}

TEST(their_room_is_not_put_on_the_filler_that_ends_our_data)
{
    sides_create(&sides_toy);
    sides_poke("ours", 0x80, test_hex("42"));
    sides_save("theirs", "rooms/01.bin", OTHER_BIG_ROOM);

    assert_only_ours_settles("rooms/01.bin: needs 14 bytes");
}

TEST(bytes_that_theirs_cut_off_the_end_conflict)
{
    sides_create(&sides_toy);
    sh("truncate -s 240 %s", sides_image("theirs"));

    assert_only_ours_settles("0xf0-0xff: theirs cut these bytes off");
}

TEST(an_asset_that_is_damaged_in_theirs_conflicts)
{
    sides_create(&sides_toy);
    sides_poke("theirs", 0x18, test_hex("7f7f"));

    assert_only_ours_settles("rooms/01.bin: theirs does not decode");
}

TEST(a_room_that_theirs_removed_and_ours_moved_conflicts)
{
    sides_create(&sides_toy);
    sides_poke("ours", 0x80, sides_content("base", "rooms/01.bin"));
    sides_poke("ours", 0x04, test_hex("80000000"));
    sides_poke("theirs", 0x04, test_hex("00000000"));

    assert_only_ours_settles("rooms/01.bin: theirs removed it, but ours still leads to it");
}

/* Chapters 00, 01 and 03 share palette 02, which leaves the tree once none of them names it. */
TEST(an_asset_that_the_two_sides_take_away_between_them_is_a_conflict_that_no_option_settles)
{
    enum {
        PALETTE_INDEX = 6
    };
    sides_create(sample_find("fe"));
    const char *only_user = "chapters/02/entry.bin";
    sides_save("theirs", only_user,
               fixture_patched(sides_content("base", only_user), PALETTE_INDEX, test_hex("02")));
    /* With bit 15 set, only a chapter that names it shows that this is a palette. */
    sides_save("ours", "palettes/0f.bin",
               fixture_patched(sides_content("base", "palettes/0f.bin"), 2, test_hex("1f80")));

    const char *conflict = "conflict: palettes/0f.bin: the other changes leave it altered";
    assert_contains(sh_fails(1, "%s", sides_merge("--ours")), conflict);
    assert_contains(sh_fails(1, "%s", sides_merge("--theirs")), conflict);
}

TEST(a_room_that_theirs_added_keeps_its_offset)
{
    sides_create(&sides_toy);
    sides_save("ours", "stats.bin", test_hex("01020304"));
    sides_poke("theirs", 0x80, BIG_ROOM);
    sides_poke("theirs", 0x08, test_hex("80000000"));

    sh("%s", sides_merge(""));

    ck_assert_uint_eq(sides_place("out", "rooms/02.bin").offset, 0x80);
    assert_same_bytes(sides_content("out", "rooms/02.bin"), BIG_ROOM);
    assert_same_bytes(sides_content("out", "stats.bin"), test_hex("01020304"));
}
