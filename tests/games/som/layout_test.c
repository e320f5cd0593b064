/* Where the scan finds things: in the retail game's broken runs, and wherever a hack has put them.
 */
#include "cartfs/games/som/som.h"

#include "support/som_model.h"

#define CHECK "cartfs check " SOM_IMAGE

enum {
    BANK = 0x80000,
    TRIGGER_TABLE = 0x84000,
    PLACEMENT_TABLE = 0x85000,
    HEADER_TABLE = 0x87000,
};

static uint32_t start_of(const GByteArray *rom, uint32_t table, uint32_t map)
{
    return BANK + cfs_span_le16(cfs_span_of_array(rom), table + 2 * map);
}

static void set_start(GByteArray *rom, uint32_t table, uint32_t map, uint32_t offset)
{
    sample_som_put(rom->data, table + 2 * map, 2, offset - BANK);
}

static bool is_served(const cfs_project *project, const char *path)
{
    return cfs_catalog_find(cfs_project_snapshot(project)->catalog, path) != NULL;
}

/* The file with the lowest bit of its third byte turned over. */
static struct cfs_span changed(const cfs_project *project, const char *path)
{
    struct cfs_span content = fixture_content(project, path);
    const uint8_t byte[] = {content.data[2] ^ 1};
    return fixture_patched(content, 2, CFS_SPAN(byte));
}

static void assert_read_only(cfs_project *project, const char *path, const char *reason)
{
    fixture_refuse(project, path, changed(project, path), CFS_ERROR_READ_ONLY, reason);
}

TEST(the_scan_knows_the_five_runs_and_what_follows_each)
{
    static const struct {
        enum cfs_som_list_type type;
        size_t index, of;
        uint32_t first_map, last_map, start, limit;
    } runs[] = {
        {CFS_SOM_TRIGGERS, 0, 2, 0, 298, 0x84400, 0x85000},
        {CFS_SOM_PLACEMENTS, 0, 2, 0, 243, 0x85400, 0x87000},
        {CFS_SOM_PLACEMENTS, 1, 2, 244, 510, 0x87408, 0x88A00},
        {CFS_SOM_TRIGGERS, 1, 2, 299, 510, 0x88A00, 0x89000},
        {CFS_SOM_HEADERS, 0, 1, 0, 510, 0x89000, 0x8E0B0},
    };
    g_autoptr(GByteArray) rom = sample_som_new();
    g_autoptr(cfs_project) project = som_open(rom);
    const struct cfs_som *som = cfs_project_snapshot(project)->catalog->detail;

    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        const struct cfs_som_list_table *table = &som->lists.tables[runs[i].type];
        const struct cfs_som_run *run = &table->runs[runs[i].index];
        ck_assert_uint_eq(table->run_count, runs[i].of);
        ck_assert_uint_eq(run->first_map, runs[i].first_map);
        ck_assert_uint_eq(run->last_map, runs[i].last_map);
        ck_assert_uint_eq(run->extent.offset, runs[i].start);
        ck_assert_uint_eq(run->limit, runs[i].limit);
    }
    ck_assert_uint_eq(cfs_extent_end(som->lists.tables[CFS_SOM_PLACEMENTS].runs[0].extent),
                      start_of(rom, PLACEMENT_TABLE, 243));
    ck_assert_ptr_null(strstr(sh(CHECK), "maps/"));
}

TEST(the_lists_on_both_sides_of_each_break_can_be_saved)
{
    static const char *const paths[] = {"maps/241/placements.bin", "maps/244/placements.bin",
                                        "maps/495/placements.bin", "maps/298/triggers.bin",
                                        "maps/299/triggers.bin",   "maps/495/header.bin"};
    g_autoptr(GByteArray) rom = sample_som_new();
    g_autoptr(cfs_project) project = som_open(rom);

    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        struct cfs_span content = changed(project, paths[i]);
        uint32_t offset = fixture_asset(project, paths[i])->stored.offset;
        fixture_save(project, paths[i], content);
        assert_same_bytes(cfs_span_slice(test_read(SOM_IMAGE), offset, content.size), content);
    }
    ck_assert_uint_eq(fixture_content(project, "maps/298/triggers.bin").size, 4);
    ck_assert_uint_eq(fixture_content(project, "maps/257/triggers.bin").size, 0);
    ck_assert(!is_served(project, "maps/243/placements.bin"));
}

TEST(a_tree_whose_lists_were_extracted_across_the_breaks_still_imports)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    uint32_t placements = start_of(rom, PLACEMENT_TABLE, 243);
    memcpy(rom->data + placements, "\x00\xF0\x11\x00\x00", 5); /* seems to list the alias 17 */
    g_autoptr(cfs_project) project = som_open(rom);
    uint32_t triggers = start_of(rom, TRIGGER_TABLE, 298);
    sh("mkdir -p tree/maps/017 tree/maps/243 tree/maps/298 tree/pieces");
    sh("cartfs cat " SOM_IMAGE " views/text/pieces/0018.txt > tree/pieces/0017.txt");
    test_write("tree/maps/017/triggers.bin", test_hex("3409"));
    test_write("tree/maps/243/placements.bin",
               (struct cfs_span){rom->data + placements, 0x87408 - placements});
    test_write("tree/maps/298/triggers.bin",
               (struct cfs_span){rom->data + triggers, 0x88A00 - triggers});

    const char *said = sh("cartfs import " SOM_IMAGE " tree 2>&1");
    assert_contains(said, "maps/243/placements.bin: skipped");
    assert_contains(said, "maps/298/triggers.bin: skipped");
    assert_contains(said, "pieces/0017.txt: skipped");
    assert_contains(said, "saved maps/017/triggers.bin");

    test_write("tree/maps/298/triggers.bin", changed(project, "maps/298/triggers.bin"));
    assert_contains(sh("cartfs import " SOM_IMAGE " tree 2>&1"), "saved maps/298/triggers.bin");
}

TEST(triggers_before_a_break_end_at_the_next_table_on_a_whole_word)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    set_start(rom, TRIGGER_TABLE, 298, PLACEMENT_TABLE - 7);
    memset(rom->data + PLACEMENT_TABLE - 7, 0x08, 7);
    g_autoptr(cfs_project) project = som_open(rom);

    ck_assert_uint_eq(fixture_content(project, "maps/298/triggers.bin").size, 6);
}

TEST(triggers_before_a_break_that_no_filler_ends_are_the_68_that_a_map_can_use)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    rom->data[PLACEMENT_TABLE - 1] = 0;
    g_autoptr(cfs_project) project = som_open(rom);

    ck_assert_uint_eq(fixture_content(project, "maps/298/triggers.bin").size, 2 * 68);
}

TEST(one_trigger_list_that_a_hack_moved_leaves_its_neighbours_writable)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    uint32_t old = start_of(rom, TRIGGER_TABLE, 19);
    set_start(rom, TRIGGER_TABLE, 19, 0x84F00);
    memcpy(rom->data + 0x84F00, rom->data + old, 6);
    g_autoptr(cfs_project) project = som_open(rom);

    ck_assert_uint_eq(cfs_extent_end(fixture_asset(project, "maps/018/triggers.bin")->stored),
                      old + 6);
    ck_assert_uint_eq(fixture_asset(project, "maps/019/triggers.bin")->stored.offset, 0x84F00);
    fixture_save(project, "maps/019/triggers.bin", changed(project, "maps/019/triggers.bin"));
    fixture_save(project, "maps/022/triggers.bin", changed(project, "maps/022/triggers.bin"));
}

TEST(check_names_data_in_a_break_and_a_header_of_unknown_length)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    rom->data[start_of(rom, PLACEMENT_TABLE, 243)] = 0xFE;
    set_start(rom, HEADER_TABLE, 511, 0x89000);
    cfs_project_free(som_open(rom));

    const char *report = sh(CHECK);
    assert_contains(report, "maps/243/placements.bin: not served: map 243 has no header");
    assert_contains(report, "maps/510/header.bin: not served: it starts at");
}

TEST(placements_that_the_game_reads_on_through_a_table_are_read_only)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    uint32_t start = HEADER_TABLE - 6;
    memcpy(rom->data + start, "\xFE\x00\x0F\x0E\x00\x00", 6);
    set_start(rom, PLACEMENT_TABLE, 241, start);
    set_start(rom, PLACEMENT_TABLE, 242, 0x87408);
    set_start(rom, PLACEMENT_TABLE, 243, 0x87408);
    g_autoptr(cfs_project) project = som_open(rom);

    ck_assert_uint_eq(fixture_content(project, "maps/241/placements.bin").size, 6);
    assert_read_only(project, "maps/241/placements.bin", "through the table or code at 0x87000");
    assert_contains(sh(CHECK), "maps/241/placements.bin: read-only");
}

TEST(lists_that_share_bytes_are_read_only)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    set_start(rom, PLACEMENT_TABLE, 495, start_of(rom, PLACEMENT_TABLE, 410));
    g_autoptr(cfs_project) project = som_open(rom);

    assert_read_only(project, "maps/410/placements.bin", "another list's too");
    assert_read_only(project, "maps/495/placements.bin", "another list's too");
    assert_contains(sh(CHECK), "overlaps maps/4");
}

/* The ManaMagic editor moves the headers and their table to bank e8. */
TEST(headers_are_saved_where_the_code_reads_them)
{
    const char *path = "maps/131/header.bin";
    g_autoptr(GByteArray) rom = sample_som_new();
    cfs_append_fill(rom, 0, 0x100000);
    memcpy(rom->data + 0x280000, rom->data + HEADER_TABLE, 0x400);
    memcpy(rom->data + 0x289000, rom->data + 0x89000, 0x5000);
    sample_som_put(rom->data, 0xC465, 3, 0xE80000);
    sample_som_put(rom->data, 0xC488, 3, 0xE80000);
    sample_som_put(rom->data, 0xC48E, 3, 0xE80002);
    rom->data[0xC46D] = rom->data[0xC495] = 0xE8;
    g_autoptr(cfs_project) project = som_open(rom);
    struct cfs_span header = changed(project, path);
    fixture_save(project, path, header);

    uint32_t stock = start_of(rom, HEADER_TABLE, 131);
    struct cfs_span after = test_read(SOM_IMAGE);
    assert_same_bytes(cfs_span_slice(after, stock + 0x200000, header.size), header);
    ck_assert_uint_eq(after.data[stock + 2], rom->data[stock + 2]);
}

static const struct {
    uint32_t at;
    uint8_t byte;
    const char *path, *reason;
} patches[] = {
    {0xC487, 0x22, "maps/131/header.bin", "the code at 0xc487 has a patch"},
    {0xC46D, 0xC9, "maps/131/header.bin", "and the code at 0xc46c at 0x90000"},
    {0xCBA5, 0x7F, "maps/131/placements.bin", "the code at 0xcba4 has a patch"},
    {0xB66A, 0xE8, "maps/131/triggers.bin", "the code at 0xb667 has a patch"},
    {0x1E7E9, 0x05, "doors.bin", "and the code at 0x1e7e8 at 0x83004"},
    {0x1F65A, 0xDC, "palettes/024.bin", "no longer reads palette sets"},
    {0x1F637, 0xE0, "palettes/024.bin", "no longer reads palette sets"},
};

TEST_WITH(patched_code_makes_only_its_own_files_read_only, .repeat = G_N_ELEMENTS(patches),
          .one_in = 3)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    rom->data[patches[_i].at] = patches[_i].byte;
    g_autoptr(cfs_project) project = som_open(rom);

    assert_read_only(project, patches[_i].path, patches[_i].reason);
    assert_contains(sh(CHECK), patches[_i].reason);
    ck_assert_ptr_null(fixture_asset(project, "pieces/0014.bin")->read_only);
}

TEST(an_image_with_no_code_for_its_maps_is_read_as_stock_with_a_warning)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    memset(rom->data + 0xB000, 0, 0xCC00 - 0xB000);
    memset(rom->data + 0x10000, 0, 0x20000);
    g_autoptr(cfs_project) project = som_open(rom);

    fixture_save(project, "maps/131/header.bin", changed(project, "maps/131/header.bin"));
    assert_contains(sh(CHECK), "the code that reads maps is all zeros");
}

TEST(the_table_of_tilesets_ends_at_a_tileset_right_behind_it)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    memcpy(rom->data + 0xB4000 + 3 * 33, rom->data + 0xB4000, 3 * 2);
    sample_som_put(rom->data, 0xB4000, 3, 0xCB4000 + 3 * 35);
    g_autoptr(cfs_project) project = som_open(rom);

    ck_assert(is_served(project, "tilesets/34.bin"));
    ck_assert(!is_served(project, "tilesets/35.bin"));
}

/* The last end mark, zeros, the pointer of a piece, and the end mark of a hack. */
static const uint16_t paddings[] = {0xFBA2, 0x0000, 0x0C00, 0xFC00};

TEST_WITH(whatever_pads_the_table_past_id_904_is_no_piece, .repeat = G_N_ELEMENTS(paddings),
          .one_in = 3)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    for (uint32_t id = 905; id < SOM_IDS; id++) {
        sample_som_put(rom->data, 0xD0004 + 2 * id, 2, id == 910 ? 0xF000 : paddings[_i]);
    }
    g_autoptr(cfs_project) project = som_open(rom);

    ck_assert(!is_served(project, som_path(909)) && !is_served(project, som_path(1023)));
    assert_same_bytes(fixture_content(project, som_path(910)),
                      fixture_content(project, som_path(896)));
    ck_assert((strstr(sh(CHECK), "most piece ids from 905 up") != NULL) == (_i > 0));
    sh("cartfs expand " SOM_IMAGE);
}

TEST(check_says_why_an_image_past_4_mib_is_read_only)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    cfs_append_fill(rom, 0, 0x400000);
    cfs_project_free(som_open(rom));

    assert_contains(sh(CHECK), "read-only: an image past 4 MiB");
}
