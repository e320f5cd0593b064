#include "games/fe/rom.h"

static void assert_chapters(const cfs_project *project, uint32_t count, uint32_t last_map)
{
    g_autofree char *last = g_strdup_printf("chapters/%02x/map.bin", count - 1);
    g_autofree char *map = g_strdup_printf("maps/%02x.bin", last_map);
    g_autofree char *next = g_strdup_printf("chapters/%02x/entry.bin", count);
    ck_assert_str_eq(link_of(project, last), map);
    ck_assert(!is_listed(project, next));
}

TEST_WITH(every_release_opens_with_stock_moved_or_split_tables, .repeat = FE_RELEASE_COUNT * 3,
          .one_in = 3)
{
    struct fe_options options = {.release = (enum fe_release)(_i / 3),
                                 .tables = (enum fe_tables)(_i % 3)};
    const struct fe_facts *facts = &fe_facts[options.release];
    bool moved = options.tables == FE_TABLES_MOVED;
    g_autoptr(cfs_project) project = open_sample(options);

    assert_chapters(project, facts->chapter_count + (moved ? 2 : 0),
                    moved ? 0xFE : facts->slot_count - 1);
    /* Entries; 14 assets with a pointer each; 5 pointers to what is not served, or 6 in FE6. */
    ck_assert_uint_eq(catalog_of(project)->assets->len, facts->chapter_count + 2 * 14 + 5 +
                                                            (moved ? 4 : 0) +
                                                            (options.release == FE6));
    ck_assert_uint_eq(fixture_content(project, "chapters/00/entry.bin").size, facts->entry_size);
    ck_assert_uint_eq(fixture_content(project, "maps/08.bin").size, 2 + 2 * 22 * 14);
    ck_assert_str_eq(link_of(project, "chapters/02/tile-config.bin"), "tile-configs/10.bin");
    ck_assert_str_eq(link_of(project, "chapters/02/palette.bin"), "palettes/0f.bin");
    ck_assert_str_eq(link_of(project, "chapters/02/map-changes.bin"), "map-changes/0c.bin");
    ck_assert_str_eq(link_of(project, "chapters/02/tileset2.bin"),
                     options.release >= FE7U ? "tilesets/0e.bin" : "");
    ck_assert_str_eq(link_of(project, "by-name/01-Valley"), "chapters/01");
    ck_assert(is_listed(project, "pointers/events/0d.bin"));

    const char *info = sh("cartfs info " ROM);
    assert_contains(info, facts->name);
    assert_contains(sh("cartfs info --json " ROM), "\"clean\": false");
    ck_assert((strstr(info, "split pointer lists") != NULL) == (options.tables == FE_TABLES_SPLIT));
    ck_assert((strstr(info, "added chapters") != NULL) == moved);
    ck_assert_ptr_null(strstr(sh("cartfs check " ROM), "warning:"));
}

TEST(a_move_repoints_the_split_list_that_the_code_reads)
{
    g_autoptr(cfs_project) project =
        open_sample((struct fe_options){.release = FE7U, .tables = FE_TABLES_SPLIT});
    struct cfs_span before = test_read(ROM);
    struct cfs_span map = made_map(15, 10, 0, 1024);
    fixture_save(project, "maps/04.bin", map);

    struct cfs_span after = test_read(ROM);
    uint32_t slot = fe_slot_at(after, FE7U, FE_LOCATION_MAPS, FE_FORD_MAP);
    assert_stream(after, fe_follow(after, slot), map);
    assert_only_changed(before, after, (struct cfs_extent){slot, 4});
}

TEST(split_lists_may_use_one_index_for_two_kinds)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.tables = FE_TABLES_SPLIT});
    struct cfs_span bytes = cfs_span_of_array(rom);
    memcpy(rom->data + fe_slot_at(bytes, FE8U, FE_LOCATION_MAPS, FE_CONFIG),
           rom->data + fe_slot_at(bytes, FE8U, FE_LOCATION_MAPS, FE_CASTLE_MAP), 4);
    rom->data[fe8u_entry(0) + 8] = FE_CONFIG;
    g_autoptr(cfs_project) project = open_rom(rom);

    ck_assert_str_eq(link_of(project, "chapters/00/tile-config.bin"), "tile-configs/03.bin");
    assert_same_bytes(fixture_content(project, "maps/03.bin"),
                      fixture_content(project, "maps/0b.bin"));
}

TEST(fe6_entries_follow_a_patched_multiplier)
{
    g_autoptr(cfs_project) project = open_sample(
        (struct fe_options){.release = FE6, .tables = FE_TABLES_MOVED, .long_entries = true});
    ck_assert_uint_eq(fixture_content(project, "chapters/01/entry.bin").size, 72);
    assert_chapters(project, 47, 0xFE);
}

TEST(a_copy_of_the_chapter_pointer_stands_in_for_a_broken_one)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    memset(rom->data + 0x3462C, 0, 4);
    g_autoptr(cfs_project) project = open_rom(rom);
    assert_chapters(project, 79, 0xEB);
    assert_contains(sh("cartfs check " ROM), "the pointer at 0x3462c is 0x00000000");
}

TEST(stored_and_run_length_streams_are_read_and_saved_as_lz77)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    struct cfs_span streams = test_hex("000a0000020104000800"
                                       "0000"
                                       "30060000"
                                       "010201"
                                       "8100");
    memcpy(rom->data + 0x200000, streams.data, streams.size);
    fe_point(rom->data + fe8u_slot(FE_FORD_MAP), 0x200000);
    fe_point(rom->data + fe8u_slot(FE_ROAD_MAP), 0x20000C);
    g_autoptr(cfs_project) project = open_rom(rom);

    assert_same_bytes(fixture_content(project, "maps/04.bin"), test_hex("020104000800"));
    assert_same_bytes(fixture_content(project, "maps/12.bin"), test_hex("020100000000"));
    fixture_save(project, "maps/04.bin", test_hex("02010c000800"));
    struct cfs_span after = test_read(ROM);
    assert_stream(after, fe_follow(after, fe8u_slot(FE_FORD_MAP)), test_hex("02010c000800"));
}

TEST(damage_hides_nothing_else_and_a_save_fixes_it)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    rom->data[fe8u_target(rom, FE_FORD_MAP)] = 0x70;
    fe_point(rom->data + fe8u_slot(FE_TILESET), fe8u_target(rom, FE_ROAD_MAP));
    memset(rom->data + fe8u_target(rom, FE_CASTLE_CHANGES) + 8, 2, 4);
    g_autoptr(cfs_project) project = open_rom(rom);

    assert_contains(fixture_asset(project, "maps/04.bin")->damage, "no map at");
    assert_contains(fixture_asset(project, "tilesets/01.bin")->damage, "not whole tiles");
    assert_contains(fixture_asset(project, "map-changes/0c.bin")->damage, "is 0x02020202");
    assert_contains(sh_fails(1, "cartfs check " ROM), "map-changes/0c.bin");

    fixture_save(project, "maps/04.bin", kept_content(project, "maps/12.bin"));
    fixture_save(project, "tilesets/01.bin", kept_content(project, "tilesets/0e.bin"));
    fixture_save(project, "map-changes/0c.bin", kept_content(project, "map-changes/06.bin"));
    sh("cartfs check " ROM);
}

TEST(check_names_a_wrong_header_and_an_index_of_the_wrong_kind)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    rom->data[0xBD] = 0;
    rom->data[fe8u_entry(5) + 8] = FE_PALETTE;
    g_autoptr(cfs_project) project = open_rom(rom);

    ck_assert_str_eq(link_of(project, "chapters/05/map.bin"), "");
    ck_assert_str_eq(link_of(project, "chapters/05/palette.bin"), "palettes/02.bin");
    const char *report = sh("cartfs check " ROM);
    assert_contains(report, "only with 0x9d");
    assert_contains(report, "the map index (offset 0x8) is 0x02");
}

TEST_WITH(other_regions_and_games_are_refused_by_name, .repeat = 5)
{
    static const char *const cases[][3] = {
        {"BE8P", "", "European release of FE8 (game code BE8P)"},
        {"AE7X", "", "European release of FE7 (game code AE7X)"},
        {"AE7Y", "", "European release of FE7 (game code AE7Y)"},
        {"AFEE", "", "unknown release of FE6"},
        {"AB\nD", "--game fe", "\"AB\\nD\", which is no Fire Emblem"},
    };
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.size = 1 << 20});
    memcpy(rom->data + 0xAC, cases[_i][0], 4);
    sample_write_file(".", ROM, cfs_span_of_array(rom));
    assert_contains(sh_fails(1, "cartfs info %s " ROM, cases[_i][1]), cases[_i][2]);
}

TEST(whatis_knows_the_pointers_in_the_code)
{
    cfs_project_free(open_fe8u());
    assert_contains(sh("cartfs whatis " ROM " 0x34682"), "pointer to the list of maps");
}

TEST(a_rom_that_ends_before_its_tables_is_refused)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.size = 1 << 20});
    sample_write_file(".", ROM, cfs_span_of_array(rom));
    assert_contains(sh_fails(1, "cartfs info " ROM), "no chapter table in these 1048576 bytes");
}

/* Scrambles the bytes that the scan follows: pointer locations, entries, slots and the data itself.
 */
TEST_WITH(the_scan_survives_scrambled_tables, .repeat = 3, .one_in = 3)
{
    g_autoptr(GByteArray) rom =
        fe_sample((struct fe_options){.release = FE6, .tables = (enum fe_tables)_i});
    g_autoptr(cfs_project) project = open_rom(rom);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const cfs_snapshot *stock = cfs_project_snapshot(project);
    const GPtrArray *assets = stock->catalog->assets;
    int damaged = 0;
    for (int round = 0; round < 200; round++) {
        for (int i = 0; i < 4; i++) {
            struct cfs_extent extent =
                cfs_catalog_at(stock->catalog, g_rand_int(random) % assets->len)->stored;
            rom->data[extent.offset + g_rand_int(random) % MIN(extent.length, 24)] =
                (uint8_t)g_rand_int(random);
        }
        if (round % 20 == 19) {
            rom->data[fe_facts[FE6].locations[g_rand_int(random) % FE_LOCATION_COUNT]] += 4;
        }
        g_autoptr(GBytes) bytes = g_bytes_new_static(rom->data, rom->len);
        g_autoptr(cfs_snapshot) snapshot = cfs_snapshot_new(
            stock->game, (GBytes *[CFS_PART_COUNT]){bytes}, stock->image.names, NULL, NULL);
        g_assert(snapshot);
        for (guint i = 0; i < snapshot->catalog->assets->len; i++) {
            const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
            g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
            g_autoptr(GBytes) accepted =
                asset->content
                    ? cfs_asset_accept(snapshot->catalog, asset, asset->content, warnings, NULL)
                    : NULL;
            g_assert(asset->damage || g_bytes_equal(accepted, asset->content));
            damaged += asset->damage != NULL;
        }
    }
    ck_assert_int_gt(damaged, 0);
}
