/* ROMs as FEBuilder and buildfiles leave them. */
#include "games/fe/rom.h"

#define CHECK "cartfs check " ROM
#define VALLEY "map-changes/09.bin"
#define END "ff0000000000000000000000"
#define NULL_RECORD "020000010100000000000000" /* change 2: 1x1 at 0,0 */

enum {
    ENLARGED = 0x200000,
    THIRD_POINTER = 2 * 12 + 8,
    MOVED_CHAPTERS = 0x700000,
    ENTRY_SIZE = 148,
};

/* Moves the valley's two changes and adds this record, as FEBuilder enlarges a list. */
static cfs_project *open_enlarged(const char *record)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    memcpy(rom->data + ENLARGED, rom->data + fe8u_target(rom, FE_VALLEY_CHANGES), 2 * 12);
    memcpy(rom->data + ENLARGED + 2 * 12, test_hex(record).data, 12);
    memcpy(rom->data + ENLARGED + 3 * 12, test_hex(END).data, 12);
    fe_point(rom->data + fe8u_slot(FE_VALLEY_CHANGES), ENLARGED);
    return open_rom(rom);
}

TEST(a_null_record_reads_without_cells_and_stays_null_through_an_edit)
{
    g_autoptr(cfs_project) project = open_enlarged(NULL_RECORD);
    assert_same_bytes(fixture_content(project, VALLEY),
                      test_hex("000506030300000030000000"
                               "011406010100000042000000" NULL_RECORD END
                               "000004000000040004000400000004000400"
                               "0400"));
    assert_contains(sh(CHECK), "change 0x02 has a null pointer; give it cells");

    fixture_save(project, VALLEY, edited(project, VALLEY, 0x42, "0800"));
    ck_assert_uint_eq(cfs_span_le32(test_read(ROM), ENLARGED + THIRD_POINTER), 0);
}

TEST(a_null_record_can_be_given_cells_and_put_back)
{
    g_autoptr(cfs_project) project = open_enlarged(NULL_RECORD);
    struct cfs_span backup = kept_content(project, VALLEY);
    struct cfs_span filled =
        test_hex("000506030300000030000000"
                 "011406010100000042000000"
                 "020000010100000044000000" END "000004000000040004000400000004000400"
                 "0400"
                 "0c00");

    ck_assert_str_eq(fixture_save(project, VALLEY, filled), "");
    struct cfs_span rom = test_read(ROM);
    ck_assert_uint_eq(cfs_span_le16(rom, fe_follow(rom, ENLARGED + THIRD_POINTER)), 0x0C);

    assert_contains(fixture_save(project, VALLEY, backup), "null pointer");
    ck_assert_uint_eq(cfs_span_le32(test_read(ROM), ENLARGED + THIRD_POINTER), 0);
}

TEST(a_null_record_over_a_real_one_is_named_for_hiding_it)
{
    cfs_project_free(open_enlarged("020506030300000000000000"));
    assert_contains(sh(CHECK), "finds it instead of change 0x00");
}

/* Saves a view back with a blank line added, so that it is parsed and not just found unchanged. */
static void save_view_back(const char *path)
{
    g_autofree char *text = g_strconcat(sh("cartfs cat " ROM " %s", path), "\n", NULL);
    test_write("view", (struct cfs_span){(const uint8_t *)text, strlen(text)});
    sh("cartfs put " ROM " %s view", path);
}

TEST(a_null_record_survives_its_text_and_its_tiled_map)
{
    cfs_project_free(open_enlarged(NULL_RECORD));
    struct cfs_span before = test_read(ROM);

    save_view_back("views/text/map-changes/09.txt");
    save_view_back("views/tiled/chapters/01/map.tmx");

    assert_same_bytes(test_read(ROM), before);
}

TEST(only_a_record_that_is_null_may_have_a_row_without_cells)
{
    g_autoptr(cfs_project) project = open_enlarged(NULL_RECORD);
    g_autoptr(cfs_rows) rows = cfs_rows_new();
    cfs_rows_add(rows, (const uint32_t[]){1, 0, 0, 1, 1}, 5);

    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(cfs_rows_join(fixture_asset(project, VALLEY), rows, &error));
    assert_error(error, CFS_ERROR_INVALID, "is 1x1 but has 0 cells");
}

static GByteArray *new_short_split(void)
{
    return fe_sample((struct fe_options){.tables = FE_TABLES_SHORT_SPLIT});
}

static uint32_t slot_of(const GByteArray *rom, enum fe_location location, uint32_t slot)
{
    return fe_slot_at(cfs_span_of_array(rom), FE8U, location, slot);
}

TEST(the_word_after_the_last_list_of_255_slots_is_no_slot)
{
    g_autoptr(GByteArray) rom = new_short_split();
    const uint8_t *pointer = rom->data + slot_of(rom, FE_LOCATION_CHANGES, FE_VALLEY_CHANGES);
    memcpy(rom->data + slot_of(rom, FE_LOCATION_CHANGES, 0xFE), pointer, 4);
    memcpy(rom->data + slot_of(rom, FE_LOCATION_CHANGES, 0xFF), pointer, 4);
    g_autoptr(cfs_project) project = open_rom(rom);

    ck_assert(is_listed(project, "map-changes/fe.bin"));
    ck_assert(!is_listed(project, "map-changes/ff.bin"));
    ck_assert_ptr_null(strstr(sh(CHECK), "warning:"));
}

TEST(index_ff_does_not_make_the_next_lists_slot_0_writable)
{
    g_autoptr(GByteArray) rom = new_short_split();
    rom->data[fe8u_entry(5) + 8] = 0xFF;
    g_autoptr(cfs_project) project = open_rom(rom);

    ck_assert(!is_listed(project, "pointers/maps/ff.bin"));
    assert_contains(sh(CHECK), "is 0xff, past the 255 slots of its list");
}

TEST(a_chapter_table_may_follow_a_list_of_255_slots_at_once)
{
    g_autoptr(GByteArray) rom = new_short_split();
    uint32_t table = slot_of(rom, FE_LOCATION_CHANGES, 0xFF);
    memcpy(rom->data + table, rom->data + fe8u_entry(0), 79 * ENTRY_SIZE);
    fe_point(rom->data + 0x3462C, table);
    g_autoptr(cfs_project) project = open_rom(rom);

    ck_assert_str_eq(link_of(project, "chapters/4e/map.bin"), "maps/eb.bin");
    assert_contains(sh(CHECK), "the pointer at 0xb5f98 is 0x088b0890");
}

TEST(rows_past_the_end_of_a_short_moved_table_are_read_only_and_name_nothing)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.tables = FE_TABLES_MOVED});
    uint8_t *table = rom->data + MOVED_CHAPTERS;
    memset(table + 10 * ENTRY_SIZE, 0, ENTRY_SIZE);
    memset(table + 11 * ENTRY_SIZE, FE_FORD_CHANGES, 70 * ENTRY_SIZE);
    g_autoptr(cfs_project) project = open_rom(rom);

    fixture_save(project, "chapters/0a/entry.bin", kept_content(project, "chapters/01/entry.bin"));
    fixture_refuse(project, "chapters/0b/entry.bin", kept_content(project, "chapters/01/entry.bin"),
                   CFS_ERROR_READ_ONLY, "seems to end before this row");
    ck_assert_str_eq(link_of(project, "chapters/0b/map-changes.bin"), "");
    assert_contains(sh(CHECK), "chapters/0b/entry.bin: read-only, like the entries after it");
}

TEST(check_names_a_chapter_behind_a_blank_row_and_the_slot_that_only_it_names)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.tables = FE_TABLES_MOVED});
    memset(rom->data + MOVED_CHAPTERS + 79 * ENTRY_SIZE, 0, ENTRY_SIZE);
    cfs_project_free(open_rom(rom));

    const char *report = sh(CHECK);
    assert_contains(report, "row 50 of the chapter table looks like a chapter");
    assert_contains(report, "not served until a chapter names them: fe\n");
}

TEST(check_names_a_slot_of_no_known_kind_and_an_index_past_the_stock_list)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    memset(rom->data + ENLARGED, 0x99, 0x400);
    fe_point(rom->data + fe8u_slot(0x40), ENLARGED);
    rom->data[fe8u_entry(5) + 4] = 0xEC;
    cfs_project_free(open_rom(rom));

    const char *report = sh(CHECK);
    assert_contains(report, "not served until a chapter names them: 40\n");
    assert_contains(report, "is 0xec, past the 236 slots of its list");
}

TEST(fe6_entries_of_an_unknown_length_make_the_rom_read_only)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.release = FE6});
    rom->data[0x2BB12] = 80;
    g_autoptr(cfs_project) project = open_rom(rom);

    fixture_refuse(project, "maps/04.bin", made_map(15, 10, 0, 1), CFS_ERROR_READ_ONLY,
                   "80 bytes long");
    assert_contains(sh(CHECK), "read-only: the code at 0x2bb12");
}
