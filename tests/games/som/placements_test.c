/* Placement lists: their marks, their rows, and records that are never drawn. */
#include "support/som_model.h"

#define VILLAGE "maps/131/placements.bin" /* fe, piece 14, ff, piece 15 */
#define FIVE_MARKS "fefefefefe"
#define DISABLED "00f0000000"

static cfs_project *open_sample(void)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    return som_open(rom);
}

static cfs_project *open_with_village(const char *digits)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    struct cfs_span list = test_hex(digits);
    uint16_t word = cfs_span_le16(cfs_span_of_array(rom), 0x85000 + 2 * 131);
    memcpy(rom->data + 0x80000 + word, list.data, list.size);
    return som_open(rom);
}

TEST(marks_that_would_put_the_game_out_of_step_are_refused)
{
    g_autoptr(cfs_project) project = open_sample();

    fixture_refuse(project, VILLAGE, test_hex("fe000f0e0000ff" FIVE_MARKS), CFS_ERROR_INVALID,
                   "6 layer marks stand in a row at offset 6");
    fixture_refuse(project, VILLAGE, test_hex("feff000f0e0000000f0f0000"), CFS_ERROR_INVALID,
                   "the range f0");
    fixture_refuse(project, VILLAGE, test_hex("fe000f0e0000000f0f0000ff"), CFS_ERROR_INVALID,
                   "the layer mark at offset 11 ends the list");
}

TEST(a_disabled_record_may_name_any_piece_at_any_place)
{
    g_autoptr(cfs_project) project = open_sample();

    ck_assert_str_eq(fixture_save(project, VILLAGE, test_hex("fe000f0e0000ff" DISABLED)), "");
    ck_assert_str_eq(fixture_save(project, VILLAGE, test_hex("fe000f0e0000ff00f0f2fefd")), "");
    ck_assert_ptr_null(cfs_catalog_find(cfs_project_snapshot(project)->catalog, som_path(754)));
    assert_contains(sh("cartfs cat " SOM_IMAGE " views/text/maps/131/placements.txt"), "never");
}

TEST(a_disabled_record_limits_no_piece_until_it_is_enabled)
{
    g_autoptr(cfs_project) project = open_sample();
    fixture_save(project, VILLAGE, test_hex("fe000f0e0000ff00f00e5000"));

    fixture_save(project, "pieces/0014.bin", som_noise(89, 2));
    fixture_refuse(project, VILLAGE, test_hex("fe000f0e0000ff000f0e5000"), CFS_ERROR_INVALID,
                   "overhang");
}

TEST(a_list_with_five_marks_for_a_record_opens_is_named_by_check_and_can_be_repaired)
{
    const char *stored = "fe" FIVE_MARKS "ff000f0f0000";
    g_autoptr(cfs_project) project = open_with_village(stored);

    assert_same_bytes(fixture_content(project, VILLAGE), test_hex(stored));
    assert_contains(sh("cartfs check " SOM_IMAGE),
                    "warning: " VILLAGE ": 7 layer marks stand in a row at offset 0");
    assert_contains(fixture_save(project, VILLAGE, test_hex("fe" FIVE_MARKS "ff000f0e0000")),
                    "7 layer marks");

    ck_assert_str_eq(fixture_save(project, VILLAGE, test_hex("fe" DISABLED "ff000f0e0000")), "");
    ck_assert_ptr_null(strstr(sh("cartfs check " SOM_IMAGE), VILLAGE));
}

TEST(a_placement_list_splits_into_rows_and_joins_to_the_same_bytes)
{
    g_autoptr(cfs_project) project = open_sample();
    const struct cfs_asset *list = fixture_asset(project, VILLAGE);
    static const char *const spellings[] = {"ff0712030b0d",
                                            "000f010000fe000f010000",
                                            "feff000f010000ff000f020000fe",
                                            "fe00f0010000000f020000",
                                            "fefe",
                                            ""};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(cfs_rows) rows = cfs_rows_split(list, test_hex(spellings[i]));
        assert_same_bytes(test_keep(cfs_rows_join(list, rows, NULL)), test_hex(spellings[i]));
    }

    g_autoptr(cfs_rows) rows = cfs_rows_split(list, test_hex(spellings[0]));
    const uint32_t wanted[] = {2, 7, 0x12, 0x303, 5, 6};
    ck_assert_mem_eq(cfs_rows_at(rows, 0)->data, wanted, sizeof wanted);

    cfs_rows_add(rows, (uint32_t[]){1, 0, 0x0F, 1, 128, 0}, 6);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(cfs_rows_join(list, rows, &error));
    assert_error(error, CFS_ERROR_INVALID, "record 2");
}
