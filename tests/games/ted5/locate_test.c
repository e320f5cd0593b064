/* Folders as mods leave them: with renamed data files, and the stock one still there. */
#include "games/ted5/sets.h"

static const struct ted5_sample stock = {.packing = CFS_TED5_CARMACK};

static const char *const images[] = {".", "MAPHEAD.KDR", "newmaps.kdr"};

TEST_WITH(a_head_leads_to_the_renamed_file_that_it_fits, .repeat = 2 * G_N_ELEMENTS(images))
{
    enum cfs_ted5_packing packing = _i % 2 ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK;
    write_set((struct ted5_sample){.packing = packing}, "GAMEMAPS.KDR", "MAPHEAD.KDR");
    write_set((struct ted5_sample){.packing = packing, .side_on = true}, "newmaps.kdr",
              "MAPHEAD.KDR");
    struct cfs_span untouched = test_read("GAMEMAPS.KDR");

    sh("echo Mine | cartfs put %s maps/00/name.txt", images[_i / 2]);

    assert_same_bytes(test_read("GAMEMAPS.KDR"), untouched);
    ck_assert_str_eq(sh("cartfs cat newmaps.kdr maps/00/name.txt"), "Mine\n");
    assert_contains(sh("cartfs check ."), "GAMEMAPS.KDR is another data file");
}

TEST(a_head_that_fits_the_stock_file_in_part_makes_the_folder_ambiguous)
{
    write_set(stock, "GAMEMAPS.CK4", "MAPHEAD.CK4");
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK, .maps = 8}, "NEW.CK4",
              "MAPHEAD.CK4");
    assert_contains(sh_fails(1, "cartfs ls ."), "GAMEMAPS.CK4: NEW.CK4 could be meant as well");
    assert_contains(sh("cartfs check GAMEMAPS.CK4"),
                    "MAPHEAD.CK4 is neither read nor updated: it belongs to NEW.CK4");
    ck_assert_str_eq(sh("cartfs cat NEW.CK4 maps/07/name.txt"), "Guard Post\n");
}

TEST(a_copy_of_the_data_file_does_not_take_its_head)
{
    write_set(stock, "GAMEMAPS.WL6", "MAPHEAD.WL6");
    sh("cp GAMEMAPS.WL6 BACKUP.WL6 && echo Mine | cartfs put . maps/00/name.txt");
    ck_assert_str_eq(sh("cartfs cat GAMEMAPS.WL6 maps/00/name.txt"), "Mine\n");
    assert_contains(sh("cartfs check ."), "BACKUP.WL6 is another data file");
}

TEST(the_games_other_files_are_not_taken_for_maps)
{
    write_set(stock, "GAMEMAPS.WL6", "MAPHEAD.WL6");
    sh("seq 99999 > AUDIOT.WL6 && touch CONFIG.WL6");
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
    assert_contains(sh_fails(1, "cartfs ls AUDIOT.WL6"), "no game that cartfs knows");
}

static const struct {
    const char *banner, *head;
} renamed_files[] = {
    {"TED6v1.0", "elsewhere"},
    {"CED0.7:a whole sentence of an editor's", "elsewhere"},
    {"an editor that nobody knows", "maphead.wl6"},
    {"", "MAPHEAD.WL6"},
};

TEST_WITH(a_renamed_file_opens_by_its_banner_or_its_head, .repeat = G_N_ELEMENTS(renamed_files))
{
    write_set(
        (struct ted5_sample){.packing = CFS_TED5_CARMACK, .signature = renamed_files[_i].banner},
        "MYMOD.WL6", renamed_files[_i].head);
    ck_assert_str_eq(sh("cartfs cat MYMOD.WL6 maps/01/name.txt"), "Guard Post\n");
}
