#include "support/wily_rom.h"

static const cfs_catalog *catalog_of(const cfs_project *project)
{
    return cfs_project_snapshot(project)->catalog;
}

static void assert_file(const cfs_project *project, const char *path, uint32_t offset,
                        uint32_t length)
{
    assert_same_bytes(fixture_content(project, path),
                      cfs_image_slice(&cfs_project_snapshot(project)->image,
                                      (struct cfs_extent){offset, length}));
}

TEST(files_are_the_bytes_at_the_published_offsets)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    wily_assert_checksums(test_read(WILY_IMAGE));

    assert_file(project, "pointers/levels/16.bin", 0x1002C0, 0x20);
    assert_file(project, WILY_QUICK "tsa.bin", 0x112900, 0x872);
    assert_file(project, WILY_QUICK "tsa-properties.bin", 0x113172, 0x100);
    assert_file(project, WILY_QUICK "map.bin", 0x113272, 4 + 2 * 144);
    assert_file(project, WILY_QUICK "continue-points.bin", 0x113396, 8);
    assert_file(project, WILY_QUICK "screens/00.bin", 0x1133FE, 0xF0);
    assert_file(project, WILY_QUICK "screens/17.bin", 0x11498E, 0xF0);
    assert_file(project, "pointers/enemies/18.bin", 0x77A24, 4);
    assert_file(project, WILY_WOOD "enemies/00.bin", 0x7987A, 2);
    assert_file(project, "stages/17-heat-man/enemies/17.bin", 0x79810, 10);
    assert_file(project, "enemy-properties/041.bin", 0x6EC4C, 0x1C);
    assert_file(project, "enemy-properties/13d.bin", 0x707F8 - 0x1C, 0x1C);
    assert_file(project, "music/00.bin", 0x1E5FCE, 0x55E);
    assert_file(project, "music/52.bin", 0x1FEDE6, 0x1FF07E - 0x1FEDE6);
    assert_file(project, "palettes/0a.bin", 0x1E16C4, 0x20);
    assert_file(project, "tables/stage-music.bin", 0x65872, 70);
    assert_file(project, "tables/boss-music.bin", 0x658B8, 0x10A);
    assert_file(project, "tables/weapon-menu-mm2.bin", 0x659C2, 22);
    assert_file(project, "tables/weapon-menu-mm3.bin", 0x65A50, 22);
    assert_file(project, "tables/scores.bin", 0x707F8, 2 * 234);
}

TEST(every_table_is_served_to_its_end_and_no_further)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    ck_assert_uint_eq(wily_count_files(project, WILY_QUICK "screens/*"), 24);
    ck_assert_uint_eq(wily_count_files(project, "stages/2d-gemini-man/enemies/*"), 30);
    ck_assert_uint_eq(wily_count_files(project, "stages/*/map.bin"), 10 + 14 + 19 + 7 + 2);
    ck_assert_uint_eq(wily_count_files(project, "pointers/levels/*"), 0x52);
    ck_assert_uint_eq(wily_count_files(project, "music/*"), 83);
    ck_assert_uint_eq(wily_count_files(project, "enemy-properties/*"), 318);
    ck_assert_uint_eq(wily_count_files(project, "pointers/palettes/*"), 32);
    ck_assert_uint_eq(fixture_content(project, "stages/01-guts-man/tsa-properties.bin").size, 0x80);
}

TEST(what_is_not_known_to_be_a_stage_is_read_only)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    fixture_refuse(project, "pointers/levels/0a.bin",
                   fixture_content(project, "pointers/levels/00.bin"), CFS_ERROR_READ_ONLY,
                   "holds no stage");
    fixture_refuse(project, "stages/50/map.bin", wily_map(2, 2, 1), CFS_ERROR_READ_ONLY,
                   "from 50 up");
    wily_save(project, "stages/3c/map.bin", wily_map(2, 2, 1));
}

TEST(what_stages_share_and_cannot_copy_is_a_symlink)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    g_autoptr(GString) text = g_string_new(NULL);
    const GArray *symlinks = catalog_of(project)->symlinks;
    for (guint i = 0; i < symlinks->len; i++) {
        const struct cfs_symlink *link = &g_array_index(symlinks, struct cfs_symlink, i);
        g_string_append_printf(text, "%s %s\n", link->path, link->target);
    }
    ck_assert_str_eq(text->str,
                     "stages/07-mm1-wily-2/screens stages/06-mm1-wily-1/screens\n"
                     "stages/07-mm1-wily-2/enemies stages/06-mm1-wily-1/enemies\n"
                     "stages/30/tsa.bin stages/28-spark-man/tsa.bin\n"
                     "stages/30/tsa-properties.bin stages/28-spark-man/tsa-properties.bin\n"
                     "palettes/1f.bin palettes/1e.bin\n");
}

TEST(records_split_and_join_to_the_same_bytes)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    for (guint i = 0; i < catalog_of(project)->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog_of(project), i);
        if (asset->kind->shape.type == CFS_SHAPE_RECORDS) {
            g_autoptr(cfs_rows) rows = cfs_rows_split(asset, cfs_asset_content(asset));
            g_autoptr(GBytes) joined = cfs_rows_join(asset, rows, NULL);
            ck_assert_msg(joined && g_bytes_equal(joined, asset->content), "%s", asset->path);
        }
    }
    const struct cfs_asset *boss = fixture_asset(project, "stages/17-heat-man/enemies/17.bin");
    g_autoptr(cfs_rows) rows = cfs_rows_split(boss, cfs_asset_content(boss));
    ck_assert_uint_eq(rows->len, 1);
    uint32_t id = cfs_row_value(cfs_rows_at(rows, 0), 1);
    ck_assert_str_eq(boss->kind->shape.records.fields[1].label(id), "Heat Man");
}

TEST(a_damaged_asset_hides_no_other_and_can_be_replaced)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x113272, 2, 0x4000);        /* Quick Man's map runs past its boundary */
    rom[0x79819] = 1;                                 /* Heat Man's last list has no end */
    wily_sample_put(rom, 0x1FEDE4, 2, 0x902);         /* the last track is too long */
    wily_sample_put(rom, 0x6E348 + 4 * 5, 4, 0x1001); /* an odd pointer */
    g_autoptr(cfs_project) project = wily_open(rom);

    unsigned damaged = 0;
    for (guint i = 0; i < catalog_of(project)->assets->len; i++) {
        damaged += cfs_catalog_at(catalog_of(project), i)->damage != NULL;
    }
    ck_assert_uint_eq(damaged, 4);
    assert_contains(fixture_asset(project, "music/52.bin")->damage, "2306 bytes");
    assert_contains(fixture_asset(project, "music/05.bin")->damage, "0x1001");
    ck_assert_uint_eq(wily_count_files(project, WILY_QUICK "screens/*"), 24);

    wily_save(project, WILY_WOOD "enemies/00.bin", wily_list(1, 1));
    ck_assert_ptr_nonnull(fixture_asset(project, "stages/17-heat-man/enemies/17.bin")->damage);
    wily_save(project, "stages/17-heat-man/enemies/17.bin", wily_list(1, 2));
    wily_save(project, WILY_QUICK "map.bin", wily_map(3, 3, 3));
    wily_save(project, "music/05.bin", wily_track(20, 4));
}

TEST_WITH(another_release_is_refused_by_name, .repeat = 3)
{
    static const struct {
        const char *serial;
        size_t size;
        const char *reason;
    } cases[] = {
        {"T-12053", WILY_SAMPLE_SIZE, "Japanese or US"},
        {"T-99999", WILY_SAMPLE_SIZE, "is not T-12046"},
        {"T-12046", WILY_SAMPLE_SIZE / 2, "1048576 bytes"},
    };
    g_autofree uint8_t *rom = wily_sample_new();
    memcpy(rom + 0x183, cases[_i].serial, 7);
    test_write(WILY_IMAGE, (struct cfs_span){rom, cases[_i].size});
    struct cfs_request request = {.image = WILY_IMAGE, .game = _i == 1 ? "wily" : NULL};
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(cfs_project_open(&request, &cfs_system_io, &error));
    assert_error(error, CFS_ERROR_UNSUPPORTED, cases[_i].reason);
}

TEST(a_letter_after_the_serial_does_not_matter)
{
    g_autofree uint8_t *rom = wily_sample_new();
    rom[0x18A] = 'X';
    g_autoptr(cfs_project) project = wily_open(rom);
    ck_assert_str_eq(cfs_project_snapshot(project)->game->id, "wily");
}

TEST(scrambled_pointers_never_claim_bytes_outside_the_image)
{
    static const struct cfs_extent tables[] = {
        {0x100000, 0xD00}, {0x779C4, 0x4000}, {0x6E348, 0x14C}, {0x1E0C00, 0x80}, {0x113270, 0x200},
    };
    g_autofree uint8_t *rom = wily_sample_new();
    g_autoptr(cfs_project) project = wily_open_as_is(rom);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 30; round++) {
        for (uint32_t i = 0; i < 100; i++) {
            struct cfs_extent table = tables[i % G_N_ELEMENTS(tables)];
            uint32_t value = g_rand_int(random) % 0x200010;
            wily_sample_put(rom, table.offset + g_rand_int(random) % table.length / 4 * 4, 4,
                            i % 7 ? value & ~1u : value | 0x1FFFF0);
        }
        struct cfs_image image = {.parts = {{rom, WILY_SAMPLE_SIZE}}};
        g_autoptr(cfs_catalog) catalog =
            cfs_game_scan(cfs_project_snapshot(project)->game, &image, NULL);
        ck_assert_ptr_nonnull(catalog);
        ck_assert(!cfs_extents_overlap(catalog->claimed,
                                       cfs_extent_between(WILY_SAMPLE_SIZE, UINT32_MAX)));
    }
}
