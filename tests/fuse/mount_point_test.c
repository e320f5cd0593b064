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
        sh("mknod -m %s /dev/fuse c 10 229 && chgrp daemon /dev/fuse", mode);
    }
    ck_assert_int_eq(chdir("/mnt"), 0);
}

static const struct {
    const char *mode, *cause, *cure;
} devices[] = {
    {NULL, "cartfs: /dev/fuse: No such file or directory; ", "modprobe fuse"},
    {"600", "cartfs: /dev/fuse: Permission denied; ", "mode 0666"},
    {"660", "cartfs: /dev/fuse: Permission denied; ", "usermod -aG daemon"},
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

/* The runner cannot see this namespace, so a command that fails must take the mount with it. */
static void run_as_nobody(const char *command)
{
    sh("trap 'umount -lq mnt' ERR; " AS_NOBODY "%s", command);
}

TEST_WITH(a_user_mounts_saves_and_unmounts_without_root, .skip = needs_root)
{
    enter_system("666");
    run_as_nobody("./cartfs mount $IMAGE mnt");
    run_as_nobody("test -O $FILE");
    run_as_nobody("test -G $FILE");

    run_as_nobody("cp new $FILE");
    run_as_nobody("./cartfs unmount mnt");

    run_as_nobody("test ! -e $FILE");
    run_as_nobody("./cartfs cat $IMAGE $PLANE | cmp - new");
    ck_assert_str_eq(sh("find ted5 ! -user 65534"), "");
}

TEST_WITH(a_user_who_may_not_let_others_in_is_told_of_fuse_conf, .skip = needs_root)
{
    enter_system("666");
    sh("echo '#user_allow_other' > conf && mount --bind conf /etc/fuse.conf");
    assert_contains(sh_fails(1, "trap 'umount -lq mnt || true' EXIT; " AS_NOBODY
                                "./cartfs mount $IMAGE mnt -o allow_other"),
                    "refused the mount; allow_other needs the line `user_allow_other`");
}

TEST_WITH(remount_switches_between_read_only_and_writable, .skip = needs_root)
{
    prepare_sample();
    sh("cartfs mount $IMAGE mnt -o ro,noexec && [ $(stat -c %%a $FILE) = 444 ]");
    sh("cartfs $IMAGE mnt -o rw,remount,user_id=0 && [ $(stat -c %%a $FILE) = 644 ] && cp new "
       "$FILE");
    assert_contains(sh_fails(1, "exec 5<> $FILE; cartfs $IMAGE mnt -o remount,ro"),
                    "open for writing");
    sh("cartfs $IMAGE mnt -o remount,ro");
    assert_contains(sh_fails(1, "cp old $FILE"), "Read-only file system");
    assert_contains(sh("findmnt -n -o OPTIONS mnt"), "ro,nosuid,nodev,noexec");
    assert_contains(sh_fails(1, "cartfs $IMAGE ted5 -o remount,ro"), "is not a cartfs mount");
}
