#include <zlib.h>

#include "support/wily_rom.h"

#define ENEMY "enemy-properties/041.bin"

static struct cfs_span edited(const cfs_project *project, const char *path)
{
    struct cfs_span content = fixture_content(project, path);
    const uint8_t byte[] = {content.data[3] ^ 2};
    return fixture_patched(content, 3, CFS_SPAN(byte));
}

static cfs_project *open_as_clean(uint8_t *rom)
{
    wily_sample_pass_for_clean(rom);
    ck_assert_uint_eq(crc32(0, rom, WILY_SAMPLE_SIZE), 0xDCF6E8B2);
    return wily_open_as_is(rom);
}

TEST(data_that_moved_to_a_free_area_still_passes_the_stock_checks)
{
    g_autofree uint8_t *rom = wily_sample_new();
    g_autoptr(cfs_project) project = open_as_clean(rom);
    ck_assert_str_eq(wily_inspect(project), "region 'Europe'\nclean true\nstock_checks 'passed'\n"
                                            "start_up_check 'intact'\nstages 52\n");

    wily_save(project, WILY_QUICK "map.bin", wily_map(20, 10, 1));
    wily_save(project, WILY_WOOD "enemies/00.bin", wily_list(1, 1));
    wily_save(project, "music/52.bin", wily_track(0x400, 1));
    wily_lose_sidecar(&project);
    ck_assert_str_eq(wily_inspect(project), "region 'Europe'\nclean false\nstock_checks 'passed'\n"
                                            "start_up_check 'intact'\nstages 52\n");
    wily_save(project, WILY_QUICK "map.bin", wily_map(20, 10, 2));
    wily_save(project, WILY_WOOD "enemies/00.bin", wily_list(1, 2));
    wily_save(project, "music/52.bin", wily_track(0x400, 2));
}

static const struct {
    uint32_t offset; /* of a byte that the notes give */
    const char *path, *notes;
} mismatches[] = {
    {0x1002C3, WILY_WOOD "tsa.bin", "Quick Man"},
    {0x1002C7, WILY_WOOD "tsa.bin", "Quick Man"},
    {0x1002CF, "pointers/levels/00.bin", "Quick Man"},
    {0x1002D3, WILY_WOOD "tsa.bin", "Quick Man"},
    {0x113273, WILY_WOOD "tsa.bin", "Quick Man"},
    {0x1133A1, WILY_WOOD "tsa.bin", "Quick Man"},
    {0x1133FD, WILY_WOOD "tsa.bin", "Quick Man"},
    {0x77A27, WILY_QUICK "enemies/05.bin", "Wood Man"},
    {0x79821, "pointers/enemies/00.bin", "Wood Man"},
    {0x6E34B, "music/07.bin", "tracks"},
    {0x1E5FCC, "music/07.bin", "tracks"},
    {0x6E493, "pointers/music/07.bin", "tracks"},
    {0x65888, "tables/stage-music.bin", "stage music"},
    {0x1E0C2B, "palettes/01.bin", "palette"},
};

TEST_WITH(a_failed_stock_check_makes_only_its_part_read_only, .repeat = G_N_ELEMENTS(mismatches),
          .one_in = 3)
{
    g_autofree uint8_t *rom = wily_sample_new();
    rom[mismatches[_i].offset] ^= 2;
    wily_sample_fix_checksums(rom);
    g_autoptr(cfs_project) project = open_as_clean(rom);
    assert_contains(wily_inspect(project), "error: this clean dump contradicts");
    fixture_refuse(project, mismatches[_i].path, edited(project, mismatches[_i].path),
                   CFS_ERROR_READ_ONLY, mismatches[_i].notes);
    wily_save(project, ENEMY, edited(project, ENEMY));
}

/* What the SRAM patch changes outside the save code. */
static void apply_sram_patch(uint8_t *rom)
{
    wily_sample_put(rom, 0x1B2, 2, 0xF820);
    wily_sample_put(rom, 0x1BA, 2, 0x3FFF);
    wily_sample_put(rom, 0x36A, 2, 0x4E71);
}

TEST_WITH(a_patched_dump_that_differs_from_the_notes_gets_a_warning,
          .repeat = G_N_ELEMENTS(mismatches))
{
    g_autofree uint8_t *rom = wily_sample_new();
    apply_sram_patch(rom);
    rom[mismatches[_i].offset] ^= 2;
    g_autoptr(cfs_project) project = wily_open_as_is(rom);
    const char *warning = strstr(wily_inspect(project), "warning: this image differs");
    ck_assert_ptr_nonnull(warning);
    assert_contains(warning, mismatches[_i].notes);
    ck_assert_ptr_null(fixture_asset(project, mismatches[_i].path)->read_only);
}

static const struct {
    struct cfs_extent table;
    const char *path, *reason;
} foreign_bytes[] = {
    {{0x100000, 0x500}, "stages/28-spark-man/tsa.bin", "24 of 43 known entries in the level table"},
    {{0x779C4, 0xA0}, "stages/28-spark-man/enemies/01.bin", "enemy pointers"},
    {{0x6E348, 0x100}, "music/52.bin", "music pointers"},
    {{0x1E0C28, 4}, "palettes/01.bin", "palette pointers"},
    {{0x6E530, 0x2000}, ENEMY, "enemy properties"},
    {{0x65872, 70}, "tables/stage-music.bin", "no table of stage music"},
    {{0x659C2, 22}, "tables/weapon-menu-mm2.bin", "no weapon menu"},
    {{0x1E16C4, 0x20}, "palettes/0a.bin", "no palette"},
    {{0x1002C4, 4}, WILY_QUICK "tsa.bin", "no table of screens"},
};

TEST_WITH(other_bytes_in_a_tables_place_make_its_files_read_only,
          .repeat = G_N_ELEMENTS(foreign_bytes), .one_in = 3)
{
    g_autofree uint8_t *rom = wily_sample_new();
    apply_sram_patch(rom);
    memcpy(rom + foreign_bytes[_i].table.offset, rom + 0x1000, foreign_bytes[_i].table.length);
    g_autoptr(cfs_project) project = wily_open_as_is(rom);
    fixture_refuse(project, foreign_bytes[_i].path, edited(project, foreign_bytes[_i].path),
                   CFS_ERROR_READ_ONLY, foreign_bytes[_i].reason);
    assert_contains(sh("cartfs check " WILY_IMAGE " || true"), foreign_bytes[_i].reason);
    fixture_save(project, "tables/scores.bin", edited(project, "tables/scores.bin"));
}

TEST(a_save_cannot_make_its_own_file_unrecognisable)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    fixture_refuse(project, "palettes/0a.bin", cfs_span_slice(test_read(WILY_IMAGE), 0x1000, 0x20),
                   CFS_ERROR_INVALID, "most entries are not a colour");
}

TEST(a_clean_dump_whose_header_checksum_is_no_true_sum_is_writable)
{
    g_autofree uint8_t *rom = wily_sample_new();
    ck_assert_uint_eq(cfs_span_be16((struct cfs_span){rom, WILY_SAMPLE_SIZE}, 0x18E), 0xAD23);
    rom[0x201] ^= 1; /* block 0's own sum cancels, so only the header checksum notices this */
    g_autoptr(cfs_project) project = open_as_clean(rom);
    assert_contains(wily_inspect(project), "stock_checks 'passed'");
    assert_contains(wily_inspect(project), "warning: the header checksum");
    wily_save(project, ENEMY, edited(project, ENEMY));
}

TEST(an_unknown_check_whose_block_sums_hold_keeps_them_true)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x36A, 2,
                    0x6608); /* the branch to the red screen, with another distance */
    g_autoptr(cfs_project) project = wily_open(rom);
    assert_contains(wily_save(project, ENEMY, edited(project, ENEMY)), "may not boot");
}

TEST(a_clean_dump_whose_block_sums_are_wrong_is_read_only)
{
    g_autofree uint8_t *rom = wily_sample_new();
    rom[0x205] ^= 1;
    g_autoptr(cfs_project) project = open_as_clean(rom);
    assert_contains(wily_inspect(project), "all of it is read-only");
    fixture_refuse(project, ENEMY, edited(project, ENEMY), CFS_ERROR_READ_ONLY, "checksums");
}

TEST(stale_sums_are_reported_and_only_a_real_change_fixes_them)
{
    g_autofree uint8_t *rom = wily_sample_new();
    rom[0x90000] ^= 1;
    g_autoptr(cfs_project) project = wily_open_as_is(rom);
    assert_contains(wily_inspect(project), "error: block 4 does not add up to the word at 0x208");
    fixture_save(project, ENEMY, fixture_content(project, ENEMY));
    assert_same_bytes(test_read(WILY_IMAGE), ((struct cfs_span){rom, WILY_SAMPLE_SIZE}));
    wily_save(project, ENEMY, edited(project, ENEMY));
    ck_assert_ptr_null(strstr(wily_inspect(project), ": "));
}

TEST_WITH(a_patched_check_gets_only_the_header_checksum, .repeat = 3)
{
    static const uint32_t code[] = {0xB0594E71, 0x60026606, 0x4E754E75};
    static const char *const facts[] = {"bypassed at 0x36a", "bypassed at 0x368", "'unknown'"};
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x368, 4, code[_i]);
    g_autoptr(cfs_project) project = wily_open_as_is(rom);
    const char *warnings = fixture_save(project, ENEMY, edited(project, ENEMY));

    ck_assert_int_eq(strstr(warnings, "may not boot") != NULL, _i == 2);
    ck_assert_int_eq(strstr(wily_inspect(project), ": ") != NULL, _i == 2);
    assert_contains(wily_inspect(project), facts[_i]);
    rom[0x6EC4C + 3] ^= 2;
    struct cfs_span wanted = {rom, WILY_SAMPLE_SIZE};
    uint32_t checksum = 0;
    for (size_t at = 0x200; at < wanted.size; at += 2) {
        checksum += cfs_span_be16(wanted, at);
    }
    wily_sample_put(rom, 0x18E, 2, checksum);
    assert_same_bytes(test_read(WILY_IMAGE), wanted);
}

TEST(a_missing_table_is_reported_on_any_image)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x77A24, 4, 0x86000);
    g_autoptr(cfs_project) project = wily_open(rom);
    assert_contains(wily_inspect(project), "error: 0x86000 holds no table of enemy lists");
}
