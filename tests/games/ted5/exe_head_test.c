/* Sets whose head is inside the game's EXE, and `cartfs expand`, which takes it out. */
#include "games/ted5/sets.h"

#define KEEN "GAMEMAPS.CK4"

/* The last map is in slot 9, which only the head can tell. Returns the head. */
static struct cfs_span write_game(bool is_dreams)
{
    struct ted5_sample sample = {is_dreams ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK, .side_on = true};
    write_set(sample, is_dreams ? "KDREAMS.MAP" : KEEN, "head");
    poke("head", 2 + 4 * 9, 4, header_offset("head", 5));
    poke("head", 2 + 4 * 5, 4, 0);
    if (is_dreams) {
        poke("head", 402 + 9, 1, cfs_span_u8(test_read("head"), 402 + 5));
        poke("head", 402 + 5, 1, 0);
    }
    struct cfs_span head = test_read("head");
    write_exe("GAME.EXE", head, is_dreams ? test_read("MAPDICT.KDR") : CFS_SPAN_TEXT(""));
    sh("rm -f head MAPDICT.KDR");
    return head;
}

TEST_WITH(slots_have_the_numbers_that_the_exe_gives_them, .repeat = 2)
{
    write_game(_i);
    struct cfs_span exe = test_read("GAME.EXE");
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_same_bytes(fixture_content(project, "maps/09/plane1.bin"), sample_plane(true, 5, 1));

    fixture_save(project, PLANE_1, fixture_shuffled(project, PLANE_1, 1, 200));

    assert_same_bytes(test_read("GAME.EXE"), exe);
    assert_contains(sh("cartfs info . --json"), "GAME.EXE");
    ck_assert_ptr_null(strstr(sh("cartfs check ."), "file order"));
}

TEST(an_exe_whose_head_lists_fewer_maps_than_the_file_has_is_not_believed)
{
    write_game(false);
    write_set((struct ted5_sample){CFS_TED5_CARMACK, .side_on = true, .maps = 8}, KEEN, "head");
    sh("cartfs ls . maps/07");
    assert_contains(sh("cartfs check ."), "numbered in file order");
    assert_contains(sh_fails(1, "cartfs expand ."),
                    "no EXE beside it has a head that lists its maps");
}

static const char *const head_changes[] = {"add . maps/07", "rm . maps/01", "mv . maps/01 maps/07"};

TEST_WITH(a_change_of_the_head_is_refused_until_expand, .repeat = G_N_ELEMENTS(head_changes))
{
    struct cfs_span head = write_game(false);
    assert_contains(sh_fails(1, "cartfs %s", head_changes[_i]),
                    "inside GAME.EXE; run `cartfs expand`");

    assert_contains(sh("cartfs expand ."), "MAPHEAD.CK4: written");

    assert_same_bytes(test_read("MAPHEAD.CK4"), head);
    ck_assert_str_eq(sh("head -2 PATCH.PAT"), "%ext ck4\r\n%maphead MAPHEAD.CK4\r\n");
    ck_assert_ptr_null(strstr(sh("cartfs %s", head_changes[_i]), "goes by the head inside"));
    assert_contains(sh("cartfs expand ."), "no file to write");
}

TEST(a_packed_header_keeps_its_size_until_expand)
{
    write_game(true);
    g_autoptr(cfs_project) project = fixture_open(".");
    struct cfs_span name = CFS_SPAN_TEXT("Guard Post Annex");
    fixture_refuse(project, "maps/01/name.txt", name, CFS_ERROR_NO_SPACE, "or run `cartfs expand`");

    sh("cartfs expand .");

    ck_assert_str_eq(sh("cat PATCH.PAT"), "%ext kdr\r\n%patchfile $100 MAPHEAD.KDR\r\n%end\r\n");
    fixture_save(project, "maps/01/name.txt", name);
    sh("rm GAME.EXE");
    ck_assert_str_eq(sh("cartfs cat . maps/01/name.txt"), "Guard Post Annex\n");
}

TEST(a_mods_own_script_is_not_rewritten_and_gets_a_line_to_add)
{
    write_game(false);
    const char *script = sh("printf '%%%%ext ck4\\n%%%%end\\n' | tee MOD.PAT");

    assert_contains(sh("cartfs expand ."),
                    "MOD.PAT: add this line before its %end: %maphead MAPHEAD.CK4");

    ck_assert_str_eq(sh("cat *.PAT"), script);
    assert_contains(sh("cartfs add . maps/07"), "the game goes by the head inside GAME.EXE");
}

TEST(keen_4s_script_opens_five_more_slots_and_past_those_is_a_warning)
{
    write_game(false);
    sh("cartfs expand .");
    ck_assert_ptr_null(strstr(sh("cartfs add . maps/24"), "plays only"));
    assert_contains(sh("cartfs add . maps/25"), "plays only slots 00 to 19");
    sh("sed -i /%%patch/d PATCH.PAT");
    assert_contains(sh("cartfs add . maps/20"), "plays only slots 00 to 19");
}

TEST(expand_overwrites_no_file)
{
    write_game(false);
    sh("echo mine > maphead.ck4");
    assert_contains(sh_fails(1, "cartfs expand " KEEN), "maphead.ck4: it is in the way");
    ck_assert_str_eq(sh("cat maphead.ck4 && LC_ALL=C ls"),
                     "mine\nGAME.EXE\n" KEEN "\nmaphead.ck4\n");
}

TEST(a_set_that_has_always_had_a_head_file_has_nothing_to_expand)
{
    assert_contains(sh_fails(1, "cartfs expand %s", fixture_sample("ted5")), "no such expansion");
}

TEST(undo_and_redo_cross_an_expand_and_leave_its_files)
{
    struct cfs_span head = write_game(false);
    struct cfs_span data = test_read(KEEN);
    sh("echo Mine | cartfs put . maps/00/name.txt && cartfs expand . && cartfs add . maps/07");
    const char *maps = maps_of(".");

    assert_contains(sh("cartfs undo . 2"), "the files that it wrote beside the image stay");
    ck_assert_str_eq(sh("cartfs cat . maps/00/name.txt"), "Mine\n");
    sh("cartfs undo .");
    assert_same_bytes(test_read(KEEN), data);
    assert_same_bytes(test_read("MAPHEAD.CK4"), head);

    sh("cartfs redo . 3");
    ck_assert_str_eq(maps_of("."), maps);
}

TEST(a_mount_takes_up_the_head_that_expand_writes)
{
    write_game(false);
    sh("mkdir m && cartfs mount " KEEN " m");
    sh_fails(1, "mkdir m/maps/07");
    assert_contains(sh("cat m/ERRORS.txt"), "run `cartfs expand`");

    sh("cartfs expand " KEEN);
    sh_eventually("ls m/pointers/maps");

    sh("mkdir m/maps/07 && cartfs unmount m");
    ck_assert_str_eq(sh("cartfs cat . maps/07/name.txt"), "New map\n");
}

TEST(the_patches_of_an_expanded_set_apply_to_a_stock_one_after_expand)
{
    write_game(false);
    sh("mkdir stock && cp GAME.EXE " KEEN " stock");
    sh("cartfs expand . && cartfs add . maps/07 && cartfs patch create . patches");

    assert_contains(sh_fails(1, "cartfs patch apply patches stock stock"), "run `cartfs expand`");
    sh("cartfs expand stock && cartfs patch apply patches stock stock");

    ck_assert_str_eq(maps_of("stock"), maps_of("."));
}

TEST_WITH(patches_that_change_the_head_name_the_script_to_ship, .repeat = 2, .one_in = 2)
{
    const char *advice = "ship the whole set with PATCH.PAT";
    write_game(_i);
    sh("mkdir stock && cp *.* stock && cartfs expand stock && cartfs expand .");
    sh("echo A | cartfs put . maps/00/name.txt");
    ck_assert_ptr_null(strstr(sh("cartfs patch create . renamed"), "ship"));

    sh("cartfs add . maps/07");

    assert_contains(sh("cartfs patch create . patches"), advice);
    assert_contains(sh("cartfs patch apply patches stock elsewhere"), advice);
    ck_assert_str_eq(maps_of("elsewhere"), maps_of("."));
    ck_assert_str_eq(sh("cartfs patch apply patches stock stock"), "");
}

TEST(patches_of_a_head_that_no_script_can_load_say_so)
{
    sh("cartfs new GAMEMAPS.C3D && cartfs add . maps/00");
    assert_contains(sh("cartfs patch create . patches"), "play the set in a port");
}

TEST(patches_of_a_game_that_reads_its_head_file_need_nothing_else)
{
    sh("cartfs new GAMEMAPS.WL6 && cartfs add . maps/00");
    ck_assert_ptr_null(strstr(sh("cartfs patch create . patches"), "warning"));
}
