/* ROMs whose code or header differs from the stock game's. */
#include "support/kart.h"

static const struct smk_offsets *const us = &smk_offsets[SMK_US];

#define LAST_ZONES "tracks/19-donut-plains-1/zones.bin"
#define LAST_PROPERTIES "themes/7-rainbow-road/properties.bin"

/* An offset of 0 stands for the stock table. */
static const struct {
    unsigned edits;
    uint32_t zones, properties, ai;
} releases[] = {
    {SMK_EPIC_EDIT_2_0, 0, 0, 0x80000},         {SMK_EPIC_EDIT_2_1, 0, 0, 0x80062},
    {SMK_EPIC_EDIT_2_2, 0x80216, 0, 0x85EF4},   {SMK_EPIC_EDIT_2_4, 0x80216, 0x85F21, 0x86729},
    {SMK_EPIC_EDIT, 0x80219, 0x85F2A, 0x86732},
};

TEST_WITH(each_release_of_epic_edit_has_its_tables_read_and_written_where_it_put_them,
          .repeat = G_N_ELEMENTS(releases))
{
    struct cfs_span image = kart_image((enum smk_region)(_i % SMK_REGIONS), releases[_i].edits);
    g_autoptr(cfs_project) project = kart_open(image);
    uint32_t zones = releases[_i].zones ? releases[_i].zones + 190 : 0x4DB3D;
    const char *first_ai = "tracks/00-mario-circuit-3/ai.bin";
    /* The one warning is of the stock background that runs on into its neighbour. */
    assert_contains(sh("cartfs check " KART), "0 errors, 1 warning\n");
    if (releases[_i].properties) {
        ck_assert_uint_eq(fixture_asset(project, LAST_PROPERTIES)->stored.offset,
                          releases[_i].properties + 7 * 256);
    }

    fixture_save(project, LAST_ZONES, BYTES(1, 2, 3, 4, 0xFF, 5, 6, 7, 8, 0xFF));
    fixture_save(project, first_ai, kart_areas(1));

    assert_same_bytes(cfs_span_slice(test_read(KART), zones, 10),
                      fixture_content(project, LAST_ZONES));
    ck_assert_uint_eq(fixture_asset(project, first_ai)->stored.offset, releases[_i].ai);
    assert_only_changed(image, test_read(KART), {zones, 10}, {releases[_i].ai, 512},
                        {smk_offsets[_i % SMK_REGIONS].ai_pointers, 0x60});
}

/* One changed byte, and a file that the game may then no longer read. */
static const struct {
    unsigned edits;
    uint32_t offset;
    uint8_t value;
    const char *path, *reason;
} hacks[] = {
    {SMK_EPIC_EDIT_2_4, 0x801D5, 0xEA, LAST_ZONES, "changed the code"},
    {SMK_EPIC_EDIT_2_4, 0x4DABC, 0x22, LAST_ZONES, "changed the code"},
    {SMK_EPIC_EDIT_2_4, 0x85EFC, 0xEA, LAST_PROPERTIES, "changed the code"},
    {SMK_EPIC_EDIT_2_1, 0x8002F, 0xEA, "tracks/20-battle-course-3/start.bin", "changed the code"},
    {SMK_EPIC_EDIT, 0x80108, 0xEA, "themes/0-ghost-valley/objects.bin", "changed the code"},
    {0, 0x1E731, 0x22, "themes/2-donut-plains/palette.bin", "changed the code"},
    {0, 0x1E74E, 0x00, CIRCUIT "map.bin", "changed the code"},
    {0, 0x1EB21, 0x22, LAST_PROPERTIES, "changed the code"},
    {0, 0x1EC54, 0x22, "common/cup-order.bin", "changed the code"},
    {0, 0x1FBCD, 0x22, CIRCUIT "ai.bin", "changed the code"},
    {0, 0x1FBD2, 0x22, CIRCUIT "ai.bin", "changed the code"},
    {0, 0x1FC7E, 0x00, CIRCUIT "lap-line.bin", "changed the code"},
    {0, 0x4DC2C, 0xC6, CIRCUIT "objects.bin", "changed the code"},
    {0, 0x19448, 0x7E, CIRCUIT "overlay.bin", "changed the code"},
    {0, 0x4F384, 0x04, "common/overlay-patterns/00.bin", "sizes of the overlay patterns"},
    {0, 0x18A87, 0xAB, CIRCUIT "start.bin", "how the karts are placed"},
    {0, 0x18AA7, 0x4B, "tracks/23-battle-course-2/start.bin", "how the karts are placed"},
    {0, 0x18B7A, 0x04, CIRCUIT "zones.bin", "object type has been changed"},
    {0, 0x1C160, 0x18, "common/battle-order.bin", "changed that menu"},
};

TEST_WITH(a_file_whose_code_has_been_changed_is_read_only_and_check_says_why,
          .repeat = G_N_ELEMENTS(hacks), .one_in = 3)
{
    g_autoptr(cfs_project) project = kart_open(fixture_patched(
        kart_image(SMK_US, hacks[_i].edits), hacks[_i].offset, BYTES(hacks[_i].value)));
    struct cfs_span content = fixture_content(project, hacks[_i].path);
    g_autofree char *finding = g_strconcat(hacks[_i].path, ": read-only", NULL);

    fixture_refuse(project, hacks[_i].path, fixture_patched(content, 0, BYTES(content.data[0] ^ 2)),
                   CFS_ERROR_READ_ONLY, hacks[_i].reason);
    assert_contains(sh("cartfs check " KART), finding);
    fixture_save(project, CIRCUIT "theme.bin", BYTES(4));
}

/* The image with a copy of its table of maps at 0x5e000, and code that reads that one. */
static struct cfs_span with_maps_moved(enum smk_region region)
{
    const struct smk_offsets *at = &smk_offsets[region];
    struct cfs_span image = kart_image(region, 0);
    image = fixture_patched(image, 0x5E000, cfs_span_slice(image, at->maps, 3 * 24));
    return fixture_patched(image, at->operand,
                           BYTES(0x00, 0xE0, 0xC5, 0xA8, 0xBF, 0x02, 0xE0, 0xC5));
}

TEST_WITH(a_table_that_moves_alone_is_followed_and_its_neighbours_stay, .repeat = SMK_REGIONS)
{
    g_autoptr(cfs_project) project = kart_open(with_maps_moved((enum smk_region)_i));
    struct cfs_span map = kart_noisy(fixture_content(project, CIRCUIT "map.bin"), 0, 4000, 40);

    fixture_save(project, CIRCUIT "map.bin", map);

    assert_same_bytes(kart_unpack(test_read(KART), 0x5E000 + 3 * CIRCUIT_ID, 2), map);
    ck_assert_uint_eq(fixture_asset(project, "pointers/palettes/0.bin")->stored.offset,
                      smk_offsets[_i].maps + 0x60);
    ck_assert_int_eq(fixture_asset(project, "common/cup-order.bin")->read_only == NULL,
                     _i == SMK_US);
}

TEST(moved_overlays_are_written_where_the_code_reads_them)
{
    struct cfs_span image = kart_image(SMK_US, 0);
    image = fixture_patched(image, 0x5E000, cfs_span_slice(image, 0x5D000, 24 * 128));
    image = fixture_patched(image, 0x1943C, BYTES(0x00, 0xE0));
    g_autoptr(cfs_project) project = kart_open(image);
    struct cfs_span overlay = fixture_content(project, CIRCUIT "overlay.bin");

    fixture_save(project, CIRCUIT "overlay.bin", fixture_patched(overlay, 0, BYTES(3, 1, 1)));

    assert_only_changed(image, test_read(KART), {0x5E000 + 128 * CIRCUIT_ID, 3});
}

TEST(with_most_of_the_code_unknown_the_stock_places_are_used_with_a_warning)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    struct cfs_span image = kart_noisy(stock, 0x1E6D7, 0x18, 16);
    image = kart_noisy(kart_noisy(image, 0x1E6F8, 0x50, 16), 0x1EC54, 0x10, 16);
    image = kart_noisy(kart_noisy(image, 0x1FC77, 0x10, 16), 0x4F1D5, 0x30, 16);
    g_autoptr(cfs_project) project = kart_open(kart_noisy(image, 0x1E993, 8, 16));

    assert_contains(sh("cartfs check " KART), "was not recognised");
    assert_same_bytes(fixture_content(project, "themes/0-ghost-valley/palette.bin"),
                      kart_unpack(stock, us->maps + 0x60, 1));
}

TEST(a_file_whose_table_runs_off_the_image_is_read_only)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(
        fixture_patched(stock, 0x1E732, BYTES(0xF8, 0xFF, 0xC7, 0xA8, 0xBF, 0xFA, 0xFF, 0xC7)));

    fixture_refuse(project, "themes/7-rainbow-road/palette.bin",
                   kart_unpack(stock, us->maps + 0x60, 1), CFS_ERROR_READ_ONLY, "past the end");
}

TEST(a_pattern_pointer_that_leads_to_ram_is_damage)
{
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(kart_image(SMK_US, 0), us->patterns, BYTES(0x00, 0x10)));

    ck_assert_ptr_nonnull(fixture_asset(project, "common/overlay-patterns/00.bin")->damage);
}

static const struct {
    uint32_t offset;
    uint8_t value;
    const char *warning;
} header_changes[] = {
    {0xFFD5, 0x21, "map mode is 0x21"},      {0xFFD6, 0x02, "cartridge type is 0x02"},
    {0xFFD8, 0x03, "save RAM size is 0x03"}, {0xFFD9, SMK_EUROPE, "region is 0x02"},
    {0xFFD9, 0x09, "region is 0x09"},
};

TEST_WITH(a_changed_header_field_is_kept_and_warned_of, .repeat = G_N_ELEMENTS(header_changes))
{
    struct cfs_span image = fixture_patched(kart_image(SMK_US, 0), header_changes[_i].offset,
                                            BYTES(header_changes[_i].value));
    g_autoptr(cfs_project) project = kart_open(image);

    fixture_save(project, CIRCUIT "theme.bin", BYTES(4));

    assert_only_changed(image, test_read(KART), {us->maps + 0xD4 + CIRCUIT_ID, 1});
    assert_contains(sh("cartfs check " KART), header_changes[_i].warning);
}

TEST(a_rom_converted_to_another_memory_map_is_read_only)
{
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(kart_image(SMK_US, 0), 0xFFD5, BYTES(0x23)));

    fixture_refuse(project, CIRCUIT "theme.bin", BYTES(4), CFS_ERROR_READ_ONLY, "only in HiROM");
    assert_contains(sh("cartfs check " KART), "only in HiROM");
}

TEST_WITH(bytes_appended_to_the_file_survive_its_growth, .repeat = 2)
{
    size_t header = _i ? 512 : 0;
    struct cfs_span appended = cfs_span_slice(kart_areas(200), 0, _i ? 1300 : 512);
    g_autoptr(GByteArray) file = g_byte_array_new();
    cfs_append_fill(file, 0, header);
    cfs_append(file, kart_image(SMK_US, 0));
    cfs_append(file, appended);
    g_autoptr(cfs_project) project = kart_open(cfs_span_of_array(file));
    struct cfs_span map = kart_noisy(fixture_content(project, CIRCUIT "map.bin"), 0, 4000, 40);

    fixture_save(project, CIRCUIT "map.bin", map);

    struct cfs_span image = cfs_span_from(test_read(KART), header);
    assert_same_bytes(kart_unpack(image, us->maps + 3 * CIRCUIT_ID, 2), map);
    assert_same_bytes(cfs_span_slice(image, STOCK_SIZE, appended.size), appended);
}
