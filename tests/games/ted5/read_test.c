#include "games/ted5/sets.h"

static const struct ted5_sample carmack = {.packing = CFS_TED5_CARMACK};

TEST_WITH(the_packing_is_told_from_the_bytes_not_the_name, .repeat = 3)
{
    write_set((struct ted5_sample){.packing = (enum cfs_ted5_packing)_i, .tag = 0xfefe},
              "GAMEMAPS.KDR", "MAPHEAD.KDR");
    g_autoptr(cfs_project) project = fixture_open(".");
    for (uint32_t map = 0; map < TED5_SAMPLE_MAPS; map++) {
        g_autofree char *path = g_strdup_printf("maps/%02u/plane0.bin", map);
        assert_same_bytes(fixture_content(project, path), sample_plane(false, map, 0));
    }
    assert_contains(sh("cartfs info ."), ((const char *[]){"rlew", "carmack", "huffman"})[_i]);
}

TEST(a_set_opens_by_either_file_its_folder_or_a_link_in_any_letter_case)
{
    sh("mkdir set && ln -s set/GameMaps.wl6 link && touch set/GAMEMAPS.WL6.bak");
    write_set(carmack, "set/GameMaps.wl6", "set/MAPHEAD.WL6");
    const char *const images[] = {"set", "set/", "set/GameMaps.wl6", "set/MAPHEAD.WL6", "link"};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++) {
        sh("echo Room %zu | cartfs put %s maps/00/name.txt", i, images[i]);
    }
    ck_assert_str_eq(sh("cartfs log set | grep -c save; find . -name '*.cartfs'; readlink link"),
                     "5\n./set/GameMaps.wl6.cartfs\nset/GameMaps.wl6\n");
}

TEST(files_of_other_names_open_when_they_are_named)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_HUFFMAN, .signature = "whatever"}, "a", "b");
    sh("mv MAPDICT.KDR c && printf '\\0\\0\\0\\0' >> c");
    ck_assert_str_eq(sh("cartfs cat a --head b --dict c maps/01/name.txt"), "Guard Post\n");
}

TEST(a_short_head_and_a_gap_keep_the_slot_numbers)
{
    write_set(carmack, "GAMEMAPS", "MAPHEAD");
    poke("MAPHEAD", 2 + 4 * 1, 4, UINT32_MAX);
    poke("MAPHEAD", 2 + 4 * 2, 4, 0);
    sh("truncate -s 20 MAPHEAD");
    ck_assert_str_eq(sh("cartfs ls . | grep -e size -e pointers/maps/"),
                     "maps/00/size.txt\nmaps/03/size.txt\npointers/maps/00.bin\n"
                     "pointers/maps/01.bin\npointers/maps/02.bin\npointers/maps/03.bin\n");
}

TEST(a_header_at_offset_zero_is_a_map_in_slot_zero)
{
    write_set((struct ted5_sample){.signature = ""}, "MAPTEMP", "MAPHEAD");
    g_autoptr(cfs_project) project = fixture_open("MAPTEMP");
    assert_same_bytes(fixture_content(project, "maps/00/plane0.bin"), sample_plane(false, 0, 0));

    /* Once slot 0 has left, no other map may land where its slot would read as absent. */
    fixture_save(project, "maps/00/plane0.bin",
                 fixture_shuffled(project, "maps/00/plane0.bin", 1, 900));
    fixture_save(project, "maps/02/size.txt", CFS_SPAN_TEXT("8x8"));
    poke("MAPHEAD", 2 + 4 * 7, 4, header_offset("MAPHEAD", 2));
    fixture_save(project, "maps/07/name.txt", CFS_SPAN_TEXT("Twin"));
    ck_assert_uint_ne(header_offset("MAPHEAD", 7), 0);
}

TEST(a_carmack_set_with_no_head_opens_by_its_marks)
{
    write_set(carmack, "GAMEMAPS.CK4", "MAPHEAD.CK4");
    const char *with_head = sh("cartfs ls -l . maps");
    sh("rm MAPHEAD.CK4");
    ck_assert_str_eq(sh("cartfs ls -l . maps"), with_head);
}

TEST(a_head_that_belongs_to_another_data_file_is_left_out)
{
    write_set(carmack, "GAMEMAPS.CK4", "MAPHEAD.CK4");
    write_set((struct ted5_sample){.side_on = true}, "MAPTEMP.CK4", "MAPTHEAD.CK4");
    struct cfs_span shipped = test_read("MAPHEAD.CK4");
    sh("echo 150x50 | cartfs put MAPTHEAD.CK4 maps/00/size.txt");
    assert_same_bytes(test_read("MAPHEAD.CK4"), shipped);
    ck_assert_str_eq(sh("cartfs cat MAPHEAD.CK4 maps/00/size.txt"), "64x64\n");
    assert_contains(sh_fails(1, "cartfs info ."), "name the file, not its folder");
}

TEST(stored_names_are_text_and_safe_as_paths)
{
    write_set(carmack, "GAMEMAPS", "MAPHEAD");
    test_write("GAMEMAPS", fixture_patched(test_read("GAMEMAPS"), header_offset("MAPHEAD", 1) + 22,
                                           CFS_SPAN_TEXT("../\x1b\"<a>\x82\0")));
    ck_assert_str_eq(sh("cartfs ls . by-name"),
                     "by-name/00-Cellar\nby-name/01-..____a__\nby-name/02-Baron_s_Hall\n"
                     "by-name/03-Cistern\nby-name/04-The_Long_Gallery\nby-name/05-Tower_2.0\n");
    ck_assert_str_eq(sh("cartfs cat . by-name/01-..____a__/name.txt"), "../\x1b\"<a>\xc3\xa9\n");
}

TEST(info_gives_an_editors_tile_size_and_attribute_names)
{
    const char *info = sh("cartfs info --json %s | tr -d ' \\n'", fixture_sample("ted5-maptemp"));
    assert_contains(info, "\"tile_size\":16,\"tile_attributes\":[\"Speed\",\"Next\"],"
                          "\"masked_tile_attributes\":[\"Solid\"]");
}

TEST(the_pointer_lists_give_each_planes_place)
{
    write_set((struct ted5_sample){.planes = 2}, "MAPTEMP", "MAPHEAD");
    g_autofree char *wanted = g_strdup_printf(
        "slot\taddress\toffset\tstored\tplain\tshared\n00/plane0\t0x2e\t0x2e\t%u\t8192\tno\n",
        cfs_span_le16(test_read("MAPTEMP"), 8 + 12));
    ck_assert_str_eq(sh("cartfs cat . pointers/headers.tsv | sed -n 1,2p"), wanted);
    ck_assert_str_eq(sh("cartfs cat . pointers/maps.tsv | sed -n '2p;8p'"),
                     "00\t0x8\t0x8\t38\t38\tno\n06\t0xffffffff\t-\t-\t-\t-\n");
}

TEST(one_damaged_map_does_not_hide_the_others)
{
    write_set(carmack, "GAMEMAPS", "MAPHEAD");
    poke("GAMEMAPS", 8, 4, 0xa7ff0010);
    poke("GAMEMAPS", header_offset("MAPHEAD", 2) + 18, 2, 0);
    poke("MAPHEAD", 2 + 4 * 3, 4, 0x10000002);
    const char *findings = sh_fails(1, "cartfs check .");
    assert_contains(findings, "maps/00/plane0.bin: damaged");
    assert_contains(findings, "gives it 0x64 cells");
    assert_contains(findings, "maps/03/plane0.bin: damaged");

    g_autoptr(cfs_project) project = fixture_open(".");
    assert_same_bytes(fixture_content(project, "maps/00/plane1.bin"), sample_plane(false, 0, 1));
    fixture_save(project, PLANE_0, fixture_shuffled(project, PLANE_0, 1, 500));
    fixture_refuse(project, "maps/00/size.txt", CFS_SPAN_TEXT("8x8"), CFS_ERROR_INVALID, "damaged");
    fixture_refuse(project, "maps/02/name.txt", CFS_SPAN_TEXT("A"), CFS_ERROR_READ_ONLY, "damaged");
    fixture_save(project, "maps/00/plane0.bin", sample_plane(false, 0, 0));
}

static const struct {
    const char *spoil, *image, *message;
} bad_sets[] = {
    {"rm MAPHEAD.KDR", "GAMEMAPS.KDR", "MAPHEAD or MAPTHEAD is missing"},
    {"rm MAPDICT.KDR", ".", "name it with --dict"},
    {"rm GAMEMAPS.KDR", "MAPHEAD.KDR", "GAMEMAPS or MAPTEMP is missing"},
    {"rm GAMEMAPS.KDR", ".", "holds no GAMEMAPS"},
    {"truncate -s 0 GAMEMAPS.KDR", ".", "the file is empty"},
    {"truncate -s 3 MAPHEAD.KDR", ".", "MAPHEAD.KDR has 3 bytes, too few"},
    {"truncate -s 100 MAPDICT.KDR", ".", "MAPDICT.KDR has 100 bytes"},
    {"truncate -s 20 GAMEMAPS.KDR", ".", "passes the end of the file at 0x14"},
    {"head -c 402 /dev/zero > MAPHEAD.KDR", ".", "every slot of MAPHEAD.KDR is empty"},
    {"printf zz | dd of=MAPHEAD.KDR conv=notrunc status=none", ".", "RLEW tag, 0x7a7a"},
    {"printf WDC3.1 > level.map", "level.map", "exported by WDC"},
    {"printf 'RTC\\0\\1\\1\\0\\0' > level.rtl", "level.rtl", "Rise of the Triad"},
    {"seq 9000 > GAMEMAPS.KDR", ".", "none of the maps"},
    {"seq 9000 > other", "other", "no game that cartfs knows"},
    {"cp MAPHEAD.KDR maphead.kdr", ".", "could be meant as well"},
    {"truncate -s 65M GAMEMAPS.KDR", ".", "larger than"},
    {"mkfifo pipe", "pipe", "not a regular file"},
    {"true", "absent", "No such file"},
};

TEST_WITH(bad_input_gets_one_line_with_cause_and_cure, .repeat = G_N_ELEMENTS(bad_sets))
{
    write_set((struct ted5_sample){.packing = CFS_TED5_HUFFMAN}, "GAMEMAPS.KDR", "MAPHEAD.KDR");
    sh("%s", bad_sets[_i].spoil);
    const char *message = sh_fails(1, "cartfs ls %s", bad_sets[_i].image);
    assert_contains(message, bad_sets[_i].message);
    ck_assert_msg(g_regex_match_simple("^cartfs: [^\n]+: [^\n]+; [^\n]+\n$", message, 0, 0), "%s",
                  message);
}

TEST(a_truncated_set_serves_what_is_left)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    sh("truncate -s %u MAPTEMP", header_offset("MAPHEAD", 3) + 60);
    assert_contains(sh_fails(1, "cartfs cat . maps/03/plane0.bin"), "pass the end of the file");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, PLANE_0, fixture_shuffled(project, PLANE_0, 1, 500));
    assert_same_bytes(fixture_content(project, "maps/02/plane0.bin"), sample_plane(false, 2, 0));
}

TEST(links_in_another_letter_case_are_the_same_set)
{
    write_set((struct ted5_sample){0}, "MAPTEMP.WL6", "MAPHEAD.WL6");
    sh("ln -s MAPTEMP.WL6 maptemp.wl6 && ln -s MAPHEAD.WL6 maphead.wl6 && "
       "ln -s MAPHEAD.WL6 MAPTHEAD.WL6");
    const char *const images[] = {".", "maptemp.wl6", "maphead.wl6", "MAPHEAD.WL6"};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++) {
        sh("head -c 8192 /dev/urandom > new");
        sh("cartfs put %s " PLANE_0 " new", images[i]);
        sh("cartfs cat . " PLANE_0 " | cmp - new");
    }
}

TEST(a_head_that_is_named_and_does_not_fit_is_not_passed_over)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS", "MAPHEAD");
    sh("truncate -s 3 MAPHEAD");
    assert_contains(sh_fails(1, "cartfs check MAPHEAD"), "MAPHEAD has 3 bytes");
}
