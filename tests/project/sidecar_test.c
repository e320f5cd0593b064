#include <unistd.h>

#include "support/fixture.h"

#define SIDECAR "ted5/GAMEMAPS.WL6.cartfs"
#define SAVE_AND_REFUSAL                                                                           \
    "echo A | cartfs put ted5 maps/00/name.txt && ! echo B | cartfs put ted5 maps/00/size.txt"

static const struct {
    const char *image, *sidecar;
} modes[] = {
    {"600", "d 700\nf 600\n"},
    {"644", "d 755\nf 644\n"},
    {"660", "d 770\nf 660\n"},
};

TEST_WITH(the_sidecar_is_as_open_as_the_image_whatever_the_umask, .repeat = G_N_ELEMENTS(modes))
{
    sh("umask 027 && chmod %s %s && " SAVE_AND_REFUSAL, modes[_i].image, fixture_sample("ted5"));
    ck_assert_str_eq(sh("find " SIDECAR " -printf '%%y %%m\\n' | sort -u"), modes[_i].sidecar);
}

static const char *needs_root(void)
{
    return geteuid() == 0 ? NULL : "only root can give files away";
}

TEST_WITH(a_save_by_root_leaves_everything_to_the_images_owner, .repeat = 1, .skip = needs_root)
{
    fixture_sample("ted5");
    sh("chown -R 1234:567 ted5 && " SAVE_AND_REFUSAL);
    ck_assert_str_eq(sh("find ted5 -printf '%%U:%%G\\n' | sort -u"), "1234:567\n");
}
