#include "support/kart.h"

static const struct smk_offsets *const us = &smk_offsets[SMK_US];

static const cfs_catalog *catalog_of(const cfs_project *project)
{
    return cfs_project_snapshot(project)->catalog;
}

static const char *symlink_target(const cfs_project *project, const char *path)
{
    const GArray *symlinks = catalog_of(project)->symlinks;
    for (guint i = 0; i < symlinks->len; i++) {
        if (strcmp(g_array_index(symlinks, struct cfs_symlink, i).path, path) == 0) {
            return g_array_index(symlinks, struct cfs_symlink, i).target;
        }
    }
    return "";
}

static const unsigned variants[] = {
    0,
    SMK_FULL_TILESETS,
    SMK_MOVED_PROPERTIES,
    SMK_MOVED_BATTLE_STARTS,
    SMK_MOVED_ZONES,
    SMK_EPIC_EDIT,
    SMK_MAKE,
    SMK_EPIC_EDIT_2_0,
    SMK_EPIC_EDIT_2_2,
    SMK_EPIC_EDIT_2_4,
};

TEST_WITH(every_variant_decodes_with_no_warning_and_its_records_split_and_join,
          .repeat = G_N_ELEMENTS(variants))
{
    g_autoptr(cfs_project) project =
        kart_open(kart_image((enum smk_region)(_i % SMK_REGIONS), variants[_i]));
    const cfs_catalog *catalog = catalog_of(project);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        ck_assert_msg(asset->content, "%s: %s", asset->path, asset->damage);
        g_autoptr(GBytes) accepted =
            cfs_asset_accept(catalog, asset, asset->content, warnings, NULL);
        ck_assert_msg(accepted && warnings->len == 0, "%s", asset->path);
        if (asset->kind->shape.type == CFS_SHAPE_RECORDS) {
            g_autoptr(cfs_rows) rows = cfs_rows_split(asset, cfs_asset_content(asset));
            assert_same_bytes(test_keep(cfs_rows_join(asset, rows, NULL)),
                              cfs_asset_content(asset));
        }
    }
}

TEST_WITH(each_of_epic_edits_patches_is_recognised_by_itself, .repeat = 4)
{
    static const char *const names[] = {"256-tile tilesets", "tile properties moved",
                                        "battle starts moved", "object zones moved"};
    unsigned patch = 1U << _i;
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, patch));

    const char *info = sh("cartfs info " KART);
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(strstr(info, names[i]) != NULL, i == _i);
    }
    ck_assert_uint_eq(fixture_content(project, "themes/7-rainbow-road/tileset.bin").size,
                      256 + 32 * (patch == SMK_FULL_TILESETS ? 256 : 12));
    ck_assert_uint_eq(fixture_content(project, "themes/7-rainbow-road/properties.bin").size,
                      patch == SMK_MOVED_PROPERTIES ? 256 : 12);
    ck_assert_str_eq(symlink_target(project, "tracks/22-battle-course-1/start.bin"),
                     patch == SMK_MOVED_BATTLE_STARTS ? "" : "tracks/21-battle-course-4/start.bin");
    ck_assert_str_eq(symlink_target(project, "tracks/13-koopa-beach-1/zones.bin"),
                     patch == SMK_MOVED_ZONES ? "" : "tracks/06-koopa-beach-2/zones.bin");
}

TEST(a_track_has_only_the_files_that_the_game_keeps_for_it)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));

    ck_assert_ptr_null(cfs_catalog_find(catalog_of(project), "tracks/16-ghost-valley-1/zones.bin"));
    ck_assert_ptr_null(
        cfs_catalog_find(catalog_of(project), "tracks/20-battle-course-3/lap-line.bin"));
    ck_assert_str_eq(symlink_target(project, "common/overlay-patterns/31.bin"),
                     "common/overlay-patterns/28.bin");
}

TEST(a_make_track_is_read_from_makes_tables_and_refuses_writes)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, SMK_MAKE));
    const char *path = "tracks/15-mario-circuit-2/map.bin";
    struct cfs_span map = fixture_content(project, path);

    ck_assert_uint_eq(map.data[0], SMK_BLOCK);
    fixture_refuse(project, path, fixture_patched(map, 0, BYTES(0)), CFS_ERROR_READ_ONLY, "MAKE");
    fixture_refuse(project, "tracks/15-mario-circuit-2/ai.bin", kart_areas(1), CFS_ERROR_READ_ONLY,
                   "MAKE");
    fixture_refuse(project, CIRCUIT "ai.bin", kart_areas(100), CFS_ERROR_NO_SPACE, "MAKE");

    fixture_save(project, CIRCUIT "map.bin", kart_noisy(map, 0, 4000, 40));
    ck_assert_uint_gt(kart_target(test_read(KART), us->maps + 3 * CIRCUIT_ID), 0x94000);
}

TEST(a_rom_does_not_grow_into_where_its_code_expects_makes_tables)
{
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(kart_image(SMK_US, 0), us->ai_bank - 6, BYTES(0x5C)));

    fixture_refuse(project, CIRCUIT "map.bin",
                   kart_noisy(fixture_content(project, CIRCUIT "map.bin"), 0, 4000, 40),
                   CFS_ERROR_NO_SPACE, "cannot grow");
}

TEST(another_game_or_half_a_dump_is_refused_with_the_reason)
{
    struct cfs_span image = kart_image(SMK_US, 0);

    test_write(KART, image);
    sh("truncate -s 448K " KART);
    assert_contains(sh_fails(1, "cartfs info " KART), "at least 524288 bytes");
    test_write(KART, fixture_patched(image, us->operand, BYTES(0, 0, 0xC3)));
    sh_fails(1, "cartfs info " KART);
    assert_contains(sh_fails(1, "cartfs info --game smk " KART), "no track maps");

    /* With the game's title, it needs no --game to get the cause. */
    test_write(KART, fixture_patched(image, 0xFFC0, CFS_SPAN_TEXT("SUPER MARIO KART")));
    sh("truncate -s 128K " KART);
    assert_contains(sh_fails(1, "cartfs info " KART), "at least 524288 bytes");
}

TEST(a_damaged_map_hides_nothing_else_and_can_be_replaced)
{
    struct cfs_span image = kart_image(SMK_US, 0);
    uint32_t entry = us->maps + 3 * CIRCUIT_ID;
    struct cfs_span map = kart_unpack(image, entry, 2);
    g_autoptr(cfs_project) project = kart_open(fixture_patched(image, entry, BYTES(0, 0, 0x7E)));

    ck_assert_ptr_nonnull(fixture_asset(project, CIRCUIT "map.bin")->damage);
    assert_contains(sh_fails(1, "cartfs check " KART), CIRCUIT "map.bin");

    fixture_save(project, CIRCUIT "map.bin", map);
    assert_same_bytes(kart_unpack(test_read(KART), entry, 2), map);
    sh("cartfs check " KART);
}

TEST_WITH(only_a_us_stream_is_damaged_by_crossing_a_bank, .repeat = SMK_REGIONS)
{
    struct cfs_span image = kart_image((enum smk_region)_i, SMK_EPIC_EDIT);
    uint32_t entry = smk_offsets[_i].maps + 3 * CIRCUIT_ID;
    struct cfs_extent stream = kart_stream(image, entry);
    image = fixture_patched(image, 0xAFFF0, cfs_span_slice(image, stream.offset, stream.length));
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(image, entry, BYTES(0xF0, 0xFF, 0xCA)));

    ck_assert_int_eq(fixture_asset(project, CIRCUIT "map.bin")->damage != NULL, _i == SMK_US);
}

TEST(check_warns_of_a_stale_checksum)
{
    test_write(KART, fixture_patched(kart_image(SMK_US, 0), 0xFFDE, BYTES(0x34, 0x12)));

    assert_contains(sh("cartfs check " KART), "the checksum is 0x1234");
}

TEST(put_takes_an_mkt_file_with_or_without_its_theme)
{
    struct cfs_span image = kart_image(SMK_US, 0);
    test_write(KART, image);
    struct cfs_span map = kart_unpack(image, us->maps + 3, 2);
    g_autoptr(GByteArray) file = g_byte_array_new();
    cfs_append(file, map);

    test_write("bare.MKT", map);
    sh("cartfs put " KART " " CIRCUIT "map.bin bare.MKT");
    assert_same_bytes(kart_unpack(test_read(KART), us->maps + 3 * CIRCUIT_ID, 2), map);
    ck_assert_uint_eq(test_read(KART).data[us->maps + 0xD4 + CIRCUIT_ID], 2);

    cfs_append(file, BYTES(6));
    test_write("themed.mkt", cfs_span_of_array(file));
    sh("cartfs put " KART " " CIRCUIT "map.bin themed.mkt");
    ck_assert_uint_eq(test_read(KART).data[us->maps + 0xD4 + CIRCUIT_ID], 6);

    cfs_append(file, BYTES(0));
    test_write("long.mkt", cfs_span_of_array(file));
    assert_contains(sh_fails(1, "cartfs put " KART " " CIRCUIT "map.bin long.mkt"),
                    "this is 16386");
}

/* Scans `image`, and puts every asset through what `check` and the text view do. */
static size_t count_damage(struct cfs_span image)
{
    g_autoptr(cfs_catalog) catalog =
        cfs_game_scan(cfs_game_find("smk", NULL), &(struct cfs_image){.parts = {image}}, NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    size_t damaged = 0;
    for (size_t i = 0; catalog && i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        g_autoptr(GBytes) accepted =
            asset->content ? cfs_asset_accept(catalog, asset, asset->content, warnings, NULL)
                           : NULL;
        g_autoptr(cfs_rows) rows = accepted && asset->kind->shape.type == CFS_SHAPE_RECORDS
                                       ? cfs_rows_split(asset, cfs_span_of(accepted))
                                       : NULL;
        g_autoptr(GBytes) joined = rows ? cfs_rows_join(asset, rows, NULL) : NULL;
        if (rows && !(joined && g_bytes_equal(joined, accepted))) {
            ck_abort_msg("%s does not join as it split", asset->path);
        }
        damaged += !accepted;
    }
    return damaged;
}

TEST_WITH(noise_in_the_tables_only_marks_assets_as_damaged, .repeat = G_N_ELEMENTS(variants),
          .one_in = 3)
{
    const struct smk_offsets *at = &smk_offsets[_i % SMK_REGIONS];
    const uint32_t tables[] = {at->maps - 0x10,
                               at->maps + 0x48,
                               at->ai_pointers,
                               at->ai_bank,
                               at->patterns,
                               at->starts,
                               at->loader,
                               0x4DB93,
                               0x5D000,
                               0x60526,
                               0x7FDBA,
                               0x80080,
                               at->loader + 0x480,
                               at->starts - 0xD2};
    g_autoptr(GByteArray) image = smk_sample((enum smk_region)(_i % SMK_REGIONS), variants[_i]);
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    size_t damaged = 0;
    for (size_t round = 0; round < 60; round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
            uint32_t offset = tables[i] + g_rand_int(random) % 128;
            image->data[offset % image->len] = (uint8_t)g_rand_int(random);
        }
        damaged += count_damage(cfs_span_of_array(image));
    }
    ck_assert_uint_gt(damaged, 0);
}
