#include <zlib.h>

#include "support/wily_rom.h"

#define ENEMY "enemy-properties/041.bin"

/* A line for each fact and finding. */
static const char *inspect(const cfs_project *project)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(cfs_report) report = cfs_report_new();
    snapshot->game->inspect(&snapshot->image, snapshot->catalog, report);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < report->facts->len; i++) {
        const struct cfs_fact *fact = &g_array_index(report->facts, struct cfs_fact, i);
        g_string_append_printf(text, "%s ", fact->key);
        g_string_append_c(g_variant_print_string(fact->value, text, FALSE), '\n');
    }
    for (guint i = 0; i < report->findings->len; i++) {
        const struct cfs_finding *finding = &g_array_index(report->findings, struct cfs_finding, i);
        g_string_append_printf(text, "%s: %s\n",
                               finding->severity == CFS_SEVERITY_ERROR ? "error" : "warning",
                               finding->message);
    }
    return (const char *)test_keep(g_string_free_to_bytes(g_string_append_c(text, 0))).data;
}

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

TEST(the_stock_values_are_checked_on_the_clean_dump_alone)
{
    g_autofree uint8_t *rom = wily_sample_new();
    g_autoptr(cfs_project) project = open_as_clean(rom);
    ck_assert_str_eq(inspect(project), "region 'Europe'\nclean true\nstock_checks 'passed'\n"
                                       "start_up_check 'intact'\nstages 52\n");

    wily_save(project, WILY_QUICK "map.bin", wily_map(20, 10, 1));
    wily_save(project, WILY_WOOD "enemies/00.bin", wily_list(1, 1));
    wily_save(project, "music/52.bin", wily_track(0x400, 1));
    wily_forget(&project);
    ck_assert_str_eq(inspect(project), "region 'Europe'\nclean false\nstock_checks 'skipped'\n"
                                       "start_up_check 'intact'\nstages 52\n");
    wily_save(project, WILY_QUICK "map.bin", wily_map(20, 10, 2));
    wily_save(project, WILY_WOOD "enemies/00.bin", wily_list(1, 2));
    wily_save(project, "music/52.bin", wily_track(0x400, 2));
}

static const struct {
    uint32_t offset; /* of a byte that the notes give */
    const char *doubted, *notes;
} surprises[] = {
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
    {0x1E5FCD, "music/07.bin", "tracks"},
    {0x6E493, "pointers/music/07.bin", "tracks"},
    {0x65888, "tables/stage-music.bin", "stage music"},
    {0x1E0C2B, "palettes/01.bin", "palette"},
};

TEST_WITH(a_failed_stock_check_makes_only_its_part_read_only, .repeat = G_N_ELEMENTS(surprises))
{
    g_autofree uint8_t *rom = wily_sample_new();
    rom[surprises[_i].offset] ^= 2;
    wily_sample_seal(rom);
    g_autoptr(cfs_project) project = open_as_clean(rom);
    assert_contains(inspect(project), "error: this clean dump contradicts");
    fixture_refuse(project, surprises[_i].doubted, edited(project, surprises[_i].doubted),
                   CFS_ERROR_READ_ONLY, surprises[_i].notes);
    wily_save(project, ENEMY, edited(project, ENEMY));
}

TEST(a_clean_dump_that_resealing_would_change_is_read_only)
{
    g_autofree uint8_t *rom = wily_sample_new();
    rom[0x205] ^= 1;
    g_autoptr(cfs_project) project = open_as_clean(rom);
    assert_contains(inspect(project), "all of it is read-only");
    fixture_refuse(project, ENEMY, edited(project, ENEMY), CFS_ERROR_READ_ONLY, "checksums");
}

TEST(stale_sums_are_reported_and_only_a_real_change_mends_them)
{
    g_autofree uint8_t *rom = wily_sample_new();
    rom[0x90000] ^= 1;
    g_autoptr(cfs_project) project = wily_open_as_is(rom);
    assert_contains(inspect(project), "error: block 4 does not add up to the word at 0x208");
    fixture_save(project, ENEMY, fixture_content(project, ENEMY));
    assert_same_bytes(test_read(WILY_IMAGE), ((struct cfs_span){rom, WILY_SAMPLE_SIZE}));
    wily_save(project, ENEMY, edited(project, ENEMY));
    ck_assert_ptr_null(strstr(inspect(project), ": "));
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
    ck_assert_int_eq(strstr(inspect(project), ": ") != NULL, _i == 2);
    assert_contains(inspect(project), facts[_i]);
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
    assert_contains(inspect(project), "error: 0x86000 holds no table of enemy lists");
}
