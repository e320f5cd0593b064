/* What `mv` and `rm` say and refuse. The games' own tests cover what they store. */
#include "support/fixture.h"

static void start(void)
{
    fixture_sample("ted5");
    sh("cp -r ted5 first");
}

static void assert_refused(const char *command, const char *reason)
{
    const char *said = sh_fails(1, "cartfs %s", command);
    assert_contains(said, reason);
    ck_assert_msg(strchr(said, '\n')[1] == '\0', "more than one line: %s", said);
    sh("diff -r -x '*.cartfs' first ted5");
}

TEST(a_level_is_named_as_a_shell_completes_it)
{
    start();
    sh("cartfs mv ted5 ./maps/00/ MAPS/12/");
    ck_assert_str_eq(sh("cartfs cat ted5 maps/12/name.txt"), "Cellar\n");
    assert_contains(sh("cartfs log ted5"), "maps/12");
    sh("cartfs undo ted5 && diff -r -x '*.cartfs' first ted5");
}

TEST(a_move_or_removal_that_cannot_be_changes_nothing)
{
    start();
    assert_refused("mv ted5 maps/00 maps/01", "--swap");
    assert_refused("mv ted5 maps/00 maps/00", "in that slot already");
    assert_refused("mv ted5 maps/20 maps/21", "has no maps/20");
    assert_refused("mv ted5 maps/00 levels/07", "no slot");
    assert_refused("rm ted5 maps/20", "has no maps/20");
    assert_refused("rm ted5 maps/00/name.txt", "no slot");
}

TEST(a_game_with_fixed_levels_says_so)
{
    const char *image = fixture_sample("smk");
    assert_contains(sh_fails(1, "cartfs rm %s tracks/07-mario-circuit-1", image),
                    "Super Mario Kart has no slot");
}
