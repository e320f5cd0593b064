#include "support/sides.h"

#define MAP "tracks/07-mario-circuit-1/map.bin"

/* Keeps git from the user's own settings. */
#define GIT "export HOME=$PWD GIT_CONFIG_NOSYSTEM=1 && unset XDG_CONFIG_HOME && cd repo && "

static void commit(const char *branch, const char *side)
{
    sh(GIT "git checkout -q -B %s main && cp ../%s/kart.sfc . && git commit -qam %s", branch, side,
       side);
}

/* Sets it up with the lines that the manual gives, and commits the base. */
static void create_repository(void)
{
    sh("grep -E '^(echo .*gitattributes|git config )' '%s/docs/diff-merge.md' > setup", TEST_ROOT);
    ck_assert_str_eq(sh("wc -l < setup"), "2\n");
    sh("mkdir repo && cp base/kart.sfc repo");
    sh(GIT "git init -q -b main");
    sh(GIT "git config user.name Test && git config user.email test@example.org");
    sh(GIT "sh ../setup");
    sh(GIT "git add . && git commit -qm base");
}

TEST(the_documented_lines_make_git_diff_and_merge_levels)
{
    sides_create(sample_find("smk"));
    create_repository();
    g_autoptr(cfs_project) ours = sides_open("ours");
    g_autoptr(cfs_project) theirs = sides_open("theirs");
    sides_shuffle(ours, MAP, 1, 0, 900);
    sides_shuffle(theirs, MAP, 2, 1, 900);
    commit("left", "ours");
    commit("right", "theirs");

    assert_contains(sh(GIT "git diff main left"), MAP "\n   # track map");
    sh(GIT "git merge -q --no-edit left");
    ck_assert_str_eq(sh(GIT "git status --porcelain"), "");
    sh("%s", sides_merge(""));
    sh("cartfs diff out/kart.sfc repo/kart.sfc");
    sh_fails(1, "cartfs diff theirs/kart.sfc repo/kart.sfc");

    sides_set_cell("ours", MAP, 0, 0);
    sides_set_cell("theirs", MAP, 0, 1);
    commit("left", "ours");
    commit("right", "theirs");
    assert_contains(sh_fails(1, GIT "git merge --no-edit left"), "conflict: " MAP ": cell 0,0");
    sh("cmp repo/kart.sfc theirs/kart.sfc");
}

TEST_WITH(the_text_of_an_image_shows_any_change, .repeat = sample_count())
{
    sides_create(sample_at(_i));
    g_autoptr(GPtrArray) grids = sides_grids();
    sides_set_cell("ours", grids->pdata[0], 1, 0);
    sides_poke("theirs", 1, CFS_SPAN_TEXT("\x91"));
    const char *base = sh("cartfs textconv %s", sides_image("base"));
    ck_assert(!g_str_equal(sh("cartfs textconv %s", sides_image("ours")), base));
    ck_assert(!g_str_equal(sh("cartfs textconv %s", sides_image("theirs")), base));
}
