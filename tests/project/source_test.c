/* Files that are given as an image and are none. */
#include "support/fixture.h"

static const struct {
    const char *make, *cause;
} others[] = {
    {"true", "this file is empty"},
    {"printf PATCHEOF", "`cartfs patch apply`"},
    {"seq 100 | gzip", "packed with gzip"},
    {"echo version https://git-lfs.github.com/spec/v1", "`git lfs pull`"},
    {"seq 100", "this is no game that cartfs knows"},
};

TEST_WITH(a_file_that_is_no_image_is_named_as_what_it_is, .repeat = G_N_ELEMENTS(others))
{
    sh("%s > game.sfc", others[_i].make);

    assert_contains(sh_fails(1, "cartfs info game.sfc"), others[_i].cause);
}
