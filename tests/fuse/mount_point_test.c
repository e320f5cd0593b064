/* What a mount needs from the system. Each test has a mount namespace with a /dev of its own. */
#include <sched.h>
#include <sys/mount.h>

#include "fuse/mounted.h"

#define AS_NOBODY "setpriv --reuid=65534 --regid=65534 --clear-groups "

static const char *needs_root(void)
{
    int status = 1;
    const char *probe = "unshare -m sh -c 'mount -t tmpfs none /dev && mknod /dev/null c 1 3'";
    g_autofree char *complaint = NULL;
    g_spawn_command_line_sync(probe, NULL, &complaint, &status, NULL);
    return status == 0 ? needs_fuse() : "only root can make a /dev of its own";
}

/* `mode` is that of /dev/fuse; NULL leaves it out. The working folder, with a copy of cartfs, then
 * lies at /mnt, where any user can reach it, and belongs to nobody. */
static void enter_system(const char *mode)
{
    prepare_sample();
    ck_assert_int_eq(unshare(CLONE_NEWNS), 0);
    ck_assert_int_eq(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), 0);
    sh("cp \"$(command -v cartfs)\" . && chown -R 65534:65534 . && mount --bind . /mnt");
    sh("mount -t tmpfs -o mode=755 none /dev && mknod -m 666 /dev/null c 1 3");
    if (mode) {
        sh("mknod -m %s /dev/fuse c 10 229", mode);
    }
    ck_assert_int_eq(chdir("/mnt"), 0);
}

static const struct {
    const char *mode, *cause, *cure;
} devices[] = {
    {NULL, "cartfs: /dev/fuse: No such file or directory; ", "modprobe fuse"},
    {"600", "cartfs: /dev/fuse: Permission denied; ", "mode 0666"},
};

TEST_WITH(a_device_that_will_not_open_gets_one_line_with_cause_and_cure,
          .repeat = G_N_ELEMENTS(devices), .skip = needs_root)
{
    enter_system(devices[_i].mode);
    const char *output = sh_fails(1, AS_NOBODY "./cartfs mount $IMAGE mnt");
    assert_contains(output, devices[_i].cause);
    assert_contains(output, devices[_i].cure);
    ck_assert_str_eq(strchr(output, '\n'), "\n");

    sh(AS_NOBODY "./cartfs put $IMAGE $PLANE new && ./cartfs cat $IMAGE $PLANE | cmp - new");
}

TEST_WITH(a_user_mounts_saves_and_unmounts_without_root, .skip = needs_root)
{
    enter_system("666");
    /* The runner cannot see this namespace, so the mount must end however the commands do. */
    sh("trap 'umount -lq mnt || true' EXIT; " AS_NOBODY "bash -ec '"
       "./cartfs mount $IMAGE mnt; [ -O $FILE -a -G $FILE ]; cp new $FILE; ./cartfs unmount mnt; "
       "[ ! -e $FILE ]; ./cartfs cat $IMAGE $PLANE | cmp - new'");
    ck_assert_str_eq(sh("find ted5 ! -user 65534"), "");
}
