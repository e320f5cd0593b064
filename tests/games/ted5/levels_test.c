/* Adding, removing and moving maps and planes, with the commands. */
#include "games/ted5/sets.h"

static const struct ted5_sample usual = {0};

static const char *name_of(int slot)
{
    return sh("cartfs cat . maps/%02d/name.txt", slot);
}

static struct cfs_span plane_of(const char *path)
{
    g_autoptr(cfs_project) project = fixture_open(".");
    return test_keep(cfs_span_copy(fixture_content(project, path)));
}

/* The command must fail with one line that holds `part`, and change neither file. */
static void assert_refused(struct named_set set, const char *command, const char *part)
{
    struct cfs_span data = test_read(set.data);
    struct cfs_span head = test_read(set.head);
    const char *message = sh_fails(1, "cartfs %s", command);
    assert_contains(message, part);
    ck_assert_str_eq(strchr(message, '\n'), "\n");
    assert_same_bytes(test_read(set.data), data);
    assert_same_bytes(test_read(set.head), head);
}

TEST_WITH(a_map_from_another_set_keeps_its_name_size_and_planes, .repeat = PACKINGS)
{
    write_named_set(_i, usual);
    sh("cartfs extract %s other", fixture_sample("ted5-maptemp"));

    sh("cartfs add . maps/12 other/maps/03");

    sh("cartfs extract . tree && diff -r other/maps/03 tree/maps/12");
}

TEST_WITH(adding_and_removing_a_map_gives_back_both_files_byte_for_byte, .repeat = PACKINGS)
{
    struct named_set set = write_named_set(_i, usual);
    struct cfs_span data = test_read(set.data);
    struct cfs_span head = test_read(set.head);

    sh("cartfs add . maps/09");
    ck_assert_uint_ge(header_offset(set.head, 9), data.size);
    sh("cartfs rm . maps/09");

    assert_same_bytes(test_read(set.data), data);
    assert_same_bytes(test_read(set.head), head);
}

TEST_WITH(a_removed_map_is_wiped_in_one_step_and_its_space_is_used_again, .repeat = PACKINGS)
{
    struct named_set set = write_named_set(_i, usual);
    struct cfs_span data = test_read(set.data);
    g_autoptr(cfs_project) project = fixture_open(".");
    struct cfs_extent stored = fixture_asset(project, PLANE_0)->stored;

    sh("cartfs rm . maps/01");
    ck_assert(!file_holds(set.data, cfs_span_slice(data, stored.offset, stored.length)));
    ck_assert_ptr_null(strstr(sh("cartfs check ."), "no slot"));
    sh("cartfs add . maps/07");
    ck_assert_uint_eq(test_read(set.data).size, data.size);

    sh("cartfs undo . 2");
    assert_same_bytes(test_read(set.data), data);
}

TEST_WITH(moving_and_swapping_change_only_the_head, .repeat = PACKINGS)
{
    struct named_set set = write_named_set(_i, usual);
    struct cfs_span data = test_read(set.data);
    const char *first = name_of(0);

    sh("cartfs mv . maps/01 maps/20 && cartfs mv . maps/00 maps/20 --swap");

    ck_assert_str_eq(name_of(0), "Guard Post\n");
    ck_assert_str_eq(name_of(20), first);
    sh_fails(1, "cartfs ls . maps/01");
    assert_same_bytes(test_read(set.data), data);
}

TEST(a_short_head_grows_with_empty_slots_up_to_the_new_one)
{
    struct named_set set = write_named_set(0, usual);
    sh("truncate -s %d %s", 2 + 4 * TED5_SAMPLE_MAPS, set.head);

    sh("cartfs add . maps/08");

    ck_assert_uint_eq(test_read(set.head).size, 2 + 4 * 9);
    ck_assert_uint_eq(header_offset(set.head, 6), UINT32_MAX);
    ck_assert_uint_eq(header_offset(set.head, 7), UINT32_MAX);
    assert_gapless(test_read(set.data), header_offset(set.head, 8));
}

TEST(both_heads_follow_an_add_and_a_remove)
{
    write_set(usual, "MAPTEMP", "MAPTHEAD");
    write_set(usual, "MAPTEMP", "MAPHEAD");

    sh("cartfs add . maps/10 && cartfs rm . maps/02");

    struct cfs_span editors = test_read("MAPTHEAD");
    assert_same_bytes(cfs_span_slice(editors, 294, 400),
                      cfs_span_slice(test_read("MAPHEAD"), 2, 400));
    ck_assert_uint_eq(cfs_span_le32(editors, 694 + 4 * 10), 38);
    ck_assert_uint_eq(cfs_span_le32(editors, 694 + 4 * 2), 0);
}

TEST(a_slot_that_only_the_second_head_uses_is_not_given_away)
{
    write_set(usual, "MAPTEMP", "MAPTHEAD");
    write_set(usual, "MAPTEMP", "MAPHEAD");
    poke("MAPHEAD", 2 + 4 * 9, 4, header_offset("MAPHEAD", 5));
    poke("MAPHEAD", 2 + 4 * 5, 4, UINT32_MAX);
    assert_refused((struct named_set){.data = "MAPTEMP", .head = "MAPHEAD"}, "add . maps/09",
                   "free in MAPTHEAD but taken in MAPHEAD");
}

TEST(a_set_with_over_100_slots_keeps_them_when_their_last_map_goes)
{
    write_set((struct ted5_sample){.maps = 101, .side_on = true}, "MAPTEMP", "MAPHEAD");
    sh("cartfs rm . maps/100");
    sh_fails(1, "cartfs ls . tileinfo.bin");
    sh("cartfs add . maps/140");
    ck_assert_uint_eq(test_read("MAPHEAD").size, 2 + 4 * 141);
}

TEST_WITH(a_set_may_lose_all_its_maps_and_keeps_its_packing, .repeat = PACKINGS)
{
    write_named_set(_i, (struct ted5_sample){.maps = 1});
    const char *packing = sh("cartfs info . | grep packing");

    sh("cartfs rm . maps/00");
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
    sh("cartfs add . maps/03");

    ck_assert_str_eq(sh("cartfs info . | grep packing"), packing);
}

TEST(the_last_map_stays_where_only_it_shows_the_packing)
{
    write_set((struct ted5_sample){.maps = 1}, "GAMEMAPS.WL6", "MAPHEAD.WL6");
    assert_refused((struct named_set){.data = "GAMEMAPS.WL6", .head = "MAPHEAD.WL6"},
                   "rm . maps/00", "only this last map shows the set's packing");
}

TEST_WITH(removing_one_of_two_slots_that_share_a_map_leaves_it_to_the_other, .repeat = PACKINGS)
{
    write_named_set(_i, usual);
    sh("cartfs cat . pointers/maps/01.bin | cartfs put . pointers/maps/09.bin");
    sh("cartfs rm . maps/01");
    assert_same_bytes(plane_of("maps/09/plane0.bin"), sample_plane(false, 1, 0));
}

TEST(removing_a_slot_that_points_into_another_map_leaves_that_map_whole)
{
    struct named_set set = write_named_set(1, usual);
    struct cfs_span data = test_read(set.data);
    poke(set.head, 2 + 4 * 9, 4, 40);
    sh("cartfs rm . maps/09");
    assert_same_bytes(test_read(set.data), data);
}

TEST(a_header_at_offset_zero_moves_only_after_a_compaction)
{
    struct named_set set = write_named_set(0, (struct ted5_sample){.signature = ""});
    const char *name = name_of(0);
    assert_refused(set, "mv . maps/00 maps/09", "run `cartfs compact` first");
    sh("cartfs compact . && cartfs mv . maps/00 maps/09");
    ck_assert_str_eq(name_of(9), name);
}

TEST_WITH(a_plane_is_added_swapped_and_removed, .repeat = PACKINGS)
{
    struct ted5_sample sample = {.packing = (enum cfs_ted5_packing)_i, .planes = 2};
    write_set(sample, "GAMEMAPS.KDR", "MAPHEAD.KDR");
    /* With no extension the game is unknown, and needs no particular plane. */
    for (char **file = test_glob("*.KDR"); *file; file++) {
        sh("mv %s $(basename %s .KDR)", *file, *file);
    }
    test_write("cells.bin", sample_plane(false, 4, 0));

    sh("cartfs add . maps/01/plane2.bin cells.bin");
    sh("cartfs mv . maps/01/plane2.bin maps/02/plane0.bin --swap");
    assert_same_bytes(plane_of("maps/02/plane0.bin"), sample_plane(false, 4, 0));
    sh("cartfs mv . maps/01/plane2.bin maps/03/plane2.bin");
    assert_same_bytes(plane_of("maps/03/plane2.bin"), sample_plane(false, 2, 0));
    sh("cartfs rm . maps/03/plane2.bin");

    ck_assert_ptr_null(strstr(sh("cartfs ls ."), "plane2"));
    assert_same_bytes(plane_of(PLANE_1), sample_plane(false, 1, 1));
}

static const struct {
    const char *prepare, *command, *reason;
} refusals[] = {
    {"true", "add . maps/01", "that slot is taken"},
    {"true", "add . maps/100", "the set's slots are 00 to 99"},
    {"true", "add . maps/4294967297", "the set's slots are 00 to 99"},
    {"true", "mv . maps/01 maps/7", "spelt maps/07"},
    {"true", "add . maps/01/plane3.bin", "have planes 0 to 2"},
    {"true", "add . maps/09/plane0.bin", "there is no maps/09"},
    {"true", "rm . maps/01/plane1.bin", "cannot load a map without plane 1"},
    {"true", "mv . maps/01 maps/02/plane0.bin --swap", "no slot of that kind"},
    {"rm level/plane1.bin", "add . maps/09 level", "plane1.bin is missing"},
    {"truncate -s 100 level/plane1.bin", "add . maps/09 level", "8192"},
    {"echo 300x300 > level/size.txt", "add . maps/09 level", "32767 cells"},
    {"echo 'a name that is too long' > level/name.txt", "add . maps/09 level", "at most 16"},
    {"echo 8x8 | cartfs put . maps/02/size.txt",
     "mv . maps/01/plane0.bin maps/02/plane0.bin --swap", "give them one size first"},
};

TEST_WITH(bad_input_gets_one_line_and_changes_nothing, .repeat = G_N_ELEMENTS(refusals))
{
    struct named_set set = write_named_set(1, usual);
    sh("cartfs extract . tree && mv tree/maps/00 level && %s", refusals[_i].prepare);
    assert_refused(set, refusals[_i].command, refusals[_i].reason);
}

TEST(a_slot_that_the_stock_game_cannot_play_is_a_warning)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS.WL6", "MAPHEAD.WL6");
    ck_assert_ptr_null(strstr(sh("cartfs add . maps/59"), "stock"));
    assert_contains(sh("cartfs add . maps/60"), "stock Wolfenstein 3-D plays only slots 00 to 59");
}

TEST(a_smaller_level_saved_over_a_map_gives_no_warning_of_cropping)
{
    write_set((struct ted5_sample){.side_on = true}, "MAPTEMP", "MAPHEAD");
    sh("cartfs extract . tree && cd tree/maps/01 && echo 2x1 > size.txt && truncate -s 4 plane*");
    ck_assert_ptr_null(strstr(sh("cartfs import . tree"), "cropping"));
}

TEST(a_walked_file_gains_and_loses_maps_only_at_its_end)
{
    write_set(usual, "MAPTEMP.CO7", "head");
    sh("rm head");
    struct cfs_span data = test_read("MAPTEMP.CO7");

    assert_contains(sh_fails(1, "cartfs add . maps/09"), "without a gap; add maps/06");
    assert_contains(sh_fails(1, "cartfs rm . maps/01"), "first swap this one with maps/05");
    sh("cartfs add . maps/06 && cartfs mv . maps/01 maps/06 --swap");
    ck_assert_str_eq(name_of(1), "New map\n");
    assert_same_bytes(plane_of("maps/06/plane0.bin"), sample_plane(false, 1, 0));
    sh("cartfs mv . maps/06 maps/01 --swap && cartfs rm . maps/06");

    assert_same_bytes(test_read("MAPTEMP.CO7"), data);
}
