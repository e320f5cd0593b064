/* Another ROM under an old sidecar's name, and other programs' changes to the same ROM. */
#include "support/sides.h"

#define NEW_HISTORY "a new history starts"

/* Three grids of the sample; `ours` has a history in which the first has moved. */
static const char *edited, *second, *third;

static void start(const struct sample *sample)
{
    sides_create(sample);
    g_autoptr(GPtrArray) grids = sides_grids();
    edited = grids->pdata[1];
    second = grids->pdata[0];
    third = grids->pdata[2];
    g_autoptr(cfs_project) ours = sides_open("ours");
    sides_move(ours, edited, 1);
}

/* Returns the warnings. */
static const char *shuffle(const char *side, const char *path, uint32_t seed)
{
    g_autoptr(cfs_project) project = sides_open(side);
    return fixture_save(project, path, fixture_shuffled(project, path, seed, 60));
}

static void copy_over_ours(const char *side)
{
    sh("find %s -maxdepth 1 -type f -exec cp {} ours \\;", side);
}

static void assert_original_is(const char *sidecar_folder, const char *side)
{
    char **originals = test_glob(test_format("ours/*.cartfs/%s/*", sidecar_folder));
    for (char **original = originals; *original; original++) {
        sh("cmp %s %s/%s", *original, side, test_basename(*original));
    }
}

static void assert_next_save_starts_anew_from(const char *side)
{
    assert_contains(shuffle("ours", third, 9), NEW_HISTORY);
    assert_original_is("original", side);
    sh("cartfs undo %s && diff -r -x '*.cartfs' ours %s", sides_image("ours"), side);
    assert_contains(sh_fails(1, "cartfs undo %s", sides_image("ours")), "nothing to undo");
}

static void assert_next_save_keeps_the_history(void)
{
    ck_assert_ptr_null(strstr(shuffle("ours", third, 9), NEW_HISTORY));
    assert_original_is("original", "base");
    sh("! ls -d ours/*.cartfs/earlier");
}

TEST_WITH(the_clean_rom_under_the_old_name_starts_a_new_history, .repeat = sample_count(),
          .one_in = 3)
{
    start(sample_at(_i));
    sh("cp -r ours/*.cartfs/history old-history");
    copy_over_ours("base");

    assert_next_save_starts_anew_from("base");

    sh("diff -r old-history ours/*.cartfs/earlier/1/history");
    assert_contains(sh("cartfs log %s", sides_image("ours")), ".cartfs/earlier/1");
}

TEST_WITH(another_hack_of_the_game_starts_a_new_history, .repeat = 2 * sample_count(), .one_in = 7)
{
    start(sample_at(_i / 2));
    shuffle("theirs", _i % 2 ? edited : second, 2);
    copy_over_ours("theirs");

    assert_next_save_starts_anew_from("theirs");

    assert_original_is("earlier/1/original", "base");
}

TEST(a_clean_rom_starts_a_new_history_though_the_original_was_a_hack)
{
    start(sample_find("smk"));
    sh("rm -r ours/*.cartfs");
    shuffle("ours", edited, 3);
    copy_over_ours("base");
    assert_next_save_starts_anew_from("base");
}

TEST(another_game_starts_a_new_history_even_with_every_step_undone)
{
    start(sample_find("smk"));
    sh("cartfs undo ours/kart.sfc && cp %s ours/kart.sfc", fixture_sample("som"));
    g_autoptr(cfs_project) mana = fixture_open("ours/kart.sfc");
    g_auto(GStrv) grids = fixture_grids(mana, sample_find("som"));

    assert_contains(fixture_save(mana, grids[0], fixture_shuffled(mana, grids[0], 1, 20)),
                    NEW_HISTORY);

    sh("cmp ours/*.cartfs/original/kart.sfc som/mana.sfc");
}

TEST_WITH(a_few_bytes_from_an_emulator_keep_the_history, .repeat = sample_count(), .one_in = 3)
{
    start(sample_at(_i));
    sides_poke("ours", 7, CFS_SPAN_TEXT("\x91"));
    assert_next_save_keeps_the_history();
}

/* The editor's image is built from the clean one, so that nothing lies where cartfs had put it. */
TEST_WITH(an_editor_that_packs_everything_anew_keeps_the_history, .repeat = sample_count(),
          .one_in = 3)
{
    start(sample_at(_i));
    g_autoptr(cfs_project) theirs = sides_open("theirs");
    sides_move(theirs, second, 2);
    sides_move(theirs, edited, 1);
    shuffle("theirs", edited, 3);
    copy_over_ours("theirs");
    assert_next_save_keeps_the_history();
}

TEST(an_editor_that_overwrites_the_one_edited_byte_keeps_the_history)
{
    start(sample_find("smk"));
    sh("cartfs undo ours/kart.sfc");
    sides_set_cell("ours", edited, 0, 0);
    sides_set_cell("theirs", edited, 0, 1);
    copy_over_ours("theirs");
    assert_next_save_keeps_the_history();
}

TEST(a_backup_from_an_earlier_step_keeps_the_history)
{
    start(sample_find("smk"));
    sh("cp ours/kart.sfc backup");
    shuffle("ours", edited, 2);
    shuffle("ours", second, 2);
    sh("cp backup ours/kart.sfc");
    assert_next_save_keeps_the_history();
}

TEST(an_edit_that_was_edited_back_is_not_missed_later)
{
    start(sample_find("smk"));
    sh("cartfs cat base/kart.sfc %s | cartfs put ours/kart.sfc %s", edited, edited);
    shuffle("theirs", second, 2);
    copy_over_ours("theirs");
    assert_next_save_keeps_the_history();
}

TEST(looking_at_another_rom_sets_nothing_aside)
{
    start(sample_find("smk"));
    shuffle("theirs", second, 2);
    sh("cp ours/kart.sfc mine");
    copy_over_ours("theirs");

    assert_contains(sh("cartfs log ours/kart.sfc"), "this history is of another ROM");
    assert_contains(sh("cartfs patch create ours/kart.sfc p.bps"), "original is of another ROM");
    assert_contains(sh_fails(1, "cartfs diff ours/kart.sfc"), "original is of another ROM");
    sh_fails(1, "cartfs undo ours/kart.sfc");

    sh("cp mine ours/kart.sfc && cartfs undo ours/kart.sfc && cmp ours/kart.sfc base/kart.sfc");
}

TEST(a_rom_that_is_renamed_with_its_sidecar_keeps_its_original)
{
    start(sample_find("smk"));
    sh("cd ours && mv kart.sfc hack.smc && mv kart.sfc.cartfs hack.smc.cartfs");

    sh("cartfs patch create ours/hack.smc hack.bps");
    sh("cartfs patch apply hack.bps base/kart.sfc patched && cmp patched ours/hack.smc");
    sh("cartfs undo ours/hack.smc && cartfs redo ours/hack.smc");
    ck_assert_str_eq(sh("ls ours/hack.smc.cartfs/original"), "hack.smc\n");
    sh("cmp base/kart.sfc ours/hack.smc.cartfs/original/hack.smc");
}

TEST(a_set_that_is_renamed_with_its_sidecar_keeps_its_original)
{
    start(sample_find("ted5"));
    sh("cartfs add ours maps/06 && cd ours && mv MAPHEAD.WL6 maphead.sod");
    sh("cd ours && mv GAMEMAPS.WL6 gamemaps.sod && mv GAMEMAPS.WL6.cartfs gamemaps.sod.cartfs");

    sh("cartfs add ours maps/07");

    sh("cmp base/GAMEMAPS.WL6 ours/*.cartfs/original/gamemaps.sod");
    sh("cmp base/MAPHEAD.WL6 ours/*.cartfs/original/maphead.sod");
    assert_contains(sh_fails(1, "cartfs diff ours"), "maps/06/plane0: added");
}

TEST(each_history_that_is_set_aside_gets_its_own_folder_and_one_warning)
{
    start(sample_find("smk"));
    copy_over_ours("base");
    assert_contains(shuffle("ours", edited, 2), "earlier/1");
    ck_assert_ptr_null(strstr(shuffle("ours", edited, 3), NEW_HISTORY));
    copy_over_ours("base");
    assert_contains(shuffle("ours", edited, 4), "earlier/2");
    sh("cd ours/*.cartfs && [ original/kart.sfc -ef earlier/1/original/kart.sfc ]");
}

/* These are the states in which a crash can leave the sidecar. */
TEST_WITH(setting_aside_is_finished_after_a_crash, .repeat = 3, .one_in = 3)
{
    static const char *const moves[] = {"true", "mv original earlier/pending",
                                        "mv original history earlier/pending"};
    start(sample_find("smk"));
    shuffle("theirs", second, 2);
    copy_over_ours("theirs");
    sh("cd ours/*.cartfs && mkdir -p earlier/pending && %s", moves[_i]);

    assert_next_save_starts_anew_from("theirs");

    assert_original_is("earlier/1/original", "base");
    sh("[ -s ours/*.cartfs/earlier/1/history/state ]");
}
