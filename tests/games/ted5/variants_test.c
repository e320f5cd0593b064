/* Sets of modified engines, which have more planes or more slots than TED5 knows. */
#include "games/ted5/sets.h"

static const char *const data_names[] = {
    [CFS_TED5_RLEW] = "MAPTEMP.WL6",
    [CFS_TED5_CARMACK] = "GAMEMAPS.WL6",
};

static const struct ted5_sample wide_sets[] = {
    {.packing = CFS_TED5_RLEW, .planes = 4},     {.packing = CFS_TED5_CARMACK, .planes = 4},
    {.packing = CFS_TED5_RLEW, .planes = 5},     {.packing = CFS_TED5_CARMACK, .planes = 5},
    {.packing = CFS_TED5_CARMACK, .planes = 16},
};

static struct cfs_span plane_of(const cfs_project *project, uint32_t map, size_t plane)
{
    g_autofree char *path = g_strdup_printf("maps/%02u/plane%zu.bin", map, plane);
    return fixture_content(project, path);
}

static void assert_sample_planes(const cfs_project *project, uint32_t map, size_t planes)
{
    for (size_t plane = 0; plane < planes; plane++) {
        assert_same_bytes(plane_of(project, map, plane),
                          sample_plane(false, map % TED5_SAMPLE_MAPS, plane));
    }
}

TEST_WITH(every_plane_past_the_third_is_served_and_saved_alone, .repeat = G_N_ELEMENTS(wide_sets))
{
    struct ted5_sample sample = wide_sets[_i];
    write_set(sample, data_names[sample.packing], "MAPHEAD.WL6");
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_sample_planes(project, 1, sample.planes);
    ck_assert_uint_eq(fixture_content(project, "pointers/headers/01.bin").size,
                      6 * sample.planes + 20);

    g_autofree char *last = g_strdup_printf("maps/01/plane%zu.bin", sample.planes - 1);
    fixture_save(project, last, sample_plane(false, 3, 0));
    fixture_save(project, "maps/01/name.txt", CFS_SPAN_TEXT("Sixteen letters."));

    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, last), sample_plane(false, 3, 0));
    assert_sample_planes(project, 1, sample.planes - 1);
    assert_sample_planes(project, 2, sample.planes);
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
}

TEST_WITH(the_number_of_planes_is_found_without_a_head, .repeat = G_N_ELEMENTS(wide_sets))
{
    struct ted5_sample sample = wide_sets[_i];
    write_set(sample, data_names[sample.packing], "MAPHEAD.WL6");
    sh("rm MAPHEAD.WL6");
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_sample_planes(project, 5, sample.planes);
}

TEST(more_planes_than_cartfs_knows_are_never_written_as_fewer)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK, .planes = 18}, "GAMEMAPS",
              "MAPHEAD");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_refuse(project, PLANE_0, sample_plane(false, 3, 0), CFS_ERROR_READ_ONLY,
                   "number of planes");
}

TEST(a_head_for_four_planes_may_lack_the_word_after_its_tag)
{
    write_set(wide_sets[0], "MAPTEMP", "wide");
    sh("head -c 2 wide > MAPHEAD && tail -c +5 wide >> MAPHEAD && rm wide");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, "maps/01/plane3.bin", sample_plane(false, 3, 0));
    ck_assert_uint_eq(cfs_span_le32(test_read("MAPTEMP"), header_offset("MAPHEAD", 1)),
                      header_offset("MAPHEAD", 1) + 44);
}

TEST(resizing_a_map_resizes_its_extra_planes_which_have_pictures_of_their_own)
{
    write_set(wide_sets[3], "GAMEMAPS", "MAPHEAD");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, "maps/01/size.txt", CFS_SPAN_TEXT("70x70"));
    ck_assert_uint_eq(plane_of(project, 1, 4).size, 2 * 70 * 70);
    sh("cartfs cat . views/png/maps/01/plane4.png > picture");
    ck_assert(cfs_span_matches(test_read("picture"), 1, CFS_SPAN_TEXT("PNG")));
}

TEST_WITH(slots_past_the_hundredth_are_maps_and_not_tileinfo, .repeat = 2)
{
    size_t planes = _i ? 4 : 3;
    size_t first_slot = _i ? 4 : 2;
    write_set((struct ted5_sample){.planes = planes, .maps = 120}, "MAPTEMP", "MAPHEAD");
    uint32_t end = (uint32_t)test_read("MAPTEMP").size;
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_sample_planes(project, 119, planes);
    ck_assert_ptr_null(cfs_catalog_find(cfs_project_snapshot(project)->catalog, "tileinfo.bin"));

    fixture_save(project, "maps/110/plane2.bin", sample_plane(false, 3, 0));
    ck_assert_uint_eq(cfs_span_le32(test_read("MAPHEAD"), first_slot + 4 * 110), end);
    assert_sample_planes(project, 11, planes);
}

TEST(one_damaged_extra_slot_does_not_hide_the_others)
{
    write_set((struct ted5_sample){.maps = 104}, "MAPTEMP", "MAPHEAD");
    poke("MAPHEAD", 2 + 4 * 101, 4, 9);
    assert_contains(sh_fails(1, "cartfs check ."), "maps/101/plane0.bin: damaged");
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_sample_planes(project, 103, 3);
}

TEST(tileinfo_that_holds_a_maps_offset_by_chance_stays_tileinfo)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    struct cfs_span attributes = test_hex("08000000 00000000 01000100 00020000");
    test_write("MAPHEAD", fixture_patched(test_read("MAPHEAD"), 402, attributes));
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_same_bytes(fixture_content(project, "tileinfo.bin"), attributes);
}

TEST(a_long_maphead_with_a_small_tag_is_no_mapthead)
{
    write_set((struct ted5_sample){.tag = 7}, "MAPTEMP", "MAPHEAD");
    sh("truncate -s 2000 MAPHEAD");
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_sample_planes(project, 0, 3);
    ck_assert_uint_eq(fixture_content(project, "tileinfo.bin").size, 2000 - 402);
}

TEST(a_head_with_more_slots_than_cartfs_reads_is_read_only)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    sh("truncate -s %d MAPHEAD", 2 + 4 * 1001);
    poke("MAPHEAD", 2 + 4 * 500, 4, header_offset("MAPHEAD", 1));
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_refuse(project, PLANE_0, sample_plane(false, 3, 0), CFS_ERROR_READ_ONLY, "1000 slots");
}

static const struct {
    const char *change, *warning;
} oddities[] = {
    {"truncate -s 22 MAPHEAD", "MAPTHEAD and MAPHEAD disagree about map 5"},
    {"rm MAPTHEAD && truncate -s 22 MAPHEAD", "no slot of MAPHEAD leads to the map at"},
    {"truncate -s 400 MAPHEAD", "MAPHEAD ends in the middle of slot 99"},
    {"rm MAPHEAD MAPTHEAD", "maps are numbered in file order"},
    {"seq 999 > MAPTHEAD", "MAPTHEAD is neither read nor updated: none of the maps"},
    {"truncate -s 1020 MAPDICT", "MAPDICT is not used"},
    {"truncate -s 500 MAPHEAD", "MAPHEAD ends with 98, which are neither shown nor updated"},
};

TEST_WITH(check_warns_of_whatever_is_passed_over, .repeat = G_N_ELEMENTS(oddities))
{
    struct ted5_sample sample = {.packing = CFS_TED5_CARMACK};
    write_set(sample, "GAMEMAPS", "MAPHEAD");
    write_set(sample, "GAMEMAPS", "MAPTHEAD");
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
    sh("%s", oddities[_i].change);
    assert_contains(sh("cartfs check ."), oddities[_i].warning);
}

TEST(a_mapthead_that_counts_eleven_tables_keeps_its_attributes)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPTHEAD");
    poke("MAPTHEAD", 4, 2, 11);
    assert_contains(sh_fails(1, "cartfs check ."), "counts more attribute tables than the 10");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_refuse(project, "tileinfo.bin", test_hex("00"), CFS_ERROR_READ_ONLY,
                   "attribute tables");
}
