/* A mod's data file and head are those that its CKPatch script loads. */
#include "games/ted5/sets.h"

#define LOADS_BOTH                                                                                 \
    "%ext ck4\r\n%gamemaps data\\levels.ck4\r\n%maphead \"DATA\\\\HEAD.BIN\"\r\n%end\r\n"

/* The stock set has mazes. The mod's has other levels, no banner, and names that say nothing. */
static void write_mod(void)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS.CK4", "MAPHEAD.CK4");
    sh("mkdir Data");
    write_set((struct ted5_sample){CFS_TED5_CARMACK, .signature = "unknown.", .side_on = true},
              "Data/Levels.ck4", "Data/head.bin");
    test_write("MOD.PAT", CFS_SPAN_TEXT(LOADS_BOTH));
}

static const char *const images[] = {".", "MOD.PAT", "Data/Levels.ck4"};

TEST_WITH(the_folder_the_script_and_the_data_file_open_the_mod, .repeat = G_N_ELEMENTS(images))
{
    write_mod();
    struct cfs_span stock_head = test_read("MAPHEAD.CK4");
    g_autoptr(cfs_project) project = fixture_open(images[_i]);
    assert_same_bytes(fixture_content(project, PLANE_0), sample_plane(true, 1, 0));

    sh("cartfs add %s maps/09", images[_i]);

    ck_assert_uint_gt(header_offset("Data/head.bin", 9), 0);
    assert_same_bytes(test_read("MAPHEAD.CK4"), stock_head);
}

TEST(the_stock_file_still_opens_by_its_name)
{
    write_mod();
    g_autoptr(cfs_project) project = fixture_open("GAMEMAPS.CK4");
    assert_same_bytes(fixture_content(project, PLANE_0), sample_plane(false, 1, 0));
}

TEST(scripts_that_disagree_make_the_folder_ambiguous)
{
    write_mod();
    test_write("STOCK.PAT", CFS_SPAN_TEXT("%ext ck4\n%end\n"));
    assert_contains(sh_fails(1, "cartfs ls ."), "MOD.PAT and STOCK.PAT disagree");
    assert_contains(sh("cartfs info STOCK.PAT"), "GAMEMAPS.CK4");
}

TEST(a_missing_head_fails_a_named_script_and_is_otherwise_a_warning)
{
    write_mod();
    sh("rm Data/head.bin");
    assert_contains(sh_fails(1, "cartfs ls MOD.PAT"),
                    "line 3 loads DATA\\HEAD.BIN, which is missing");
    assert_contains(sh("cartfs check ."),
                    "MOD.PAT loads the head DATA\\HEAD.BIN, which is missing");
}

TEST(a_script_that_cannot_be_read_is_a_warning)
{
    write_mod();
    test_write("MOD.PAT", CFS_SPAN_TEXT("%ext ck4\n%typo\n%end\n"));
    assert_contains(sh("cartfs check ."), "a script is not followed: MOD.PAT: line 2");
}

TEST(a_folder_whose_maps_only_a_faulty_script_leads_to_names_the_fault)
{
    write_mod();
    sh("rm GAMEMAPS.CK4 MAPHEAD.CK4 Data/Levels.ck4");
    assert_contains(sh_fails(1, "cartfs ls ."),
                    "MOD.PAT: line 2 loads data\\levels.ck4, which is missing");

    test_write("MOD.PAT", CFS_SPAN_TEXT("%ext ck4\n%typo\n%end\n"));
    assert_contains(sh_fails(1, "cartfs ls ."), "MOD.PAT: line 2: CKPatch has no command %typo");
}

TEST(a_head_inside_an_object_file_gives_the_numbers_and_is_never_written)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS.CK4", "head");
    poke("head", 2 + 4 * 9, 4, header_offset("head", 1));
    poke("head", 2 + 4 * 1, 4, 0);
    sh("{ head -c 122 /dev/zero; cat head; } > CK4MHEAD.OBJ");
    test_write("MOD.PAT", CFS_SPAN_TEXT("%ext ck4\n%ckmhead.obj ck4mhead.obj\n%end\n"));

    ck_assert_str_eq(sh("cartfs cat . maps/09/name.txt"), "Guard Post\n");
    assert_contains(sh_fails(1, "cartfs add . maps/01"), "inside CK4MHEAD.OBJ");
    assert_contains(sh("cartfs expand ."), "%maphead MAPHEAD.CK4");
    assert_same_bytes(test_read("MAPHEAD.CK4"), test_read("head"));
}
