/* Warnings of what would break the stock game. */
#include "games/ted5/cells.h"
#include "games/ted5/sets.h"
#include "samples/ted5_art.h"
#include "support/pictures.h"
#include "support/toy_tree.h"

#define WOLF "ted5"
#define KEEN "ted5-maptemp"

/* Each edit of map 1 is `count` cells from x,y on, and causes this warning and no other. */
static const struct {
    const char *sample;
    uint32_t plane, x, y, code, count, step;
    const char *warning;
} flaws[] = {
    {WOLF, 1, 9, 9, 0, 1, 0, "plane1.bin: has no start;"},
    {WOLF, 1, 8, 8, 19, 1, 0, "plane1.bin: has 2 starts; the game takes the last"},
    {WOLF, 0, 8, 8, TED5_SAMPLE_WALLS + 1, 2, 0,
     "a wall with no picture in the VSWAP at 8,8 (0x0029), and 1 more;"},
    {WOLF, 0, 8, 8, 50, 1, 0, "a wall with no picture in the VSWAP at 8,8 (0x0032);"},
    {WOLF, 1, 8, 8, 178, 1, 0, "an object with no sprite in the VSWAP at 8,8 (0x00b2);"},
    {WOLF, 1, 8, 8, 171, 1, 0, "a standing dog at 8,8"},
    {WOLF, 1, 8, 8, 73, 1, 0, "an object that only Spear of Destiny knows at 8,8"},
    {WOLF, 0, 7, 63, 108, 1, 0, "floor on the outer edge at 7,63"},
    {WOLF, 0, 1, 1, 90, 1, 0, "a door without floor on both faces at 1,1"},
    {WOLF, 1, 0, 0, 214, 150, 0, "actors besides the player; the stock game quits past 149"},
    {KEEN, 2, 3, 8, 0, 1, 0, "plane2.bin: has no start;"},
    {KEEN, 0, 4, 4, 900, 1, 0, "plane0.bin: has a tile with no picture in the EGAGRAPH at 4,4"},
    {KEEN, 1, 4, 4, 0xffff, 1, 0, "plane1.bin: has a tile with no picture in the EGAGRAPH at 4,4"},
    {KEEN, 2, 0, 0, 61, 99, 0,
     "creatures and items at the hardest skill; the stock game quits past 98"},
    {KEEN, 2, 0, 0, 26, 5, 0, "columns that stop the scrolling; the stock game quits past 4"},
    {KEEN, 2, 4, 4, 0x04f0, 1, 0, "a link that leads off the map at 4,4 (0x04f0)"},
    {KEEN, 1, 4, 4, TED5_SAMPLE_GEM_HOLDER, 1, 0, "maps/01: has a gem holder that is not linked"},
    {KEEN, 1, 6, 27, TED5_SAMPLE_FIRST_ANIMATED, 1, 0, "maps/01: has a link on an animated tile"},
    {KEEN, 1, 0, 0, TED5_SAMPLE_FIRST_ANIMATED, 66, 1, "maps/01: has 66 different animated tiles"},
};

TEST_WITH(a_save_and_check_both_warn_of_a_flaw, .repeat = G_N_ELEMENTS(flaws))
{
    g_autoptr(cfs_project) project = picture_sample(flaws[_i].sample);
    const char *warnings = put_cells(project, 1, flaws[_i].plane, flaws[_i].x, flaws[_i].y,
                                     flaws[_i].code, flaws[_i].count, flaws[_i].step);
    assert_contains(warnings, flaws[_i].warning);
    const char *report = sh("cartfs check %s", flaws[_i].sample);
    assert_contains(report, warnings);
    assert_contains(report, "0 errors, 1 warning\n");

    ck_assert_str_eq(put_cell(project, 2, 0, 0, 0, 2), "");
}

TEST(a_missing_picture_is_harmless_while_it_cannot_be_seen)
{
    g_autoptr(cfs_project) wolfenstein = picture_sample(WOLF);
    ck_assert_str_eq(put_cell(wolfenstein, 1, 0, 0, 0, TED5_SAMPLE_WALLS + 1), "");

    g_autoptr(cfs_project) keen = picture_sample(KEEN);
    uint32_t bottom = plane_of(keen, 1, 0)->height - 1U;
    ck_assert_uint_eq(cell_at(keen, 1, 1, 4, bottom), TED5_SAMPLE_EARTH);
    ck_assert_str_eq(put_cell(keen, 1, 0, 4, bottom, 900), "");
}

TEST(a_gap_in_an_episode_is_warned_of_but_an_early_end_is_not)
{
    fixture_sample(WOLF);
    ck_assert_ptr_null(strstr(sh("cartfs mv ted5 maps/05 maps/10"), "warning"));
    const char *gap = "maps/02 is empty, but its episode goes on with maps/03";
    assert_contains(sh("cartfs rm ted5 maps/02"), gap);
    assert_contains(sh("cartfs check ted5"), gap);
    ck_assert_ptr_null(strstr(sh("echo Name | cartfs put ted5 maps/00/name.txt"), "warning"));
}

static void toy_put_cell(const char *path, uint32_t at, uint16_t code)
{
    const uint8_t cell[] = {(uint8_t)code, (uint8_t)(code >> 8)};
    struct cfs_span plane = fixture_content(toy.project, path);
    assert_ok(
        toy_save_bytes(path, fixture_patched(plane, 2 * (size_t)at, (struct cfs_span){cell, 2})));
}

TEST(a_mount_lists_a_flaw_that_spans_planes_until_any_of_them_removes_it)
{
    toy_start_on(fixture_sample(KEEN));
    const uint32_t cell = 4U * plane_of(toy.project, 1, 0)->width + 4;
    toy_put_cell("maps/01/plane1.bin", cell, TED5_SAMPLE_GEM_HOLDER);
    toy_put_cell("maps/01/plane0.bin", 0, TED5_SAMPLE_CLOUD);
    assert_contains(toy_cat("WARNINGS.txt"), "maps/01: has a gem holder that is not linked");

    toy_put_cell("maps/01/plane2.bin", cell, 0x0808);
    ck_assert(!toy_inode("WARNINGS.txt"));
}

TEST(removing_a_level_that_the_world_map_leads_to_is_warned_of)
{
    g_autoptr(cfs_project) project = picture_sample(KEEN);
    ck_assert_str_eq(put_cell(project, 0, 2, 4, 4, 0xc005), "");
    assert_contains(sh("cartfs rm " KEEN " maps/05"),
                    "maps/00/plane2.bin: has an entrance to an empty slot at 4,4 (0xc005)");
}

TEST(a_mount_lists_such_an_entrance_once_however_many_slots_change)
{
    toy_start_on(fixture_sample(KEEN));
    toy_put_cell("maps/00/plane2.bin", 0, 0xc00c);
    const char *warning = toy_cat("WARNINGS.txt");
    assert_contains(warning, "an entrance to an empty slot");

    assert_ok(toy_rename("maps/05", "maps/09"));
    ck_assert_str_eq(toy_cat("WARNINGS.txt"), warning);
}

/* Pads a MAPTEMP until its sum is the shareware's. Its blocks have 65535 bytes, and in each, every
 * eighth byte XOR the next is added as a signed number. */
static void give_blake_stones_sum(const char *path)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    cfs_append(file, test_read(path));
    cfs_append_fill(file, 0, 16 - file->len % 8);
    int missing = 0x370c9;
    for (guint at = 0; at < file->len; at += 8) {
        int step = file->data[at] ^ file->data[at + 1];
        missing -= step < 128 ? step : step - 256;
    }
    for (; missing > 0; missing -= 127) {
        cfs_append_fill(file, (uint8_t)MIN(missing, 127), 1);
        cfs_append_fill(file, 0, 7);
    }
    cfs_append_fill(file, 0, 1);
    ck_assert_uint_lt(file->len, 65535);
    test_write(path, cfs_span_of_array(file));
}

TEST(blake_stones_shareware_notices_any_edit)
{
    write_set((struct ted5_sample){.planes = 2}, "MAPTEMP.BS1", "MAPHEAD.BS1");
    give_blake_stones_sum("MAPTEMP.BS1");
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
    const char *warning = "MAPTEMP.BS1 does not have the checksum";
    assert_contains(sh("echo Another name | cartfs put . maps/00/name.txt"), warning);

    test_write("BS_AOG.EXE", test_keep(ted5_sample_exe(CFS_SPAN_TEXT("..\x6a\x03\x68\xc9\x70.."))));
    assert_contains(sh("cartfs check ."), warning);
    test_write("BS_AOG.EXE", test_keep(ted5_sample_exe(CFS_SPAN_TEXT("another release"))));
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
}

TEST(a_mount_lists_the_checksum_once_and_until_it_is_right_again)
{
    write_set((struct ted5_sample){.planes = 2}, "MAPTEMP.BS1", "MAPHEAD.BS1");
    give_blake_stones_sum("MAPTEMP.BS1");
    toy_start_on(".");
    assert_ok(toy_save("maps/00/name.txt", "One\n"));
    assert_ok(toy_save("maps/01/name.txt", "Two\n"));
    ck_assert_str_eq(toy_cat("WARNINGS.txt"),
                     "MAPTEMP.BS1 does not have the checksum that the DOS shareware 3.0 expects, "
                     "so that will not start; play it in a source port\n");

    sh("cartfs undo . 2");
    ck_assert(!toy_inode("WARNINGS.txt"));
}
