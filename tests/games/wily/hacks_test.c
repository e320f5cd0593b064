/* Images as hacks, and as earlier releases of cartfs, leave them. */
#include "support/wily_rom.h"

#define CUT "stages/00-cut-man/"

enum {
    CUT_ENEMY_POINTER = 0x779C4,
    CUT_SCREEN_POINTER = 0x100004,
    WOOD_TABLE = 0x7981A,
    FREE_AREA = 0x855B2,
};

static uint32_t pointer_at(const uint8_t *rom, uint32_t offset)
{
    return cfs_span_be32((struct cfs_span){rom, WILY_SAMPLE_SIZE}, offset);
}

/* Points a table's first two slots where its third leads, and returns where the first led. */
static uint32_t abandon_first_members(uint8_t *rom, uint32_t table)
{
    uint32_t first = pointer_at(rom, table);
    wily_sample_put(rom, table, 4, pointer_at(rom, table + 8));
    wily_sample_put(rom, table + 4, 4, pointer_at(rom, table + 8));
    return first;
}

/* Object 0 with these ids reads as a pointer into the program, sprites and Quick Man's map. */
static const uint32_t first_objects[] = {0x00027888, 0x00089888, 0x00113280};

TEST_WITH(an_abandoned_first_list_adds_no_slot, .repeat = G_N_ELEMENTS(first_objects))
{
    g_autofree uint8_t *rom = wily_sample_new();
    uint32_t abandoned = abandon_first_members(rom, pointer_at(rom, CUT_ENEMY_POINTER));
    wily_sample_put(rom, abandoned, 4, first_objects[_i]);
    wily_sample_put(rom, abandoned + 4, 4, 0);
    g_autoptr(cfs_project) project = wily_open(rom);

    ck_assert_uint_eq(wily_count_files(project, CUT "enemies/*"), 12);
    ck_assert_uint_eq(fixture_content(project, WILY_QUICK "map.bin").size, 4 + 2 * 144);
    ck_assert_int_eq(strstr(wily_inspect(project), "nothing marks the end") != NULL, _i > 0);
}

TEST(an_abandoned_first_screen_adds_no_slot)
{
    g_autofree uint8_t *rom = wily_sample_new();
    uint32_t abandoned = abandon_first_members(rom, pointer_at(rom, CUT_SCREEN_POINTER));
    wily_sample_put(rom, abandoned, 4, 0x000A0A0A); /* a row of sky and then ground */
    g_autoptr(cfs_project) project = wily_open(rom);
    ck_assert_uint_eq(wily_count_files(project, CUT "screens/*"), 12);
    assert_contains(wily_inspect(project), "nothing marks the end of the table of screens");
}

TEST(a_list_that_moves_from_behind_abandoned_bytes_leaves_no_mark)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, WOOD_TABLE, 4, pointer_at(rom, WOOD_TABLE + 8));
    g_autoptr(cfs_project) project = wily_open(rom);
    wily_save(project, WILY_WOOD "enemies/01.bin", wily_list(9, 1));
    wily_lose_sidecar(&project);
    ck_assert_uint_eq(wily_count_files(project, WILY_WOOD "enemies/*"), 24);
    sh_fails(1, "grep -q CFSFENCE " WILY_IMAGE);
}

TEST_WITH(a_pointer_into_code_is_damage_and_hides_no_later_slot, .repeat = 4)
{
    static const uint32_t code[] = {0x27888, 0x64450, 0x6DB4E, 0x1E505A};
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, WOOD_TABLE + 4 * 5, 4, code[_i]);
    wily_sample_put(rom, code[_i], 2, 0x7000); /* an instruction that reads as an empty list */
    g_autoptr(cfs_project) project = wily_open(rom);

    ck_assert_uint_eq(wily_count_files(project, WILY_WOOD "enemies/*"), 24);
    assert_contains(fixture_asset(project, WILY_WOOD "enemies/05.bin")->damage,
                    _i < 3 ? "the game's program" : "the sound driver");
    wily_save(project, WILY_WOOD "enemies/05.bin", wily_list(0, 1));
    const struct cfs_extent changed[] = {{WOOD_TABLE + 4 * 5, 4}, {0x872FE, 2}};
    wily_assert_changed_only((struct cfs_span){rom, WILY_SAMPLE_SIZE}, test_read(WILY_IMAGE),
                             changed, G_N_ELEMENTS(changed));
}

TEST(a_screen_that_runs_into_code_is_not_served)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x11339E + 4, 4, 0x1E3FF0);
    g_autoptr(cfs_project) project = wily_open(rom);
    assert_contains(fixture_asset(project, WILY_QUICK "screens/01.bin")->damage,
                    "runs into the sound driver");
}

TEST_WITH(lists_that_share_their_last_bytes_read_whole_and_are_edited_apart, .repeat = 3)
{
    /* The end mark, the last record, and two bytes of that record which read as an end mark. */
    static const struct {
        uint32_t from_end, size;
    } tails[] = {{2, 2}, {10, 10}, {6, 2}};
    g_autofree uint8_t *rom = wily_sample_new();
    uint32_t start = pointer_at(rom, WOOD_TABLE + 4), end = pointer_at(rom, WOOD_TABLE + 8);
    wily_sample_put(rom, WOOD_TABLE + 12, 4, end - tails[_i].from_end);
    g_autoptr(cfs_project) project = wily_open(rom);
    struct cfs_span whole = {rom + start, end - start};

    assert_same_bytes(fixture_content(project, WILY_WOOD "enemies/01.bin"), whole);
    ck_assert_uint_eq(fixture_content(project, WILY_WOOD "enemies/03.bin").size, tails[_i].size);
    wily_save(project, WILY_WOOD "enemies/03.bin", wily_list(1, 1));
    assert_same_bytes(fixture_content(project, WILY_WOOD "enemies/01.bin"), whole);
}

TEST(other_data_where_a_tower_stages_enemy_pointer_would_be_is_read_only)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, CUT_ENEMY_POINTER + 4 * 0x42, 4, 0x01020304);
    g_autoptr(cfs_project) project = wily_open(rom);
    fixture_refuse(project, "pointers/enemies/42.bin", test_hex("0007981a"), CFS_ERROR_READ_ONLY,
                   "leads to no table");
    assert_contains(wily_inspect(project), "warning: 0x1020304 holds no table of enemy lists");
}

TEST(the_palette_table_spans_an_empty_slot_and_takes_no_colours_for_a_pointer)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x1E0C00 + 4 * 0x10, 4, 0);
    wily_sample_put(rom, 0x1E0C00 + 4 * 0x20, 4, 0x000E0EEE); /* red and white */
    g_autoptr(cfs_project) project = wily_open(rom);
    ck_assert_uint_eq(wily_count_files(project, "pointers/palettes/*"), 0x20);
    ck_assert_uint_eq(fixture_content(project, "palettes/11.bin").size, 0x20);
    assert_contains(wily_inspect(project), "warning: palette 20 is not served");
}

/* The first release filled the free area from the bottom. It left these bytes when Guts Man's map
 * and then Wood Man's first list outgrew their places. */
static void edit_as_the_first_release(uint8_t *rom, struct cfs_span map, struct cfs_span list)
{
    uint32_t mark = FREE_AREA + (uint32_t)map.size + 16;
    uint32_t table = mark + 12, first = table + 4 * 24;
    memcpy(rom + FREE_AREA, map.data, map.size);
    struct cfs_span text = CFS_SPAN_TEXT("CFSFENCE");
    memcpy(rom + mark, text.data, text.size);
    wily_sample_put(rom, mark + 8, 4, pointer_at(rom, 0x100020));
    wily_sample_put(rom, 0x100020, 4, FREE_AREA);

    memcpy(rom + table, rom + WOOD_TABLE, first - table);
    memcpy(rom + first, list.data, list.size);
    wily_sample_put(rom, table, 4, first);
    wily_sample_put(rom, 0x77A24, 4, table);
}

TEST(an_image_that_the_first_release_edited_reads_and_saves)
{
    const char *map = "stages/01-guts-man/map.bin";
    g_autofree uint8_t *rom = wily_sample_new();
    edit_as_the_first_release(rom, wily_map(20, 10, 1), wily_list(2, 1));
    g_autoptr(cfs_project) project = wily_open(rom);
    assert_same_bytes(fixture_content(project, map), wily_map(20, 10, 1));
    assert_same_bytes(fixture_content(project, WILY_WOOD "enemies/00.bin"), wily_list(2, 1));
    ck_assert_str_eq(sh("cartfs check " WILY_IMAGE), "0 errors, 0 warnings\n");

    wily_save(project, map, wily_map(20, 10, 2));
    ck_assert_uint_eq(wily_pointer(0x100020), FREE_AREA);
    wily_save(project, map, wily_map(20, 11, 3));
    ck_assert_uint_eq(wily_pointer(0x100020), 0x87300 - 444);
    wily_save(project, WILY_WOOD "enemies/00.bin", wily_list(3, 2));
    wily_lose_sidecar(&project);
    ck_assert_uint_eq(fixture_content(project, "stages/01-guts-man/tsa-properties.bin").size, 0x80);
    ck_assert_uint_eq(wily_count_files(project, WILY_WOOD "enemies/*"), 24);
    ck_assert_str_eq(sh("grep -ao CFSFENCE " WILY_IMAGE), "CFSFENCE\n");
}
