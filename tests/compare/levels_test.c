/* Diff and merge of sets whose levels were added, removed and moved. */
#include "support/sides.h"

static const char *const sets[] = {"ted5", "ted5-maptemp", "ted5-dreams"};

#define EVERY_PACKING .repeat = G_N_ELEMENTS(sets)

static void rename_map(const char *side, const char *slot, const char *name)
{
    sh("echo %s | cartfs put %s maps/%s/name.txt", name, side, slot);
}

static const char *name_of(const char *side, const char *slot)
{
    return sh("cartfs cat %s maps/%s/name.txt", side, slot);
}

static void merge(const char *options)
{
    sh("%s", sides_merge(options));
    sh("cartfs check out");
}

static const char *conflicts(void)
{
    return sh_fails(1, "%s", sides_merge(""));
}

/* Every file of the level in `slot` of out equals that of `other_slot` in `side`. */
static void assert_level(const char *slot, const char *side, const char *other_slot)
{
    sh("rm -rf a b && cartfs extract out a && cartfs extract %s b", side);
    sh("diff -r a/maps/%s b/maps/%s", slot, other_slot);
}

TEST_WITH(diff_says_added_removed_and_moved, EVERY_PACKING)
{
    sides_create(sample_find(sets[_i]));
    sh("cartfs add ours maps/30 && cartfs rm ours maps/02");
    sh("cartfs mv ours maps/00 maps/01 --swap");

    const char *said = sh_fails(1, "%s", sides_diff("", "base", "ours"));
    assert_contains(said, "maps/00/plane0: moved from maps/01/plane0\n");
    assert_contains(said, "maps/01/name.txt: moved from maps/00/name.txt");
    assert_contains(said, "maps/02/plane0: removed");
    assert_contains(said, "maps/30/plane0: added");
    ck_assert_ptr_null(strstr(said, "changed"));
}

TEST(diff_passes_over_a_gap_that_only_one_side_has_wiped)
{
    sides_create(sample_find("ted5-maptemp"));
    sh("cartfs extract base tree");
    sh("cartfs add ours maps/07 && echo 20x25 | cartfs put ours maps/02/size.txt");
    sh("cartfs rm ours maps/07 && cartfs add ours maps/06 tree/maps/02");
    sh("cartfs extract ours tree && cartfs import theirs tree --delete");

    ck_assert_str_eq(sh("%s 2> /dev/null", sides_diff("", "ours", "theirs")), "");
}

TEST(diff_passes_over_a_gap_before_the_first_map_but_not_the_banner)
{
    sides_create(sample_find("ted5-maptemp"));
    sh("echo 20x20 | cartfs put ours maps/00/size.txt");
    sh("echo 150x100 | cartfs put ours maps/00/size.txt");
    sh("cartfs add ours maps/12 && cartfs rm ours maps/12");
    sh("cartfs extract ours tree && cartfs import theirs tree --delete");
    ck_assert_str_eq(sh("%s 2> /dev/null", sides_diff("", "ours", "theirs")), "");

    sides_poke("theirs", 7, CFS_SPAN_TEXT("9"));
    assert_contains(sh_fails(1, "%s", sides_diff("", "ours", "theirs")), "0x7");
}

TEST_WITH(levels_added_in_different_slots_merge, EVERY_PACKING, .one_in = 3)
{
    sides_create(sample_find(sets[_i]));
    sh("cartfs extract base tree");
    sh("cartfs add ours maps/30 tree/maps/00 && cartfs add theirs maps/31 tree/maps/01");
    rename_map("theirs", "31", "Theirs");

    merge("");
    assert_level("30", "ours", "30");
    assert_level("31", "theirs", "31");
    assert_level("01", "base", "01");
}

TEST_WITH(two_levels_added_in_one_slot_conflict_as_wholes, EVERY_PACKING, .one_in = 3)
{
    sides_create(sample_find(sets[_i]));
    sh("cartfs extract base tree");
    sh("cartfs add ours maps/30 tree/maps/00 && cartfs add theirs maps/30 tree/maps/01");

    assert_contains(conflicts(), "conflict: maps/30");
    merge("--theirs");
    assert_level("30", "theirs", "30");
}

TEST_WITH(an_edit_follows_the_other_sides_swap, .repeat = 2 * G_N_ELEMENTS(sets), .one_in = 3)
{
    sides_create(sample_find(sets[_i / 2]));
    const char *editor = _i % 2 ? "ours" : "theirs";
    sides_set_cell(editor, "maps/00/plane1.bin", 5, 1);
    sh("cartfs mv %s maps/00 maps/01 --swap", _i % 2 ? "theirs" : "ours");

    merge("");
    assert_level("01", editor, "00");
    assert_level("00", "base", "01");
}

TEST(an_edit_follows_a_level_to_a_free_slot)
{
    sides_create(sample_find("ted5"));
    rename_map("ours", "03", "Edited");
    sh("cartfs mv theirs maps/03 maps/12 && cartfs add theirs maps/03");

    merge("");
    ck_assert_str_eq(name_of("out", "12"), "Edited\n");
    assert_level("03", "theirs", "03");
}

TEST(a_merge_says_where_an_edit_followed_its_level)
{
    sides_create(sample_find("ted5"));
    rename_map("ours", "03", "Edited");
    sh("cartfs mv theirs maps/03 maps/12");

    assert_contains(sh("%s 2>&1", sides_merge("")), "maps/12: theirs moved maps/03 here");
}

TEST_WITH(a_level_that_was_copied_and_then_edited_has_not_moved, EVERY_PACKING, .one_in = 3)
{
    sides_create(sample_find(sets[_i]));
    sh("cartfs extract base tree && cartfs add theirs maps/30 tree/maps/00");
    sides_set_cell("theirs", "maps/00/plane1.bin", 9, 1);
    rename_map("ours", "00", "Edited");

    const char *said = sh_fails(1, "%s", sides_diff("", "base", "theirs"));
    assert_contains(said, "maps/00/plane1: 1 cell changed");
    assert_contains(said, "maps/30/plane1: added");
    merge("");
    ck_assert_str_eq(name_of("out", "00"), "Edited\n");
    assert_same_bytes(sides_content("out", "maps/00/plane1.bin"),
                      sides_content("theirs", "maps/00/plane1.bin"));
    assert_level("30", "base", "00");
}

TEST(an_edit_follows_a_swap_whose_other_level_was_edited)
{
    sides_create(sample_find("ted5"));
    rename_map("ours", "00", "Edited");
    sh("cartfs mv theirs maps/00 maps/01 --swap");
    sides_set_cell("theirs", "maps/00/plane1.bin", 9, 1);

    merge("");
    assert_level("01", "ours", "00");
    assert_level("00", "theirs", "00");
}

TEST(an_edit_never_lands_in_a_level_that_was_swapped_in_and_edited)
{
    sides_create(sample_find("ted5"));
    sides_set_cell("ours", "maps/00/plane1.bin", 5, 1);
    sh("cartfs mv theirs maps/00 maps/01 --swap");
    sides_set_cell("theirs", "maps/00/plane1.bin", 9, 1);
    sides_set_cell("theirs", "maps/01/plane1.bin", 9, 1);

    assert_contains(conflicts(), "conflict: maps/00");
}

TEST(a_removal_merges_unless_the_other_side_edited_that_level)
{
    sides_create(sample_find("ted5"));
    sh("cartfs rm theirs maps/02");
    rename_map("ours", "01", "Edited");
    merge("");
    sh_fails(1, "cartfs ls out maps/02");
    ck_assert_str_eq(name_of("out", "01"), "Edited\n");

    rename_map("ours", "02", "Kept");
    assert_contains(conflicts(), "conflict: maps/02");
    merge("--ours");
    assert_level("02", "ours", "02");
    merge("--theirs");
    sh_fails(1, "cartfs ls out maps/02");
}

TEST(two_orders_of_the_same_levels_conflict)
{
    sides_create(sample_find("ted5"));
    sh("cartfs mv ours maps/00 maps/01 --swap && cartfs mv theirs maps/00 maps/02 --swap");
    rename_map("ours", "04", "Edited");

    assert_contains(conflicts(), "the order of levels only merges whole");
    merge("--theirs");
    assert_level("02", "base", "00");
    assert_level("01", "base", "01");
    ck_assert_str_eq(name_of("out", "04"), "Edited\n");
}

TEST(a_plane_added_by_one_side_merges_with_an_edit_of_that_map)
{
    sides_create(sample_find("ted5"));
    sh("cartfs rm base maps/00/plane2.bin");
    sh("cartfs rm ours maps/00/plane2.bin");
    sh("cartfs rm theirs maps/00/plane2.bin");
    sh("cartfs add theirs maps/00/plane2.bin");
    sides_set_cell("ours", "maps/00/plane1.bin", 5, 1);

    merge("");
    assert_same_bytes(sides_content("out", "maps/00/plane1.bin"),
                      sides_content("ours", "maps/00/plane1.bin"));
    assert_same_bytes(sides_content("out", "maps/00/plane2.bin"),
                      sides_content("theirs", "maps/00/plane2.bin"));
}
