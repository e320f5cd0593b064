/* Maps that other editors export, put onto a plane. */
#include "games/ted5/sets.h"

#define NAME_ABC "41626300 7a7a0000 00000000 00000000 "
#define NO_NAME "ffffffff ffffffff ffffffff ffffffff "
/* Two cells by one, in three planes of which the last is empty. */
#define CELLS "0200 0100  01000200 13000000 00000000"
#define WDC_3_1 "574443332e31 "

static void assert_converted(const char *name)
{
    g_autoptr(cfs_project) project = fixture_open("MAPTEMP");
    assert_same_bytes(fixture_content(project, PLANE_0), test_hex("01000200"));
    assert_same_bytes(fixture_content(project, PLANE_1), test_hex("13000000"));
    ck_assert_str_eq(sh("cartfs cat MAPTEMP maps/01/name.txt"), name);
}

static const struct {
    const char *digits, *name;
} exports[] = {
    {WDC_3_1 "01000000 0300 1000" NAME_ABC CELLS, "Abc\n"},
    {WDC_3_1 "01000000 0300 0200 4869" CELLS, "Hi\n"},
    {WDC_3_1 "01000000 0300 1000" NO_NAME CELLS, "Guard Post\n"},
    {"574443332e30 01000000 0300" NAME_ABC CELLS, "Abc\n"},
    {"574443322e31 01000000" NAME_ABC CELLS, "Abc\n"},
};

TEST_WITH(a_wdc_file_replaces_a_whole_map_in_one_step, .repeat = G_N_ELEMENTS(exports))
{
    write_set((struct ted5_sample){.planes = 2}, "MAPTEMP", "MAPHEAD");
    struct cfs_span before = test_read("MAPTEMP");
    test_write("Level.MAP", test_hex(exports[_i].digits));
    sh("cartfs put MAPTEMP " PLANE_0 " Level.MAP");
    assert_converted(exports[_i].name);
    sh("cartfs undo MAPTEMP");
    assert_same_bytes(test_read("MAPTEMP"), before);
}

/* Its maps are MAP02, named Abc, and then MAP03. Their counts of maps are junk. */
static void write_wad(uint32_t maps)
{
    struct cfs_span lumps[] = {test_hex(WDC_3_1 "cdcdcdcd 0300 1000" NAME_ABC CELLS),
                               test_hex(WDC_3_1 "cdcdcdcd 0300 1000" NO_NAME CELLS)};
    struct cfs_span markers[] = {CFS_SPAN_TEXT("MAP02\0\0\0"), CFS_SPAN_TEXT("MAP03\0\0\0")};
    g_autoptr(GByteArray) wad = g_byte_array_new();
    g_autoptr(GByteArray) directory = g_byte_array_new();
    cfs_append(wad, CFS_SPAN_TEXT("PWAD\0\0\0\0\0\0\0\0"));
    for (uint32_t map = 0; map < maps; map++) {
        cfs_append_fill(directory, 0, 8);
        cfs_append(directory, markers[map]);
        cfs_append_int(directory, 4, CFS_LITTLE_ENDIAN, wad->len);
        cfs_append_int(directory, 4, CFS_LITTLE_ENDIAN, (uint32_t)lumps[map].size);
        cfs_append(directory, CFS_SPAN_TEXT("PLANES\0\0"));
        cfs_append(wad, lumps[map]);
    }
    cfs_put_int(wad->data + 4, 4, CFS_LITTLE_ENDIAN, 2 * maps);
    cfs_put_int(wad->data + 8, 4, CFS_LITTLE_ENDIAN, wad->len);
    cfs_append(wad, cfs_span_of_array(directory));
    test_write("level.wad", cfs_span_of_array(wad));
}

TEST(a_wad_gives_the_slots_own_map_or_else_its_only_one)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    write_wad(2);
    sh("cartfs put MAPTEMP " PLANE_0 " level.wad");
    assert_converted("Abc\n");
    assert_contains(sh_fails(1, "cartfs put MAPTEMP maps/04/plane0.bin level.wad"), "slot's MAP05");

    write_wad(1);
    sh("cartfs put MAPTEMP maps/04/plane0.bin level.wad");
    ck_assert_str_eq(sh("cartfs cat MAPTEMP maps/04/name.txt"), "Abc\n");
    assert_contains(sh_fails(1, "cartfs ls level.wad"), "an ECWolf WAD, which `cartfs put`");
}

TEST(a_raw_plane_that_is_named_like_an_export_is_still_a_plane)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    test_write("raw.map", sample_plane(false, 3, 0));
    sh("cartfs put MAPTEMP " PLANE_0 " raw.map");
    g_autoptr(cfs_project) project = fixture_open("MAPTEMP");
    assert_same_bytes(fixture_content(project, PLANE_0), sample_plane(false, 3, 0));
}

static const struct {
    const char *digits, *reason;
} bad_exports[] = {
    {WDC_3_1 "02000000 0300 1000" NAME_ABC CELLS NAME_ABC CELLS, "holds 2 maps"},
    {WDC_3_1 "01000000 0400 1000" NAME_ABC CELLS, "cut off"},
    {WDC_3_1 "01000000 0400 1000" NAME_ABC CELLS "00000100", "uses plane 3"},
    {WDC_3_1 "01000000 0000 1000" NAME_ABC CELLS, "no cells"},
    {"574443342e30 01000000", "no map in a format of WDC"},
    {"50574144 00000000 0c000000", "no PLANES lump"},
};

TEST_WITH(an_export_that_does_not_fit_changes_nothing, .repeat = G_N_ELEMENTS(bad_exports))
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    struct cfs_span before = test_read("MAPTEMP");
    test_write("level.map", test_hex(bad_exports[_i].digits));
    assert_contains(sh_fails(1, "cartfs put MAPTEMP " PLANE_0 " level.map"),
                    bad_exports[_i].reason);
    assert_same_bytes(test_read("MAPTEMP"), before);
}
