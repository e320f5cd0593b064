#include "games/fe/rom.h"

#define VALLEY "map-changes/09.bin"
#define CASTLE "map-changes/0c.bin"
#define END "ff0000000000000000000000"

/* Follows the ROM's pointers as the game does, and compares each record with the file's. */
static void assert_stored(uint32_t slot, struct cfs_span file)
{
    struct cfs_span rom = test_read(ROM);
    uint32_t list = fe_follow(rom, fe8u_slot(slot));
    uint32_t at = 0;
    ck_assert_uint_eq(list % 4, 0);
    for (; file.data[at] != 0xFF; at += 12) {
        size_t size = 2u * file.data[at + 3] * file.data[at + 4];
        assert_same_bytes(cfs_span_slice(rom, list + at, 5), cfs_span_slice(file, at, 5));
        assert_same_bytes(cfs_span_slice(rom, fe_follow(rom, list + at + 8), size),
                          cfs_span_slice(file, cfs_span_le32(file, at + 8), size));
    }
    ck_assert_uint_eq(cfs_span_u8(rom, list + at), 0xFF);
}

TEST(a_list_reads_as_records_then_the_end_mark_then_cells)
{
    g_autoptr(cfs_project) project = open_fe8u();
    assert_same_bytes(fixture_content(project, "map-changes/06.bin"), test_hex(END));
    assert_same_bytes(fixture_content(project, VALLEY),
                      test_hex("000506030300000024000000"
                               "011406010100000036000000" END "000004000000040004000400000004000400"
                               "0400"));
}

TEST(changing_one_cell_changes_one_cell_of_the_rom)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    g_autoptr(cfs_project) project = open_rom(rom);
    fixture_save(project, VALLEY, edited(project, VALLEY, 0x36, "fc0f"));
    uint32_t cells = fe_follow(cfs_span_of_array(rom), fe8u_target(rom, FE_VALLEY_CHANGES) + 20);
    memcpy(rom->data + cells, "\xfc\x0f", 2);
    assert_same_bytes(test_read(ROM), cfs_span_of_array(rom));
}

TEST(a_longer_list_appends_only_its_records_and_its_new_cells)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span before = test_read(ROM);
    struct cfs_span file =
        test_hex("000506030300000030000000"
                 "011406010100000042000000"
                 "020000020100000044000000" END "000004000000040004000400000004000400"
                 "0400"
                 "08000c00");
    ck_assert_str_eq(fixture_save(project, VALLEY, file), "");

    assert_stored(FE_VALLEY_CHANGES, file);
    struct cfs_span after = test_read(ROM);
    ck_assert_uint_eq(after.size, before.size + 4 + 4 * 12);
    assert_only_changed(before, after, (struct cfs_extent){fe8u_slot(FE_VALLEY_CHANGES), 4});
}

TEST(a_list_that_is_emptied_and_refilled_takes_no_new_space)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span file = kept_content(project, CASTLE);
    assert_contains(fixture_save(project, CASTLE, test_hex(END)), "change 0x04 is gone");
    fixture_save(project, CASTLE, file);
    assert_stored(FE_CASTLE_CHANGES, file);
    ck_assert_uint_eq(test_read(ROM).size, 16 << 20);
}

TEST(editing_cells_that_records_share_leaves_the_other_records_alone)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    uint8_t *castle = rom->data + fe8u_target(rom, FE_CASTLE_CHANGES);
    memcpy(castle + 2 * 12 + 8, castle + 12 + 8, 4);
    memcpy(rom->data + fe8u_target(rom, FE_VALLEY_CHANGES) + 12 + 8, castle + 8, 4);
    g_autoptr(cfs_project) project = open_rom(rom);
    struct cfs_span valley = kept_content(project, VALLEY);

    struct cfs_span file = edited(project, CASTLE, 6 * 12, "10001400");
    fixture_save(project, CASTLE, file);
    assert_stored(FE_CASTLE_CHANGES, file);
    assert_stored(FE_VALLEY_CHANGES, valley);
}

TEST(editing_a_shared_list_leaves_its_twin_alone)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span castle = kept_content(project, CASTLE);
    fixture_save(project, "pointers/map-changes/09.bin", kept_content(project, "pointers/" CASTLE));
    struct cfs_span file = edited(project, VALLEY, 6 * 12, "1000");
    fixture_save(project, VALLEY, file);
    assert_stored(FE_VALLEY_CHANGES, file);
    assert_stored(FE_CASTLE_CHANGES, castle);
}

TEST(spare_bytes_and_what_follows_a_short_end_mark_are_kept)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    uint32_t list = fe8u_target(rom, FE_VALLEY_CHANGES);
    rom->data[list + 6] = 0x77;
    rom->data[list + 2 * 12 + 4] = 0x55;
    g_autoptr(cfs_project) project = open_rom(rom);
    fixture_save(project, VALLEY, edited(project, VALLEY, 1, "04"));

    struct cfs_span after = test_read(ROM);
    ck_assert_uint_eq(after.data[fe_follow(after, fe8u_slot(FE_VALLEY_CHANGES)) + 6], 0x77);
    ck_assert_uint_eq(after.data[list + 2 * 12 + 4], 0x55);
}

TEST(cells_in_another_order_read_back_in_the_order_of_their_records)
{
    g_autoptr(cfs_project) project = open_fe8u();
    fixture_save(project, VALLEY,
                 test_hex("000000010100000026000000"
                          "010000010100000024000000"
                          "800000000000000000000000"
                          "04000800"));
    assert_same_bytes(fixture_content(project, VALLEY),
                      test_hex("000000010100000024000000"
                               "010000010100000026000000" END "08000400"));
}

TEST(a_list_that_the_game_cannot_use_is_refused)
{
    g_autoptr(cfs_project) project = open_fe8u();
    static const struct {
        size_t at;
        const char *digits, *reason;
    } cases[] = {
        {0x26, "0600", "cell 1 of change 0x00 (offset 0x26) is 0x0006"},
        {0x14, "00001608", "(offset 0x14) is 0x8160000"},
        {0x14, "02", "(offset 0x14) is 0x2"},
        {0x0F, "02", "has not ended"},
        {0x0D, "16", "(1x1 at 22,6) reaches outside the 22x14 of maps/08.bin"},
        {0x12, "01", "spare bytes (offset 0x11)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fixture_refuse(project, VALLEY, edited(project, VALLEY, cases[i].at, cases[i].digits),
                       CFS_ERROR_INVALID, cases[i].reason);
    }
    fixture_refuse(project, VALLEY, cfs_span_slice(kept_content(project, VALLEY), 0, 24),
                   CFS_ERROR_INVALID, "end mark");
    assert_contains(fixture_save(project, VALLEY, edited(project, VALLEY, 0x0C, "0015")),
                    "id 0x00 is used again");
}

TEST(a_list_keeps_the_oddities_that_it_came_with)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    uint32_t list = fe8u_target(rom, FE_VALLEY_CHANGES);
    rom->data[list + 12 + 1] = 30;
    rom->data[fe_follow(cfs_span_of_array(rom), list + 8)] = 1;
    g_autoptr(cfs_project) project = open_rom(rom);

    const char *warnings = fixture_save(project, VALLEY, edited(project, VALLEY, 0x26, "0800"));
    assert_contains(warnings, "(1x1 at 30,6) reaches outside");
    assert_contains(warnings, "is 0x0001");
}

TEST(a_row_is_a_rectangle_followed_by_its_cells)
{
    g_autoptr(cfs_project) project = open_fe8u();
    const struct cfs_asset *asset = fixture_asset(project, VALLEY);
    g_autoptr(cfs_rows) rows = cfs_rows_split(asset, cfs_asset_content(asset));
    const uint32_t second[] = {1, 20, 6, 1, 1, 4};
    ck_assert_uint_eq(cfs_rows_at(rows, 1)->len, G_N_ELEMENTS(second));
    ck_assert_mem_eq(cfs_rows_at(rows, 1)->data, second, sizeof second);
    assert_same_bytes(test_keep(cfs_rows_join(asset, rows, NULL)), cfs_asset_content(asset));

    g_autoptr(GError) error = NULL;
    GArray *added = cfs_rows_add(rows, (const uint32_t[]){2, 0, 0, 2, 1, 4}, 6);
    ck_assert_ptr_null(cfs_rows_join(asset, rows, &error));
    assert_error(error, CFS_ERROR_INVALID, "is 2x1 but has 1 cells");
    g_clear_error(&error);
    g_array_index(added, uint32_t, 0) = 0x80;
    ck_assert_ptr_null(cfs_rows_join(asset, rows, &error));
    assert_error(error, CFS_ERROR_INVALID, "would end the list");
}

/* Few ids, sizes and cells, so that records are often kept, resized, repeated and dropped. */
static struct cfs_span random_list(const struct cfs_asset *asset, GRand *random)
{
    g_autoptr(cfs_rows) rows = cfs_rows_new();
    for (uint32_t count = g_rand_int(random) % 7; count > 0; count--) {
        uint32_t width = g_rand_int(random) % 4;
        GArray *row =
            cfs_rows_add(rows, (const uint32_t[]){g_rand_int(random) % 5, 1, 1, width, 1}, 5);
        for (uint32_t i = 0; i < width; i++) {
            uint32_t cell = g_rand_int(random) % 2 * 4;
            g_array_append_val(row, cell);
        }
    }
    return test_keep(cfs_rows_join(asset, rows, NULL));
}

TEST(lists_that_keep_changing_reuse_their_space)
{
    /* FE6 is half the size, which halves the time of each save. */
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.release = FE6});
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 40; round++) {
        const char *path = round % 2 ? VALLEY : CASTLE;
        struct cfs_span file = random_list(fixture_asset(project, path), random);
        fixture_save(project, path, file);
        assert_same_bytes(fixture_content(project, path), file);
    }
    /* At worst both lists lie behind a hole that is just too small for one of them. */
    size_t largest_list = 7 * 12 + 6 * 6;
    ck_assert_uint_lt(test_read(ROM).size, (8 << 20) + 3 * largest_list);
}
