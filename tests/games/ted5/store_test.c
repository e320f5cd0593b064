#include "games/ted5/sets.h"

static struct cfs_span grow(cfs_project *project, const char *path)
{
    struct cfs_span cells = fixture_shuffled(project, path, 1, 1500);
    fixture_save(project, path, cells);
    return cells;
}

TEST_WITH(a_gamemaps_plane_moves_alone_and_the_head_never_changes, .repeat = 2)
{
    write_set((struct ted5_sample){.packing = _i ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK},
              "GAMEMAPS.KDR", "MAPHEAD.KDR");
    struct cfs_span head = test_read("MAPHEAD.KDR");
    struct cfs_span before = test_read("GAMEMAPS.KDR");
    g_autoptr(cfs_project) project = fixture_open(".");
    struct cfs_span cells = grow(project, PLANE_0);

    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, PLANE_0), cells);
    ck_assert_uint_ge(fixture_asset(project, PLANE_0)->stored.offset, before.size);
    assert_same_bytes(test_read("MAPHEAD.KDR"), head);
    struct cfs_span after = test_read("GAMEMAPS.KDR");
    uint32_t header = header_offset("MAPHEAD.KDR", 1);
    struct cfs_span new_header = cfs_span_slice(after, header, _i ? head.data[402 + 1] : 38);
    assert_same_bytes(cfs_span_slice(after, 0, before.size),
                      fixture_patched(before, header, new_header));
}

TEST_WITH(a_maptemp_map_is_one_gapless_block_after_any_change_of_length, .repeat = 2)
{
    write_set((struct ted5_sample){.planes = 2}, "MAPTEMP.BS6", "MAPHEAD.BS6");
    uint32_t first = header_offset("MAPHEAD.BS6", 1);
    g_autoptr(cfs_project) project = fixture_open(".");
    if (_i) {
        grow(project, PLANE_0);
    } else {
        fixture_save(project, PLANE_0, sample_plane(false, 0, 2));
    }
    uint32_t header = header_offset("MAPHEAD.BS6", 1);
    ck_assert_int_eq(header != first, _i);
    assert_gapless(test_read("MAPTEMP.BS6"), header);
    ck_assert_uint_eq(cfs_span_le32(test_read("MAPTEMP.BS6"), header + 8), 0x7f04376e);
    assert_same_bytes(fixture_content(project, PLANE_1), sample_plane(false, 1, 1));
}

TEST(both_heads_follow_a_move)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPTHEAD");
    uint32_t size = (uint32_t)test_read("MAPTEMP").size;
    g_autoptr(cfs_project) project = fixture_open("MAPHEAD");
    grow(project, PLANE_0);
    ck_assert_uint_eq(header_offset("MAPHEAD", 1), size);
    ck_assert_uint_eq(cfs_span_le32(test_read("MAPTHEAD"), 294 + 4), size);
}

TEST_WITH(shrinking_and_regrowing_does_not_move_a_plane, .repeat = 2)
{
    write_set((struct ted5_sample){.packing = (enum cfs_ted5_packing)_i}, "MAPTEMP", "MAPHEAD");
    struct cfs_span before = test_read("MAPTEMP");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, PLANE_0, sample_plane(false, 0, 2));
    fixture_reopen(&project);
    fixture_save(project, PLANE_0, sample_plane(false, 1, 0));
    assert_same_bytes(test_read("MAPTEMP"), before);
}

TEST(vacated_space_is_used_again_unless_another_program_wrote_meanwhile)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS", "MAPHEAD");
    g_autoptr(cfs_project) project = fixture_open(".");
    uint32_t vacated = fixture_asset(project, PLANE_0)->stored.offset;
    struct cfs_span small = fixture_patched(sample_plane(false, 0, 2), 100, test_hex("0100"));
    grow(project, PLANE_0);
    fixture_save(project, "maps/04/plane2.bin", small);
    ck_assert_uint_eq(fixture_asset(project, "maps/04/plane2.bin")->stored.offset, vacated);

    poke("GAMEMAPS", 7, 1, '1');
    size_t size = test_read("GAMEMAPS").size;
    fixture_save(project, "maps/05/plane2.bin", small);
    ck_assert_uint_eq(fixture_asset(project, "maps/05/plane2.bin")->stored.offset, size);
}

TEST_WITH(planes_that_share_their_bytes_part_when_one_is_written, .repeat = 2)
{
    write_set((struct ted5_sample){.packing = (enum cfs_ted5_packing)_i}, "MAPTEMP", "MAPHEAD");
    uint32_t header = header_offset("MAPHEAD", 1);
    poke("MAPTEMP", header + 8, 4, cfs_span_le32(test_read("MAPTEMP"), header + 4));
    poke("MAPTEMP", header + 16, 2, cfs_span_le16(test_read("MAPTEMP"), header + 14));
    ck_assert_str_eq(sh("cartfs cat . pointers/headers.tsv | grep yes | cut -f1"),
                     "01/plane1\n01/plane2\n");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, PLANE_1, sample_plane(false, 0, 2));
    assert_same_bytes(fixture_content(project, "maps/01/plane2.bin"), sample_plane(false, 1, 1));
}

TEST_WITH(an_unstored_plane_goes_on_following_plane_one, .repeat = 2)
{
    write_set((struct ted5_sample){.packing = (enum cfs_ted5_packing)_i}, "MAPTEMP", "MAPHEAD");
    uint32_t header = header_offset("MAPHEAD", 1);
    poke("MAPTEMP", header + 8, 4, cfs_span_le32(test_read("MAPTEMP"), header + 4));
    g_autoptr(cfs_project) project = fixture_open(".");
    grow(project, PLANE_1);
    struct cfs_span after = fixture_content(project, "pointers/headers/01.bin");
    ck_assert_uint_eq(cfs_span_le32(after, 8), cfs_span_le32(after, 4));
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
}

TEST_WITH(clearing_plane_one_does_not_turn_its_placeholder_into_a_plane, .repeat = 2)
{
    write_set((struct ted5_sample){.packing = (enum cfs_ted5_packing)_i}, "MAPTEMP", "MAPHEAD");
    uint32_t header = header_offset("MAPHEAD", 1);
    poke("MAPTEMP", header + 8, 4, cfs_span_le32(test_read("MAPTEMP"), header + 4));
    sh("head -c 8192 /dev/zero | cartfs put . " PLANE_1);
    ck_assert_str_eq(sh("cartfs ls . maps/01 | grep plane"), PLANE_0 "\n" PLANE_1 "\n");
}

TEST_WITH(the_log_says_whether_a_resized_map_moved, .repeat = 2)
{
    write_set((struct ted5_sample){.packing = (enum cfs_ted5_packing)_i}, "MAPTEMP", "MAPHEAD");
    sh("echo 99x99 | cartfs put . maps/01/size.txt");
    sh("echo 10x10 | cartfs put . maps/01/size.txt");
    ck_assert_str_eq(sh("cartfs log . | grep -o 'size.txt: 6.*'"),
                     "size.txt: 6 bytes\nsize.txt: 6 bytes, moved\n");
}

TEST_WITH(tileinfo_and_a_map_are_one_save_only_where_the_head_can_switch_both, .repeat = 3)
{
    enum cfs_ted5_packing packing = _i == 0 ? CFS_TED5_RLEW : CFS_TED5_CARMACK;
    bool has_head_in_exe = _i == 2;
    write_set((struct ted5_sample){.packing = packing}, "MAPTEMP.C3D", "MAPHEAD.C3D");
    if (has_head_in_exe) {
        write_exe("GAME.EXE", test_read("MAPHEAD.C3D"), CFS_SPAN_TEXT(""));
    }
    sh("truncate -s 834 MAPHEAD.C3D");
    sh("cartfs extract . x");
    sh("echo New > x/maps/01/name.txt");
    poke("x/tileinfo.bin", 0, 1, 'Z');
    if (has_head_in_exe) {
        assert_contains(sh_fails(1, "cartfs import . x"), "save them one at a time");
    } else {
        sh("cartfs import . x && cartfs extract . y && diff -r x y");
    }
}

TEST_WITH(slots_that_share_a_map_part_when_one_is_written, .repeat = 3)
{
    write_set((struct ted5_sample){.packing = (enum cfs_ted5_packing)_i}, "MAPTEMP.KDR",
              "MAPHEAD.KDR");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_save(project, "pointers/maps/09.bin", fixture_content(project, "pointers/maps/01.bin"));
    struct cfs_span cells = grow(project, "maps/09/plane0.bin");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, "maps/09/plane0.bin"), cells);
    assert_same_bytes(fixture_content(project, PLANE_0), sample_plane(false, 1, 0));
}

TEST(a_pointer_must_lead_to_a_map_and_not_into_vacated_space)
{
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    g_autoptr(cfs_project) project = fixture_open(".");
    const char *slot = "pointers/maps/01.bin";
    struct cfs_span first = fixture_content(project, slot);
    fixture_refuse(project, slot, test_hex("09000000"), CFS_ERROR_INVALID, "would not decode");
    fixture_refuse(project, slot, test_hex("00000040"), CFS_ERROR_INVALID, "would not decode");
    fixture_refuse(
        project, "pointers/headers/01.bin",
        fixture_patched(fixture_content(project, "pointers/headers/01.bin"), 18, test_hex("20")),
        CFS_ERROR_INVALID, "plane0.bin would not decode");
    grow(project, PLANE_0);
    fixture_refuse(project, slot, first, CFS_ERROR_INVALID, "vacated space");
    assert_contains(fixture_save(project, slot, test_hex("ffffffff")), PLANE_0 " is gone");
}

TEST(resizing_crops_and_pads_from_the_top_left_and_warns)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    const char *warnings = fixture_save(project, "maps/01/size.txt", CFS_SPAN_TEXT("66x10"));
    assert_contains(warnings, "stock Wolfenstein 3-D plays only 64x64");
    assert_contains(warnings, "cropping lost");
    struct cfs_span cells = fixture_content(project, PLANE_0);
    ck_assert_uint_eq(cells.size, 2 * 66 * 10);
    assert_same_bytes(cfs_span_slice(cells, 2 * 66 * 9, 2 * 66),
                      fixture_patched(cfs_span_slice(sample_plane(false, 1, 0), 2 * 64 * 9, 2 * 64),
                                      2 * 64, test_hex("00000000")));
    assert_contains(sh("cartfs check ted5"), "warning: maps/01/size.txt: is 66x10");
}

TEST(a_size_and_a_name_may_be_typed_as_people_type_them)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5-maptemp"));
    fixture_save(project, "maps/01/size.txt",
                 CFS_SPAN_TEXT("\xef\xbb\xbf\r\n 130 X\t050 \r\n\r\n"));
    assert_same_bytes(fixture_content(project, "maps/01/size.txt"), CFS_SPAN_TEXT("130x50\n"));
    fixture_save(project, "maps/01/name.txt",
                 CFS_SPAN_TEXT("\xef\xbb\xbf"
                               "Caf\xc3\xa9 of sixteen.\r\n\n"));
    assert_same_bytes(cfs_span_from(fixture_content(project, "pointers/headers/01.bin"), 22),
                      CFS_SPAN_TEXT("Caf\x82 of sixteen."));
}

TEST(what_the_format_cannot_hold_is_refused)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5-maptemp"));
    const char *size = "maps/01/size.txt";
    const char *name = "maps/01/name.txt";
    fixture_refuse(project, size, CFS_SPAN_TEXT("64"), CFS_ERROR_INVALID, "such as 64x64");
    fixture_refuse(project, size, CFS_SPAN_TEXT("5x0"), CFS_ERROR_INVALID, "such as 64x64");
    fixture_refuse(project, size, CFS_SPAN_TEXT("256x128"), CFS_ERROR_TOO_BIG, "32767 cells");
    fixture_refuse(project, size, CFS_SPAN_TEXT("1x32767"), CFS_ERROR_INVALID, "DOS decoder");
    fixture_refuse(project, name, CFS_SPAN_TEXT("Seventeen letters"), CFS_ERROR_TOO_BIG, "16");
    fixture_refuse(project, name, CFS_SPAN_TEXT("a\nb"), CFS_ERROR_INVALID, "more than one line");
    fixture_refuse(project, name, CFS_SPAN_TEXT("\xe2\x82\xac"), CFS_ERROR_INVALID,
                   "code page 437");
    fixture_refuse(project, name, CFS_SPAN_TEXT("a\0b"), CFS_ERROR_INVALID, "not UTF-8");
    fixture_refuse(project, PLANE_0, test_hex("0100"), CFS_ERROR_INVALID, "must have exactly");

    /* A cell equal to the tag takes three words. */
    fixture_save(project, size, CFS_SPAN_TEXT("180x180"));
    g_autoptr(GByteArray) tags = g_byte_array_new();
    for (uint32_t i = 0; i < 180 * 180; i++) {
        cfs_append_int(tags, 2, CFS_LITTLE_ENDIAN, i % 2 ? 0xabcd : 1);
    }
    fixture_refuse(project, PLANE_0, cfs_span_of_array(tags), CFS_ERROR_TOO_BIG, "65535");
}

TEST(passing_wolfensteins_door_limit_is_a_warning)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    g_autoptr(GByteArray) doors = g_byte_array_new();
    for (int i = 0; i < 65; i++) {
        cfs_append_int(doors, 2, CFS_LITTLE_ENDIAN, 90);
    }
    struct cfs_span cells = fixture_patched(sample_plane(false, 0, 2), 0, cfs_span_of_array(doors));
    assert_contains(fixture_save(project, PLANE_0, cells), "has 65 doors");
}

TEST_WITH(tileinfo_is_unpacked_and_saved_into_both_heads_whichever_leads, .repeat = 2)
{
    struct cfs_span plain = test_keep(ted5_sample_tileinfo());
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPTHEAD");
    write_set((struct ted5_sample){0}, "MAPTEMP", "MAPHEAD");
    test_write("MAPHEAD", fixture_patched(test_read("MAPHEAD"), 402, plain));
    if (_i == 1) {
        poke("MAPTHEAD", 294 + 4 * 5, 4, 0); /* with a map less, it fits worse */
    }
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_same_bytes(fixture_content(project, "tileinfo.bin"), plain);

    struct cfs_span edited = fixture_patched(plain, 1, test_hex("cd 02 02 02 03 03 03 03 04"));
    ck_assert_str_eq(fixture_save(project, "tileinfo.bin", edited), "");
    assert_same_bytes(cfs_span_slice(test_read("MAPTHEAD"), 1096, 12),
                      test_hex("01 cd01cd 020202 cd0403 04 02"));
    assert_same_bytes(cfs_span_from(test_read("MAPHEAD"), 402), edited);

    poke("MAPHEAD", 402 + 100, 1, 0x77);
    assert_contains(
        fixture_save(project, "tileinfo.bin", fixture_patched(edited, 0, test_hex("55"))),
        "the two heads had different attributes");

    sh("rm MAPTHEAD");
    fixture_reopen(&project);
    fixture_save(project, "tileinfo.bin", plain);
    assert_same_bytes(cfs_span_from(test_read("MAPHEAD"), 402), plain);
}

static const char *const samples[] = {"ted5", "ted5-maptemp", "ted5-dreams"};

/* Saves the files `large` and `small` in turn, within one mount. */
static void mount_and_save(const char *image, int saves)
{
    struct cfs_span large = test_read("large");
    struct cfs_span small = test_read("small");
    sh("mkdir -p m && cartfs mount %s m", image);
    for (int save = 0; save < saves; save++) {
        test_write("m/" PLANE_1, save % 2 == 0 ? large : small);
    }
    sh("cartfs unmount m");
}

TEST_WITH(a_thousand_saves_with_remounts_leak_no_space, .repeat = 3, .soak = 3, .timeout = 180)
{
    const char *image = fixture_sample(samples[_i]);
    g_autoptr(cfs_project) project = fixture_open(image);
    test_write("small", fixture_content(project, PLANE_1));
    test_write("large", fixture_shuffled(project, PLANE_1, 1, 3000));
    mount_and_save(image, 10);
    size_t after_ten = test_read(image).size;
    for (int mount = 0; mount < 11; mount++) {
        mount_and_save(image, 90);
    }
    ck_assert_uint_le(test_read(image).size, after_ten);
    ck_assert_str_eq(sh("cartfs log %s | grep -c save", image), "1000\n");
}
