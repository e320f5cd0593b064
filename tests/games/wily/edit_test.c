#include "support/wily_rom.h"

#define assert_changed_only(before, ...)                                                           \
    do {                                                                                           \
        const struct cfs_extent extents_[] = {__VA_ARGS__};                                        \
        wily_assert_changed_only(before, test_read(WILY_IMAGE), extents_, G_N_ELEMENTS(extents_)); \
    } while (0)

static void assert_stored(uint32_t offset, struct cfs_span bytes)
{
    assert_same_bytes(cfs_span_slice(test_read(WILY_IMAGE), offset, bytes.size), bytes);
}

static const char *save_patched(cfs_project *project, const char *path, size_t at, const char *hex)
{
    return wily_save(project, path,
                     fixture_patched(fixture_content(project, path), at, test_hex(hex)));
}

static void refuse_patched(cfs_project *project, const char *path, size_t at, const char *hex,
                           const char *reason)
{
    fixture_refuse(project, path,
                   fixture_patched(fixture_content(project, path), at, test_hex(hex)),
                   CFS_ERROR_INVALID, reason);
}

TEST(an_edit_in_place_changes_its_byte_and_the_checksums)
{
    static const struct {
        const char *path;
        uint32_t offset;
    } files[] = {
        {WILY_QUICK "screens/00.bin", 0x1133FE},
        {WILY_QUICK "screens/17.bin", 0x11498E},
        {WILY_QUICK "tsa.bin", 0x112900},
        {WILY_QUICK "tsa-properties.bin", 0x113172},
        {WILY_QUICK "continue-points.bin", 0x113396},
        {WILY_WOOD "enemies/01.bin", 0x7987C},
        {"enemy-properties/041.bin", 0x6EC4C},
        {"palettes/0a.bin", 0x1E16C4},
        {"tables/stage-music.bin", 0x65872},
        {"music/00.bin", 0x1E5FCE},
    };
    g_autoptr(cfs_project) project = wily_open_sample();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        struct cfs_span before = test_read(WILY_IMAGE);
        ck_assert_uint_ne(before.data[files[i].offset + 3], 0x2E);
        ck_assert_str_eq(save_patched(project, files[i].path, 3, "2e"), "");
        assert_stored(files[i].offset + 3, test_hex("2e"));
        assert_changed_only(before, {files[i].offset + 3, 1});
    }
}

TEST(a_larger_map_moves_to_the_top_of_the_free_area)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    struct cfs_span before = test_read(WILY_IMAGE);
    assert_contains(wily_save(project, WILY_QUICK "map.bin", wily_map(20, 10, 1)),
                    "continue-points.bin");
    ck_assert_uint_eq(wily_pointer(0x1002C0), 0x87300 - 404);
    assert_stored(0x87300 - 404, wily_map(20, 10, 1));
    assert_changed_only(before, {0x1002C0, 4}, {0x87300 - 404, 404});
}

TEST(shrinking_and_regrowing_restores_the_image)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    struct cfs_span before = test_read(WILY_IMAGE);
    const char *paths[] = {"stages/01-guts-man/map.bin", WILY_WOOD "enemies/01.bin",
                           "music/07.bin"};
    const struct cfs_span small[] = {wily_map(1, 1, 1), wily_list(0, 1), wily_track(14, 1)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct cfs_span content = fixture_content(project, paths[i]);
        wily_save(project, paths[i], small[i]);
        fixture_reopen(&project);
        wily_save(project, paths[i], content);
        assert_same_bytes(test_read(WILY_IMAGE), before);
    }
}

TEST(a_later_enemy_list_moves_alone)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    struct cfs_span before = test_read(WILY_IMAGE);
    wily_save(project, WILY_WOOD "enemies/01.bin", wily_list(9, 1));
    assert_stored(wily_pointer(0x7981E), wily_list(9, 1));
    assert_changed_only(before, {0x7981E, 4}, {0x87300 - 74, 74});
}

TEST(the_first_enemy_list_moves_together_with_its_table)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    struct cfs_span before = test_read(WILY_IMAGE);
    wily_save(project, WILY_WOOD "enemies/00.bin", wily_list(2, 1));

    uint32_t table = wily_pointer(0x77A24);
    ck_assert(wily_is_in_free_area(table));
    ck_assert_uint_eq(wily_pointer(table), table + 24 * 4);
    assert_stored(table + 4, cfs_span_slice(before, 0x7981E, 23 * 4));
    assert_stored(table + 24 * 4, wily_list(2, 1));
    assert_changed_only(before, {0x77A24, 4}, {table, 24 * 4 + 18});
}

TEST(a_table_that_two_stages_use_moves_for_both)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    wily_save(project, "stages/06-mm1-wily-1/enemies/00.bin", wily_list(2, 1));
    ck_assert(wily_is_in_free_area(wily_pointer(0x779C4 + 4 * 6)));
    ck_assert_uint_eq(wily_pointer(0x779C4 + 4 * 7), wily_pointer(0x779C4 + 4 * 6));
}

TEST(a_first_screen_that_another_stage_uses_is_parted_with_its_table)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    struct cfs_span twin = fixture_content(project, "stages/04-fire-man/screens/01.bin");
    save_patched(project, "stages/03-bomb-man/screens/00.bin", 0, "77");
    uint32_t table = wily_pointer(0x100064);
    ck_assert(wily_is_in_free_area(table));
    ck_assert_uint_eq(wily_pointer(table), table + 24 * 4);
    assert_same_bytes(fixture_content(project, "stages/04-fire-man/screens/01.bin"), twin);
}

TEST(a_map_that_ended_its_neighbour_leaves_a_mark_once)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    uint32_t home = wily_pointer(0x100020);
    wily_save(project, "stages/01-guts-man/map.bin", wily_map(20, 10, 1));
    wily_lose_sidecar(&project);
    wily_save(project, "stages/01-guts-man/map.bin", wily_map(20, 11, 1));
    ck_assert_uint_eq(fixture_content(project, "stages/01-guts-man/tsa-properties.bin").size, 0x80);

    char *end = NULL;
    const char *marks = sh("grep -abo CFSFENCE " WILY_IMAGE);
    uint32_t mark = (uint32_t)g_ascii_strtoull(marks, &end, 10);
    ck_assert_str_eq(end, ":CFSFENCE\n");
    ck_assert(mark >= 0x85E22 && mark < 0x85F00);
    ck_assert_uint_eq(wily_pointer(mark + 8), home);
}

TEST(a_track_is_padded_limited_and_moved_with_its_length_word)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    fixture_refuse(project, "music/07.bin", wily_track(0x901, 1), CFS_ERROR_TOO_BIG, "2304");
    ck_assert_str_eq(wily_save(project, "music/07.bin", wily_track(0x8FF, 1)), "");

    struct cfs_span padded = fixture_patched(wily_track(0x8FF, 1), 0x8FF, test_hex("00"));
    assert_same_bytes(fixture_content(project, "music/07.bin"), padded);
    uint32_t record = wily_pointer(0x6E348 + 4 * 7);
    ck_assert(wily_is_in_free_area(record));
    assert_stored(record, test_hex("0900"));
    assert_stored(record + 2, padded);
}

TEST(the_first_track_keeps_its_range_even_without_the_sidecar)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    fixture_refuse(project, "music/00.bin", wily_track(0x560, 1), CFS_ERROR_NO_SPACE, "start-up");
    wily_save(project, "music/00.bin", wily_track(20, 1));
    wily_lose_sidecar(&project);
    wily_save(project, "music/00.bin", wily_track(0x55E, 2));
    ck_assert_uint_eq(wily_pointer(0x6E348), 0x1E5FCC);
}

TEST(when_both_free_areas_are_full_the_file_does_not_grow)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    wily_save(project, "music/01.bin", wily_track(0x900, 1));
    wily_save(project, "music/02.bin", wily_track(0x900, 2));
    wily_save(project, "music/03.bin", wily_track(0x900, 3));
    fixture_refuse(project, "music/09.bin", wily_track(0x460, 4), CFS_ERROR_NO_SPACE,
                   " 2 bytes missing; this game cannot grow");
    assert_contains(wily_save(project, "music/09.bin", wily_track(0x45E, 4)), "MSU-MD would");
    ck_assert_uint_eq(wily_pointer(0x6E348 + 4 * 9), 0x1FFBA0);
}

TEST(what_a_hack_put_in_the_free_areas_is_left_alone)
{
    g_autofree uint8_t *rom = wily_sample_new();
    for (uint32_t at = 0x855B2; at < 0x87300; at += 40) {
        wily_sample_put(rom, at, 2, 0x4E75); /* routines, with a little filler between */
    }
    wily_sample_put(rom, 0x10001C, 4, 0x1FFBA0); /* a background that is all FF */
    g_autoptr(cfs_project) project = wily_open(rom);
    fixture_refuse(project, WILY_WOOD "enemies/17.bin", wily_list(2, 1), CFS_ERROR_NO_SPACE,
                   "missing");
}

TEST(the_holes_that_the_randomizer_fills_later_are_not_the_first_choice)
{
    g_autofree uint8_t *rom = wily_sample_new();
    memset(rom + 0x855B2, 0x4E, 0x85E22 - 0x855B2);
    memset(rom + 0x857F8, 0xFF, 0x85A2C - 0x857F8);
    g_autoptr(cfs_project) project = wily_open(rom);
    wily_save(project, WILY_WOOD "enemies/01.bin", wily_list(9, 1));
    wily_save(project, WILY_WOOD "enemies/02.bin", wily_list(9, 2));
    ck_assert_uint_eq(wily_pointer(0x7981E), 0x87300 - 74);
    ck_assert_uint_eq(wily_pointer(0x79822), 0x87300 - 2 * 74);
}

TEST(content_that_would_break_the_game_is_refused)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    const char *list = WILY_WOOD "enemies/01.bin";
    fixture_refuse(project, list, test_hex("0001202000000000"), CFS_ERROR_INVALID, "end mark");
    fixture_refuse(project, list, test_hex("00002020000000000000"), CFS_ERROR_INVALID,
                   "ends after 2");
    fixture_refuse(project, WILY_QUICK "map.bin", test_hex("00000005"), CFS_ERROR_INVALID,
                   "at least one cell");
    refuse_patched(project, WILY_QUICK "map.bin", 0, "0013", "19x8");
    refuse_patched(project, WILY_QUICK "map.bin", 4 + 2 * 20, "1018",
                   "2,1 (offset 0x2c) names screen 18");
    refuse_patched(project, "music/07.bin", 0, "04b00210", "without a length word");
    refuse_patched(project, "music/09.bin", 4, "ff", "no whole song header");
    fixture_refuse(project, WILY_QUICK "tsa.bin", test_hex("00"), CFS_ERROR_INVALID, "2162");
}

TEST(what_is_merely_odd_is_saved_with_a_warning)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x113276, 2, 0x0040);
    g_autoptr(cfs_project) project = wily_open(rom);
    assert_contains(save_patched(project, WILY_QUICK "map.bin", 8, "0040"), "names screen 40");
    assert_contains(save_patched(project, "palettes/0a.bin", 2, "0123"), "0123 at offset 0x2");
    assert_contains(save_patched(project, "tables/stage-music.bin", 1, "53"), "track's number");
    assert_contains(save_patched(project, "tables/weapon-menu-mm2.bin", 1, "1f"), "weapon");
    assert_contains(save_patched(project, "tables/scores.bin", 1, "50"), "where this table ends");
    assert_contains(save_patched(project, "music/07.bin", 8, "0020"), "channel 0 begins at 0x2000");
}

TEST(a_level_entry_can_be_pointed_at_another_stages_data)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    struct cfs_span quick = fixture_content(project, "pointers/levels/16.bin");
    struct cfs_span guts = fixture_content(project, "pointers/levels/01.bin");
    fixture_refuse(project, "pointers/levels/01.bin",
                   fixture_patched(guts, 0, cfs_span_slice(quick, 0, 4)), CFS_ERROR_INVALID,
                   "screen 17");

    wily_save(project, "pointers/levels/01.bin",
              fixture_patched(guts, 0, cfs_span_slice(quick, 0, 8)));
    assert_same_bytes(fixture_content(project, "stages/01-guts-man/map.bin"),
                      fixture_content(project, WILY_QUICK "map.bin"));
    ck_assert_uint_eq(fixture_content(project, "stages/01-guts-man/tsa-properties.bin").size, 0x80);

    wily_save(project, "pointers/levels/01.bin", guts);
    fixture_content(project, WILY_QUICK "screens/17.bin");
}

TEST(a_pointer_must_lead_to_its_kind_of_data)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    refuse_patched(project, "pointers/levels/16.bin", 0x14, "00113273", "even address");
    refuse_patched(project, "pointers/levels/16.bin", 0x1C, "00200000", "even address");
    refuse_patched(project, "pointers/levels/16.bin", 0x10, "0006db4e", "the game's program");
    refuse_patched(project, "pointers/palettes/01.bin", 0, "001e505a", "the sound driver");
    refuse_patched(project, "pointers/levels/00.bin", 0x08, "00112902",
                   "middle of " WILY_QUICK "tsa.bin");
    refuse_patched(project, "pointers/levels/16.bin", 0x04, "00086000", "tables of pointers");
    refuse_patched(project, "pointers/enemies/16.bin", 0, "00086000", "tables of pointers");
    refuse_patched(project, "pointers/music/07.bin", 0, "00086000", "would not decode");
    save_patched(project, "pointers/levels/16.bin", 0x18, "00000123");
}
