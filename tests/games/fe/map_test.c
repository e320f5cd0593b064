#include "games/fe/rom.h"

TEST(a_map_of_the_wrong_length_or_with_a_bad_cell_is_refused)
{
    g_autoptr(cfs_project) project = open_fe8u();
    const char *path = "maps/04.bin";
    fixture_refuse(project, path, cfs_span_slice(kept_content(project, path), 0, 300),
                   CFS_ERROR_INVALID, "a 15x10 map has 302");
    fixture_refuse(project, path, edited(project, path, 0x24, "0500"), CFS_ERROR_INVALID,
                   "2,1 (offset 0x24) is 0x0005");
    fixture_refuse(project, path, edited(project, path, 2, "0010"), CFS_ERROR_INVALID, "is 0x1000");
    fixture_refuse(project, path, test_hex("0f00"), CFS_ERROR_INVALID, "15x0 map has no cells");
    ck_assert_str_eq(fixture_save(project, path, edited(project, path, 2, "fc0f")), "");
}

TEST(a_map_may_take_any_size_that_fits_in_ram)
{
    g_autoptr(cfs_project) project = open_fe8u();
    const char *path = "maps/04.bin";
    ck_assert_str_eq(fixture_save(project, path, made_map(43, 36, 1, 9)), "");
    fixture_save(project, path, made_map(46, 34, 1, 9)); /* all 1976 bytes */
    fixture_save(project, path, made_map(24, 60, 1, 9));
    fixture_refuse(project, path, made_map(44, 36, 1, 9), CFS_ERROR_TOO_BIG, "needs 2000 bytes");
    fixture_refuse(project, path, made_map(24, 62, 1, 9), CFS_ERROR_TOO_BIG, "needs 1980 bytes");
    assert_contains(fixture_save(project, path, made_map(61, 10, 1, 9)), "minimap");
    assert_contains(fixture_save(project, path, made_map(2, 2, 1, 9)), "does not fill");
}

TEST(shrinking_a_map_warns_of_the_changes_left_outside)
{
    g_autoptr(cfs_project) project = open_fe8u();
    const char *warnings = fixture_save(project, "maps/08.bin", made_map(20, 14, 1, 9));
    assert_contains(warnings, "change 0x01 (1x1 at 20,6) reaches outside the 20x14");
    ck_assert_ptr_null(strstr(warnings, "change 0x00"));
}

TEST(a_map_keeps_the_oddities_that_it_came_with)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    fe_point(rom->data + fe8u_slot(FE_FORD_MAP), rom->len);
    fe_pack(rom, fixture_patched(made_map(50, 50, 1, 9), 2, test_hex("0100")));
    g_autoptr(cfs_project) project = open_rom(rom);

    const char *warnings =
        fixture_save(project, "maps/04.bin", edited(project, "maps/04.bin", 4, "fc0f"));
    assert_contains(warnings, "work RAM");
    assert_contains(warnings, "0,0 (offset 0x2) is 0x0001");
    fixture_refuse(project, "maps/04.bin", made_map(50, 51, 1, 9), CFS_ERROR_TOO_BIG, "work RAM");
}

TEST(a_map_that_keeps_growing_at_the_end_leaks_nothing)
{
    g_autoptr(cfs_project) project = open_fe8u();
    fixture_save(project, "maps/04.bin", made_map(20, 20, 0, 1024));
    fixture_save(project, "maps/04.bin", made_map(30, 30, 0, 1024));
    struct cfs_span rom = test_read(ROM);
    ck_assert_uint_eq(cfs_extent_end(assert_stream(rom, 16 << 20, made_map(30, 30, 0, 1024))),
                      rom.size);
}

TEST(the_last_bytes_below_32_mib_can_be_used)
{
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.size = (32 << 20) - 400});
    fixture_save(project, "maps/04.bin", made_map(15, 10, 0, 1024));
    assert_same_bytes(fixture_content(project, "pointers/maps/04.bin"), test_hex("70feff09"));
    fixture_refuse(project, "maps/12.bin", made_map(15, 10, 0, 1024), CFS_ERROR_NO_SPACE,
                   "ends at 32 MiB");
}

TEST(a_pointer_may_lead_only_to_its_own_kind)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span castle = kept_content(project, "pointers/maps/0b.bin");
    fixture_refuse(project, "pointers/tilesets/01.bin", castle, CFS_ERROR_INVALID,
                   "not whole tiles");
    fixture_refuse(project, "pointers/map-changes/09.bin", castle, CFS_ERROR_INVALID,
                   "map-changes/09.bin");
    fixture_save(project, "pointers/maps/04.bin", castle);
    assert_same_bytes(fixture_content(project, "maps/04.bin"),
                      fixture_content(project, "maps/0b.bin"));
}

TEST(a_slot_that_no_chapter_names_may_not_be_made_to_vanish)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    rom->data[fe8u_entry(0) + 8] = FE_VALLEY_MAP;
    g_autoptr(cfs_project) project = open_rom(rom);
    fixture_refuse(project, "pointers/maps/04.bin", test_hex("00000000"), CFS_ERROR_INVALID,
                   "would vanish");
}

TEST(put_takes_a_mar_of_the_maps_size)
{
    g_autoptr(cfs_project) project = open_fe8u();
    uint8_t mar[2 * 15 * 10] = {0x20, 0x00, 0xE0, 0x7F};
    test_write("new.MAR", CFS_SPAN(mar));
    sh("cartfs put " ROM " chapters/00/map.bin new.MAR");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, "maps/04.bin"),
                      fixture_patched(made_map(15, 10, 0, 1), 2, test_hex("0400fc0f")));

    assert_contains(sh_fails(1, "cartfs put " ROM " maps/08.bin new.MAR"),
                    "this 22x14 map has 616");
    mar[32] = 0x21;
    test_write("bad.mar", CFS_SPAN(mar));
    assert_contains(sh_fails(1, "cartfs put " ROM " maps/04.bin bad.mar"), "0x0021 at 1,1");
}
