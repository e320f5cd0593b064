/* Two authors and real git. The test's folder is the repository, with the branches left and right.
 */
#include <unistd.h>

#include "support/sides.h"

#define MAP "tracks/07-mario-circuit-1/map.bin"
#define SET "wolf/GAMEMAPS.WL6"
#define GRID "levels/maps/04.txt"

static void start_repository(void)
{
    g_setenv("GIT_CONFIG_NOSYSTEM", "1", TRUE);
    g_setenv("GIT_EDITOR", "true", TRUE);
    sh("git config --global user.name Test && git config --global user.email test@example.org");
    sh("git init -q -b main repo");
    ck_assert_int_eq(chdir("repo"), 0);
}

static void commit(void)
{
    sh("git add -A && git commit -qm edit");
}

/* Each author has a clone of their own, so no sidecar goes along to the other branch. */
static void start_branch(const char *name)
{
    sh("git checkout -q -B %s main && find . -name '*.cartfs' -prune -exec rm -r {} +", name);
}

/* Moves the sample into the repository under another folder's name. */
static void add_sample(const char *sample, const char *folder)
{
    fixture_sample(sample);
    sh("mv %s \"%s\"", sample, folder);
}

/* Gives cell `index` of a grid's file the value 7. */
static void paint(const char *image, const char *path, size_t index)
{
    g_autoptr(cfs_project) project = fixture_open(image);
    size_t width = fixture_asset(project, path)->kind->shape.grid.cell_width;
    fixture_save(project, path,
                 fixture_patched(fixture_content(project, path), index * width, test_hex("07")));
}

static bool is_painted(const char *image, const char *path, size_t index)
{
    g_autoptr(cfs_project) project = fixture_open(image);
    size_t width = fixture_asset(project, path)->kind->shape.grid.cell_width;
    return cfs_span_u8(fixture_content(project, path), index * width) == 7;
}

static void paint_on_branch(const char *branch, const char *image, const char *path, size_t index)
{
    start_branch(branch);
    ck_assert(!is_painted(image, path, index));
    paint(image, path, index);
    commit();
}

static void start_with_a_rom(void)
{
    start_repository();
    add_sample("smk", "rom");
    sh("cartfs git-setup rom/kart.sfc");
    commit();
}

static void start_with_a_set(void)
{
    start_repository();
    add_sample("ted5", "wolf");
    sh("cartfs git-setup wolf");
    commit();
}

static void assert_clean_and_sound(const char *image)
{
    ck_assert_str_eq(sh("git status --porcelain"), "");
    sh("cartfs check %s", image);
}

TEST_WITH(git_diffs_and_merges_a_rom_by_its_levels, .repeat = 2, .one_in = 2)
{
    start_with_a_rom();
    if (_i == 1) {
        /* What the manual of the first release had users type. */
        sh("echo '*.sfc -text diff=cartfs merge=cartfs' > .gitattributes");
        sh("git config diff.cartfs.textconv 'cartfs textconv'");
        sh("git config merge.cartfs.driver 'cartfs merge %%O %%A %%B -o %%A'");
        commit();
    }
    paint_on_branch("left", "rom/kart.sfc", MAP, 1);
    paint_on_branch("right", "rom/kart.sfc", MAP, 2);
    assert_contains(sh("git diff main left"), MAP "\n   # track map");

    sh("git merge left");
    ck_assert(is_painted("rom/kart.sfc", MAP, 1) && is_painted("rom/kart.sfc", MAP, 2));
    assert_clean_and_sound("rom/kart.sfc");
}

TEST(a_conflict_leaves_the_rom_as_ours_until_a_side_is_chosen)
{
    start_with_a_rom();
    paint_on_branch("left", "rom/kart.sfc", MAP, 0);
    start_branch("right");
    sh("cartfs cat rom/kart.sfc " MAP
       " | (printf '\\11'; tail -c +2) | cartfs put rom/kart.sfc " MAP);
    paint("rom/kart.sfc", MAP, 5);
    commit();

    assert_contains(sh_fails(1, "git merge left"), "conflict: " MAP ": cell 0,0");
    sh("git show right:rom/kart.sfc | cmp - rom/kart.sfc");
    assert_contains(sh_fails(1, "cartfs git-merge rom/kart.sfc"), "--ours or --theirs");

    sh("cd rom && cartfs git-merge --theirs kart.sfc");
    ck_assert(is_painted("rom/kart.sfc", MAP, 0) && is_painted("rom/kart.sfc", MAP, 5));
    commit();
    assert_contains(sh_fails(2, "cartfs git-merge rom/kart.sfc"), "no unfinished merge");
}

TEST_WITH(a_roms_conflict_can_be_settled_after_a_command_that_names_no_commit, .repeat = 2,
          .one_in = 2)
{
    start_with_a_rom();
    paint_on_branch("left", "rom/kart.sfc", MAP, 0);
    sh("git reset -q main && git stash -q && git reset -q --hard left@{1}");
    start_branch("right");
    sh("cartfs cat rom/kart.sfc " MAP
       " | (printf '\\11'; tail -c +2) | cartfs put rom/kart.sfc " MAP);
    paint("rom/kart.sfc", MAP, 5);
    commit();
    sh_fails(1, "%s", _i == 0 ? "git merge --squash left" : "git stash pop");

    sh("cartfs git-merge --theirs rom/kart.sfc");
    ck_assert(is_painted("rom/kart.sfc", MAP, 0) && is_painted("rom/kart.sfc", MAP, 5));
}

TEST(setup_names_only_the_image_and_can_be_repeated)
{
    start_repository();
    add_sample("wily", "a [b] 50%");
    sh("mv a*/*.md 'a [b] 50%%/wily (E).md' && echo Hello > README.md");
    sh("printf '*.png binary\\r\\n*.wav binary' > .gitattributes");
    sh("cd a* && cartfs git-setup --game wily wily*.md && cartfs git-setup --game wily wily*.md");

    ck_assert_str_eq(sh("grep -c $'\\r$' .gitattributes"), "3\n");
    ck_assert_str_eq(sh("cat .gitignore"), "*.cartfs/\n");
    assert_contains(sh("git check-attr diff README.md"), "unspecified");
    assert_contains(sh("git check-attr merge a*/wily*.md"), "merge: cartfs-a%20");
    commit();
    assert_contains(sh("git show -- a*/wily*.md"), "a row a line");
}

TEST(a_game_with_a_profile_merges_in_another_clone)
{
    start_repository();
    const struct sample *sample = &sides_toy;
    sh("mkdir 'my game'");
    sample->write("my game");
    g_autofree char *image = g_build_filename("my game", sample->image, NULL);
    sh("cartfs git-setup '%s'", image);
    commit();
    paint_on_branch("left", image, "rooms/00.bin", 2);
    paint_on_branch("right", image, "rooms/00.bin", 3);

    sh("git clone -q . ../clone && cd ../clone && cartfs git-setup '%s'", image);
    ck_assert_int_eq(chdir("../clone"), 0);
    sh("rm -rf ../repo && git merge origin/left");
    ck_assert(is_painted(image, "rooms/00.bin", 2) && is_painted(image, "rooms/00.bin", 3));
    ck_assert_str_eq(sh("git status --porcelain"), "");
}

TEST(setup_says_what_is_missing)
{
    const char *image = fixture_sample("smk");
    assert_contains(sh_fails(1, "GIT_CEILING_DIRECTORIES=$PWD/.. cartfs git-setup %s", image),
                    "no git repository");
    start_repository();
    assert_contains(sh_fails(1, "cartfs git-setup ../%s", image), "not in the repository");
    ck_assert_str_eq(sh("ls -A"), ".git\n");
}

static const char *const ways[] = {"git merge left", "git rebase left"};

TEST_WITH(git_merges_a_set_level_by_level, .repeat = G_N_ELEMENTS(ways), .one_in = 2)
{
    start_with_a_set();
    paint_on_branch("left", SET, "maps/00/plane1.bin", 70);
    paint_on_branch("right", SET, "maps/01/plane1.bin", 71);
    const char *diff = sh("git diff main left");
    assert_contains(diff, "maps/00/plane1.bin");
    ck_assert_ptr_null(strstr(diff, "maps/01/"));

    sh("%s", ways[_i]);
    ck_assert(is_painted(SET, "maps/00/plane1.bin", 70) &&
              is_painted(SET, "maps/01/plane1.bin", 71));
    assert_clean_and_sound(SET);
}

static void change_on_branch(const char *branch, const char *command)
{
    start_branch(branch);
    sh("%s", command);
    commit();
}

TEST_WITH(git_merges_levels_that_both_authors_added, .repeat = G_N_ELEMENTS(ways), .one_in = 2)
{
    start_with_a_set();
    change_on_branch("left",
                     "cartfs add wolf maps/06 && echo Left | cartfs put wolf maps/06/name.txt");
    change_on_branch("right",
                     "cartfs add wolf maps/07 && echo Right | cartfs put wolf maps/07/name.txt");
    assert_contains(sh("git diff main left"), "\n+maps/06/name.txt");

    sh("%s", ways[_i]);
    ck_assert_str_eq(sh("cartfs ls wolf by-name | tail -2"), "by-name/06-Left\nby-name/07-Right\n");
    assert_clean_and_sound(SET);
}

static const char *const changes_to_the_head[] = {
    "cartfs add wolf maps/06",
    "cartfs rm wolf maps/05",
    "cartfs mv wolf maps/04 maps/05 --swap",
};

/* Git then takes that side's head without asking the driver. */
TEST_WITH(git_merges_a_set_whose_head_only_one_side_changed,
          .repeat = 2 * G_N_ELEMENTS(changes_to_the_head), .one_in = 3)
{
    start_with_a_set();
    change_on_branch("left", changes_to_the_head[_i / 2]);
    const char *levels = sh("cartfs ls wolf by-name");
    paint_on_branch("right", SET, "maps/01/plane1.bin", 71);

    sh(_i % 2 ? "git checkout -q left && git merge right" : "git merge left");
    ck_assert_str_eq(sh("cartfs ls wolf by-name"), levels);
    ck_assert(is_painted(SET, "maps/01/plane1.bin", 71));
    assert_clean_and_sound(SET);
}

TEST(an_edit_merged_by_git_follows_a_swap)
{
    start_with_a_set();
    change_on_branch("left", "cartfs mv wolf maps/00 maps/01 --swap && cartfs add wolf maps/06");
    paint_on_branch("right", SET, "maps/00/plane1.bin", 71);

    sh("git merge left");
    ck_assert_str_eq(sh("cartfs cat wolf maps/01/name.txt"), "Cellar\n");
    ck_assert(is_painted(SET, "maps/01/plane1.bin", 71) &&
              !is_painted(SET, "maps/00/plane1.bin", 71));
}

TEST(a_conflict_in_a_set_is_settled_for_all_its_files)
{
    start_with_a_set();
    change_on_branch("left",
                     "cartfs add wolf maps/06 && echo Left | cartfs put wolf maps/00/name.txt");
    change_on_branch("right", "echo Right | cartfs put wolf maps/00/name.txt");
    assert_contains(sh_fails(1, "git merge left"), "conflict: maps/00/name.txt");

    sh("cartfs git-merge --ours " SET);
    commit();
    ck_assert_str_eq(sh("cartfs cat wolf maps/00/name.txt"), "Right\n");
    sh("cartfs ls wolf maps/06");
    assert_clean_and_sound(SET);
}

TEST(a_cherry_pick_of_a_set_stops_and_says_how_to_finish)
{
    start_with_a_set();
    paint_on_branch("left", SET, "maps/00/plane1.bin", 70);
    paint_on_branch("right", SET, "maps/01/plane1.bin", 71);
    assert_contains(sh_fails(1, "git cherry-pick left"), "run `cartfs git-merge` on it");

    sh("cartfs git-merge wolf && git add wolf && git cherry-pick --continue");
    ck_assert(is_painted(SET, "maps/00/plane1.bin", 70) &&
              is_painted(SET, "maps/01/plane1.bin", 71));
    assert_clean_and_sound(SET);
}

TEST(a_merge_picked_against_its_second_parent_is_not_merged_against_its_first)
{
    start_with_a_set();
    paint_on_branch("left", SET, "maps/00/plane1.bin", 70);
    paint_on_branch("right", SET, "maps/01/plane1.bin", 71);
    sh("git merge left");
    paint_on_branch("third", SET, "maps/02/plane1.bin", 72);
    sh_fails(1, "git cherry-pick -m 2 right");

    assert_contains(sh_fails(2, "cartfs git-merge " SET), "use `cartfs merge` on copies");
}

TEST(the_head_of_a_finished_rebase_is_not_merged_in_place_of_a_stash)
{
    start_with_a_set();
    paint_on_branch("left", SET, "maps/00/plane1.bin", 70);
    sh("git update-ref REBASE_HEAD left");
    start_branch("right");
    paint(SET, "maps/02/plane1.bin", 72);
    sh("git stash -q");
    paint_on_branch("right", SET, "maps/01/plane1.bin", 71);
    sh_fails(1, "git stash pop");

    assert_contains(sh_fails(2, "cartfs git-merge " SET), "use `cartfs merge` on copies");
}

static void start_with_a_tree(void)
{
    const char *image = fixture_sample("fe");
    start_repository();
    sh("cartfs extract ../%s levels --view text && cartfs git-setup --tree levels", image);
    commit();
}

static void edit_on_branch(const char *branch, const char *sed_script)
{
    start_branch(branch);
    sh("sed -i '%s' " GRID, sed_script);
    commit();
}

TEST(neighbouring_rows_and_cells_of_a_text_grid_merge)
{
    start_with_a_tree();
    sh("sed -e '4s/^..../0FFC/; 5s/^..../0ff8/; 5s/....$/0ff4/' " GRID " > ../wanted");
    edit_on_branch("left", "4s/^..../0FFC/; 5s/....$/0ff4/");
    edit_on_branch("right", "5s/^..../0ff8/");

    sh("git merge left && cmp " GRID " ../wanted");
    assert_contains(sh("cartfs import ../fe/fe8.gba levels"), "saved maps/04.bin");
}

TEST(only_the_row_with_a_conflict_is_marked)
{
    start_with_a_tree();
    edit_on_branch("left", "4s/^..../0ffc/; 5s/^..../0ff0/");
    edit_on_branch("right", "5s/^..../0ff8/; 6s/^..../0ff4/");

    sh_fails(1, "git merge left");
    ck_assert_str_eq(sh("sed -n 4,10p " GRID " | cut -c 1-4 | xargs"),
                     "0ffc <<<< 0ff8 ==== 0ff0 >>>> 0ff4\n");
}

TEST(an_edit_in_a_tree_is_not_merged_into_a_level_that_was_swapped_in)
{
    const char *image = fixture_sample("ted5");
    start_repository();
    sh("cartfs extract ../%s levels --view text && cartfs git-setup --tree levels", image);
    commit();
    start_branch("left");
    sh("cd levels/maps && mv 00 aside && mv 01 00 && mv aside 01");
    commit();
    start_branch("right");
    sh("sed -i '12s/ 0000/ 0017/10' levels/maps/00/plane1.txt");
    commit();

    assert_contains(sh_fails(1, "git merge left"), "conflict in levels/maps/00/plane1.txt");
}

TEST(grids_of_different_sizes_merge_by_lines)
{
    start_with_a_tree();
    edit_on_branch("left", "2s/ 10$/ 11/; $p");
    edit_on_branch("right", "6s/^..../0ff8/");

    sh("git merge left && cartfs import ../fe/fe8.gba levels");
    ck_assert_str_eq(sh("sed -n '2p; 6s/ .*//p' " GRID), "size 15 11\n0ff8\n");
}

TEST_WITH(the_text_of_an_image_shows_any_change, .repeat = sample_count(), .one_in = 3)
{
    sides_create(sample_at(_i));
    g_autoptr(GPtrArray) grids = sides_grids();
    sides_set_cell("ours", grids->pdata[0], 1, 0);
    sides_poke("theirs", 1, CFS_SPAN_TEXT("\x91"));
    const char *base = sh("cartfs textconv %s", sides_image("base"));
    ck_assert(!g_str_equal(sh("cartfs textconv %s", sides_image("ours")), base));
    ck_assert(!g_str_equal(sh("cartfs textconv %s", sides_image("theirs")), base));
}
