#include "games/ted5/sets.h"

static const struct {
    const char *data, *files, *packing;
} new_sets[] = {
    {"GAMEMAPS.WL6", "GAMEMAPS.WL6 MAPHEAD.WL6", "carmack"},
    {"maptemp.wl1", "maphead.wl1 maptemp.wl1", "rlew"},
    {"GAMEMAPS.SOD", "GAMEMAPS.SOD MAPHEAD.SOD", "carmack"},
    {"MAPTEMP.BS6", "MAPHEAD.BS6 MAPTEMP.BS6", "rlew"},
    {"GAMEMAPS.N3D", "GAMEMAPS.N3D MAPHEAD.N3D", "carmack"},
    {"MAPTEMP.CO7", "MAPTEMP.CO7", "rlew"},
    {"MAPTEMP.BC", "MAPHEAD.BC MAPTEMP.BC", "rlew"},
    {"GAMEMAPS.C3D", "GAMEMAPS.C3D MAPHEAD.C3D", "carmack"},
    {"KDREAMS.MAP", "KDREAMS.MAP MAPDICT.KDR MAPHEAD.KDR", "huffman"},
    {"GAMEMAPS.CK4", "GAMEMAPS.CK4 MAPHEAD.CK4 PATCH.PAT", "carmack"},
    {"MAPTEMP.CK5", "MAPHEAD.CK5 MAPTEMP.CK5", "rlew"},
    {"mymod.ck6", "maphead.ck6 mymod.ck6 patch.pat", "carmack"},
    {"MAPTEMP.BM1", "MAPHEAD.BM1 MAPTEMP.BM1", "rlew"},
};

TEST_WITH(a_new_set_has_no_maps_and_takes_one, .repeat = G_N_ELEMENTS(new_sets), .one_in = 3)
{
    sh("mkdir set && cartfs new set/%s", new_sets[_i].data);
    ck_assert_str_eq(sh("echo -n $(LC_ALL=C ls set)"), new_sets[_i].files);
    ck_assert_str_eq(sh("cartfs check set"), "0 errors, 0 warnings\n");
    ck_assert_ptr_null(strstr(sh("cartfs ls set"), "name.txt"));

    sh("cartfs add set maps/00");

    ck_assert_str_eq(sh("cartfs cat set maps/00/name.txt"), "New map\n");
    assert_contains(sh("cartfs info set | grep packing"), new_sets[_i].packing);
}

static int count_cells(struct cfs_span plane, uint16_t value)
{
    int count = 0;
    for (size_t at = 0; at < plane.size; at += 2) {
        count += cfs_span_le16(plane, at) == value;
    }
    return count;
}

TEST(a_blank_wolfenstein_map_is_a_closed_room_with_one_start_and_a_switch)
{
    sh("cartfs new GAMEMAPS.WL6 && cartfs add . maps/00");
    g_autoptr(cfs_project) project = fixture_open(".");
    enum {
        WALL = 1,
        SWITCH = 21,
        FLOOR = 108,
        NO_OBJECT = 0,
        START = 20
    };

    struct cfs_span walls = fixture_content(project, "maps/00/plane0.bin");
    ck_assert_uint_eq(walls.size, 2 * 64 * 64);
    ck_assert_int_eq(count_cells(walls, FLOOR), 144);
    ck_assert_int_eq(count_cells(walls, SWITCH), 1);
    ck_assert_int_eq(count_cells(walls, WALL), 64 * 64 - 144 - 1);

    struct cfs_span objects = fixture_content(project, "maps/00/plane1.bin");
    ck_assert_uint_eq(objects.size, 2 * 64 * 64);
    ck_assert_int_eq(count_cells(objects, START), 1);
    ck_assert_int_eq(count_cells(objects, NO_OBJECT), 64 * 64 - 1);
}

TEST(a_new_dictionary_packs_every_byte)
{
    sh("cartfs new GAMEMAPS.KDR && cartfs add . maps/00 && echo 16x8 | cartfs put . "
       "maps/00/size.txt");
    uint8_t cells[256];
    for (size_t i = 0; i < sizeof cells; i++) {
        cells[i] = (uint8_t)i;
    }
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, "maps/00/plane0.bin", CFS_SPAN(cells));
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, "maps/00/plane0.bin"), CFS_SPAN(cells));
}

TEST(a_new_keen_mod_beside_the_stock_maps_takes_nothing_from_them)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS.CK4", "head");
    struct cfs_span stock = test_read("GAMEMAPS.CK4");

    sh("cartfs new MINE.CK4");

    ck_assert_str_eq(sh("head -3 PATCH.PAT"),
                     "%ext ck4\r\n%gamemaps MINE.CK4\r\n%maphead MAPHEAD.CK4\r\n");
    ck_assert_str_eq(sh("cartfs cat GAMEMAPS.CK4 maps/01/name.txt"), "Guard Post\n");
    sh("cartfs add . maps/01");
    ck_assert_str_eq(sh("cartfs cat MINE.CK4 maps/01/name.txt"), "New map\n");
    ck_assert_str_eq(sh("cartfs cat GAMEMAPS.CK4 maps/01/name.txt"), "Guard Post\n");
    assert_same_bytes(test_read("GAMEMAPS.CK4"), stock);
}

static const struct {
    const char *prepare, *data, *reason;
} refusals[] = {
    {"true", "GAMEMAPS.XYZ", "the extension chooses the game; use one of WL1 "},
    {"true", "GAMEMAPS", "the extension chooses the game"},
    {"true", "GAMEMAPS.BS6", "name it MAPTEMP.BS6"},
    {"true", "MAPHEAD.WL6", "name it GAMEMAPS.WL6"},
    {"true", "MINE.WL6", "name it GAMEMAPS.WL6"},
    {"true", "'my mod.CK4'", "a CKPatch script cannot load a file of that name"},
    {"true", "nowhere/GAMEMAPS.WL6", "nowhere: no such folder"},
    {"echo mine > gamemaps.wl6", "GAMEMAPS.WL6", "gamemaps.wl6: it is in the way"},
    {"echo mine > MAPHEAD.WL6", "GAMEMAPS.WL6", "MAPHEAD.WL6: it is in the way"},
    {"echo mine > MAPTEMP.WL6", "GAMEMAPS.WL6", "MAPTEMP.WL6: it is in the way"},
    {"ln -s nowhere MAPHEAD.WL6", "GAMEMAPS.WL6", "MAPHEAD.WL6: it is in the way"},
};

TEST_WITH(a_refusal_names_its_cause_and_writes_nothing, .repeat = G_N_ELEMENTS(refusals))
{
    const char *before = sh("%s && ls -lA", refusals[_i].prepare);
    assert_contains(sh_fails(1, "cartfs new %s", refusals[_i].data), refusals[_i].reason);
    ck_assert_str_eq(sh("ls -lA"), before);
}
