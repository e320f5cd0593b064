#include <errno.h>

#include "cartfs/fuse/advice.h"

#include "support/test.h"

static const struct {
    struct cfs_surroundings around;
    const char *advice;
} cases[] = {
    {{.is_on_windows_drive = true, .is_in_container = true}, "Windows drive"},
    {{.apparmor_forbids = true}, "AppArmor"},
    {{.lacks_allow_other = true}, "user_allow_other"},
    {{.is_in_container = true}, "--cap-add SYS_ADMIN"},
    {{.is_root = true, .lacks_allow_other = true, .is_in_container = true}, "--cap-add SYS_ADMIN"},
    {{.is_root = true, .apparmor_forbids = true, .is_on_windows_drive = true}, "dmesg"},
};

TEST(a_refused_mount_gets_the_advice_that_applies)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_contains(cfs_advice_for_mount(&cases[i].around), cases[i].advice);
    }
}

TEST(only_a_container_is_told_to_pass_the_device)
{
    g_autofree char *inside =
        cfs_advice_for_device(&(struct cfs_surroundings){.is_in_container = true}, ENOENT);
    g_autofree char *outside = cfs_advice_for_device(&(struct cfs_surroundings){0}, ENOENT);
    assert_contains(inside, "--device /dev/fuse");
    ck_assert_str_eq(outside, "run `sudo modprobe fuse`");
}
