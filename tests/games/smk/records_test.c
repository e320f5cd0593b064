#include "support/kart.h"

static const struct smk_offsets *const us = &smk_offsets[SMK_US];

struct edit {
    const char *path;
    size_t at;
    const char *hex;
    const char *reason;
};

static struct cfs_span edited(const cfs_project *project, const struct edit *edit)
{
    return fixture_patched(fixture_content(project, edit->path), edit->at, test_hex(edit->hex));
}

TEST(what_would_break_the_game_is_refused_with_its_place)
{
    static const struct edit edits[] = {
        {CIRCUIT "theme.bin", 0, "03", "0x03 is no theme"},
        {CIRCUIT "theme.bin", 0, "10", "0x10 is no theme"},
        {CIRCUIT "overlay.bin", 3, "38", "offset 0x3 names pattern 56"},
        {CIRCUIT "overlay.bin", 1, "803f", "runs off the end"},
        {CIRCUIT "ai.bin", 5, "0e", "0x0e at offset 0x5 is no shape"},
        {CIRCUIT "ai.bin", 3, "00", "offset 0x0 is 0x10"},
        {CIRCUIT "ai.bin", 1, "40", "at x 64"},
        {CIRCUIT "zones.bin", 4, "20", "offset 0x0 has no end"},
        {CIRCUIT "start.bin", 2, "0004", "y at offset 0x2 is 1024"},
        {CIRCUIT "lap-line.bin", 4, "00", "width at offset 0x4 is 0"},
        {"tracks/20-battle-course-3/start.bin", 0, "0004", "x2 at offset 0x0"},
        {"themes/1-mario-circuit/properties.bin", 9, "41", "0x41 at offset 0x9"},
        {"common/cup-order.bin", 19, "14", "track 20 at offset 0x13"},
        {"common/battle-order.bin", 1, "16", "track 22 cannot stand at offset 0x1"},
    };
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        fixture_refuse(project, edits[i].path, edited(project, &edits[i]), CFS_ERROR_INVALID,
                       edits[i].reason);
    }
}

TEST(what_is_merely_odd_is_saved_with_a_warning)
{
    static const struct edit edits[] = {
        {"tracks/05-rainbow-road/map.bin", 130, "0c", "x 2, y 1 (offset 0x82) is past the 12"},
        {CIRCUIT "overlay.bin", 0, "40", "Epic Edit will drop it"},
        {CIRCUIT "overlay.bin", 4, "7f00", "wraps around"},
        {CIRCUIT "ai.bin", 0, "0a", "misreads shape 0x0a"},
        {CIRCUIT "ai.bin", 6, "3f", "past the map's edge"},
        {CIRCUIT "zones.bin", 2, "01", "fall at offset 0x2"},
        {CIRCUIT "start.bin", 4, "0001", "256 pixels away"},
        {"common/cup-order.bin", 6, "07", "track 7 comes again as race 2 of cup 2"},
    };
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        assert_contains(fixture_save(project, edits[i].path, edited(project, &edits[i])),
                        edits[i].reason);
    }
}

TEST(content_of_the_wrong_length_is_refused)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    struct cfs_span bytes = fixture_content(project, CIRCUIT "map.bin");
    const char *tileset = "themes/7-rainbow-road/tileset.bin";

    fixture_refuse(project, CIRCUIT "map.bin", cfs_span_from(bytes, 1), CFS_ERROR_INVALID, "16383");
    fixture_refuse(project, CIRCUIT "ai.bin", kart_areas(0), CFS_ERROR_INVALID, "0 areas");
    fixture_refuse(project, CIRCUIT "ai.bin", kart_areas(128), CFS_ERROR_INVALID, "128 areas");
    fixture_refuse(project, CIRCUIT "ai.bin", cfs_span_slice(kart_areas(2), 0, 16),
                   CFS_ERROR_INVALID, "16 bytes");
    fixture_refuse(project, tileset, cfs_span_slice(bytes, 0, 300), CFS_ERROR_INVALID, "300 bytes");
    fixture_refuse(project, tileset, cfs_span_slice(bytes, 0, 256 + 32 * 13), CFS_ERROR_INVALID,
                   "keep to 12");
    fixture_refuse(project, tileset, cfs_span_slice(bytes, 0, 256 + 32 * 193), CFS_ERROR_TOO_BIG,
                   "193 tiles");
    fixture_refuse(project, "themes/7-rainbow-road/background-tiles.bin",
                   cfs_span_slice(bytes, 0, 17), CFS_ERROR_INVALID, "17 bytes");
}

TEST(a_flaw_that_a_hack_already_has_does_not_block_other_edits)
{
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(kart_image(SMK_US, 0), 0x5D000 + 128 * CIRCUIT_ID, BYTES(0x3F)));

    const char *warnings =
        fixture_save(project, CIRCUIT "overlay.bin",
                     fixture_patched(fixture_content(project, CIRCUIT "overlay.bin"), 3, BYTES(1)));

    assert_contains(warnings, "names pattern 63");
}

TEST_WITH(each_record_is_written_at_its_own_offset, .repeat = SMK_REGIONS, .one_in = 3)
{
    const struct smk_offsets *at = &smk_offsets[_i];
    const struct {
        const char *path;
        uint32_t offset;
    } records[] = {
        {CIRCUIT "theme.bin", at->maps + 0xD4 + 7},
        {CIRCUIT "overlay.bin", 0x5D380},
        {CIRCUIT "objects.bin", 0x5C9C0},
        {CIRCUIT "zones.bin", 0x4DACF},
        {CIRCUIT "start.bin", at->starts + 0xC8 + 8 * 4},
        {CIRCUIT "lap-line.bin", 0x180FE},
        {"tracks/20-battle-course-3/start.bin", at->starts + 0xBE},
        {"common/cup-order.bin", at->maps + 0xC0},
        {"common/overlay-patterns/01.bin", at->patterns + 2 * 56 + 4},
    };
    struct cfs_span before = kart_image((enum smk_region)_i, 0);
    g_autoptr(cfs_project) project = kart_open(before);
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++) {
        fixture_save(project, records[i].path,
                     fixture_patched(fixture_content(project, records[i].path), 0, BYTES(6)));
        struct cfs_span after = test_read(KART);
        ck_assert_uint_eq(after.data[records[i].offset], 6);
        assert_only_changed(before, after, {records[i].offset, 1});
        before = after;
    }
}

TEST(the_battle_menu_follows_a_new_order)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);

    fixture_save(project, "common/battle-order.bin", BYTES(21, 22, 23, 20));

    struct cfs_span image = test_read(KART);
    assert_same_bytes(cfs_span_slice(image, us->battle_order, 8),
                      BYTES(21, 22, 23, 20, 3, 0, 1, 2));
    ck_assert_uint_eq(image.data[us->first_battle], 21);
    assert_only_changed(stock, image, {us->battle_order, 8}, {us->first_battle, 1});
}

static struct cfs_span property_stream(struct cfs_span image)
{
    return kart_unpack(fixture_patched(image, 0, BYTES(0xBA, 0xFD, 0xC7)), 0, 1);
}

TEST(a_themes_properties_are_a_slice_of_one_stream_that_stays_in_place)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    const struct edit theme = {"themes/3-choco-island/properties.bin", 4, "5e", NULL};
    const struct edit common = {"common/properties.bin", 62, "40", NULL};

    fixture_save(project, theme.path, edited(project, &theme));
    fixture_save(project, common.path, edited(project, &common));

    struct cfs_span wanted = fixture_patched(property_stream(stock), 0x283 + 4, BYTES(0x5E));
    assert_same_bytes(property_stream(test_read(KART)), fixture_patched(wanted, 62, BYTES(0x40)));
    assert_only_changed(stock, test_read(KART), cfs_extent_between(0x7FDBA, STOCK_SIZE));
}

TEST(properties_that_outgrow_their_stream_are_refused_with_the_reason)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    const char *path = "themes/1-mario-circuit/properties.bin";
    struct cfs_span noise = kart_noisy(fixture_content(project, path), 0, 192, 16);
    uint8_t varied[192];
    for (size_t i = 0; i < sizeof varied; i++) {
        varied[i] = (uint8_t)(0x40 + 2 * noise.data[i]);
    }

    fixture_refuse(project, path, CFS_SPAN(varied), CFS_ERROR_NO_SPACE, "Epic Edit reads tile");
}

TEST(properties_are_read_only_when_an_unknown_hack_loads_them)
{
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(kart_image(SMK_US, 0), us->loader + 0x480, BYTES(0x22)));
    const struct edit edit = {"common/properties.bin", 0, "40", NULL};

    fixture_refuse(project, edit.path, edited(project, &edit), CFS_ERROR_READ_ONLY, "a hack");
}

TEST(shared_tiles_are_read_only_when_an_unknown_hack_loads_them)
{
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(kart_image(SMK_US, 0), us->loader + 0x28, BYTES(0x22)));
    const struct edit edit = {"common/tileset.bin", 0, "70", NULL};

    fixture_refuse(project, edit.path, edited(project, &edit), CFS_ERROR_READ_ONLY, "a hack");
}

TEST(rows_that_the_game_cannot_store_do_not_join)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    const struct {
        const char *path;
        uint32_t values[8];
        const char *reason;
    } cases[] = {
        {CIRCUIT "ai.bin", {2, 1, 1, 3, 4}, "same width and height"},
        {CIRCUIT "overlay.bin", {0, 0, 128, 0}, "0x80 as its x"},
        {CIRCUIT "objects.bin", {0}, "give all 32"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct cfs_asset *asset = fixture_asset(project, cases[i].path);
        g_autoptr(cfs_rows) rows = cfs_rows_new();
        g_autoptr(GError) error = NULL;
        cfs_rows_add(rows, cases[i].values, asset->kind->shape.records.field_count);
        ck_assert_ptr_null(cfs_rows_join(asset, rows, &error));
        assert_error(error, CFS_ERROR_INVALID, cases[i].reason);
    }
}
