#include "games/profile/scene.h"

#define FOLDER "config/cartfs/profiles/"
#define CARTFS "XDG_CONFIG_HOME=$PWD/config cartfs "
#define KART_PROFILE TEST_ROOT "/profiles/mario-kart-tracks.profile"

static void move_profile_to_folder(void)
{
    fixture_sample("profile");
    sh("mkdir -p " FOLDER);
    sh("mv " MOTH ".profile " FOLDER "moth.profile");
}

TEST(a_profile_is_found_beside_a_link_and_else_beside_its_target)
{
    fixture_sample("profile");
    sh("ln -s " MOTH " link");
    assert_contains(sh("cartfs info link"), "/" MOTH ".profile\n");

    sh("cp " MOTH ".profile link.profile");
    assert_contains(sh("cartfs info link"), "/link.profile\n");
}

TEST(a_profile_in_the_folder_is_found_through_any_container)
{
    move_profile_to_folder();
    sh("truncate --size 512 copier-header");
    sh("cat copier-header " MOTH " > moth.smc");
    sh("zip -q moth.zip moth.smc");

    assert_contains(sh(CARTFS "info moth.zip"), FOLDER "moth.profile\n");
    assert_contains(sh_fails(1, "cartfs info moth.zip"), "no game that cartfs knows");
}

TEST(two_profiles_that_fit_are_both_named)
{
    move_profile_to_folder();
    sh("cp " FOLDER "moth.profile " FOLDER "twin.profile");

    assert_contains(sh_fails(1, CARTFS "ls " MOTH), "twin.profile fit; remove one");
    sh(CARTFS "ls --profile " FOLDER "twin.profile " MOTH);
}

TEST(a_profile_wins_over_a_built_in_game_unless_that_is_named)
{
    const char *kart = fixture_sample("smk");
    sh("mkdir -p " FOLDER);
    sh("cp " KART_PROFILE " " FOLDER);

    /* Only the built-in game has a themes folder. */
    sh_fails(1, CARTFS "ls %s themes", kart);
    sh(CARTFS "ls --game smk %s themes", kart);
    assert_contains(sh_fails(1, "cartfs ls --game smk --profile " KART_PROFILE " %s", kart),
                    "does not extend smk");
}

TEST(a_broken_profile_stops_only_the_images_that_it_is_for)
{
    move_profile_to_folder();
    sh("sed -i 's/^platform.*/platfrom = snes/' " FOLDER "moth.profile");
    assert_contains(sh_fails(1, CARTFS "ls " MOTH), "moth.profile:4: [profile] has no key");
    ck_assert_ptr_null(strstr(sh(CARTFS "check %s", fixture_sample("smk")), "moth"));
}

TEST(a_profile_with_an_unreadable_match_is_mentioned)
{
    move_profile_to_folder();
    sh("sed -i 's/0x7fc0/7fc0/' " FOLDER "moth.profile");
    assert_contains(sh_fails(1, CARTFS "ls " MOTH), "moth.profile:5: `7fc0` is no");
    const char *kart = fixture_sample("smk");
    assert_contains(sh(CARTFS "check %s", kart), "moth.profile:5: `7fc0` is no");
    ck_assert_str_eq(sh(CARTFS "info %s", kart), sh("cartfs info %s", kart));
}
