/* A history that began while the set's head was absent or passed over. */
#include "games/ted5/sets.h"

TEST(undo_and_patch_create_go_on_once_the_head_is_in_use)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS.WL6", "head");
    struct cfs_span data = test_read("GAMEMAPS.WL6");
    sh("mkdir clean && cp GAMEMAPS.WL6 clean && cp head clean/MAPHEAD.WL6");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, PLANE_0, fixture_shuffled(project, PLANE_0, 1, 500));
    sh("mv head MAPHEAD.WL6");

    sh("cartfs patch create . patches && cartfs patch apply patches clean patched");
    assert_same_bytes(test_read("patched/GAMEMAPS.WL6"), test_read("GAMEMAPS.WL6"));

    sh("echo Mine | cartfs put . maps/00/name.txt");
    ck_assert_ptr_null(strstr(sh("cartfs log ."), "program"));
    sh("cartfs undo . 2");
    assert_same_bytes(test_read("GAMEMAPS.WL6"), data);
}

TEST(undo_stops_where_it_would_leave_a_second_head_behind)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPTHEAD");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, PLANE_0, fixture_shuffled(project, PLANE_0, 1, 1500));
    test_write("MAPHEAD", cfs_span_slice(test_read("MAPTHEAD"), 292, 402));

    assert_contains(sh_fails(1, "cartfs undo ."), "MAPHEAD: it was not in use when that step");

    sh("mv MAPHEAD aside && cartfs undo . && cartfs redo . && mv aside MAPHEAD");
    sh("echo Mine | cartfs put . maps/00/name.txt");
    sh_fails(1, "cartfs undo . 2");
    ck_assert_str_eq(sh("cartfs cat . maps/00/name.txt"), "Mine\n");
}

TEST(undo_stops_where_the_maps_would_shift_under_the_head)
{
    write_set((struct ted5_sample){0}, "MAPTEMP.CO7", "head");
    sh("echo 8x8 | cartfs put . maps/00/size.txt");
    test_write("MAPHEAD.CO7", test_hex("cdab 08000000 00000000"));
    struct cfs_span data = test_read("MAPTEMP.CO7");
    uint32_t second_map = cfs_span_le32(data, 8 + 8) + cfs_span_le16(data, 8 + 16) + 4;
    poke("MAPHEAD.CO7", 2 + 4, 4, second_map);

    assert_contains(sh_fails(1, "cartfs undo ."), "would not fit after the undo");

    assert_same_bytes(test_read("MAPTEMP.CO7"), data);
}
