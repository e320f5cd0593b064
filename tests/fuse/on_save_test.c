#include "fuse/mounted.h"

static void mount_with(const char *command)
{
    prepare_sample();
    g_setenv("COMMAND", command, TRUE);
    sh("cartfs mount $IMAGE mnt --on-save \"$COMMAND\"");
}

static const char *await_lines(int count)
{
    sh_eventually("[ -e ran ] && [ $(wc -l < ran) -ge %d ]", count);
    return sh("cat ran");
}

MOUNT_TEST(the_command_finds_the_save_on_disk_and_may_read_the_mount)
{
    mount_with("cartfs cat \"$CARTFS_IMAGE\" $CARTFS_CHANGED | cmp - new && "
               "cmp \"$CARTFS_MOUNT/$CARTFS_CHANGED\" new; echo $? $# >> ran");
    sh("cp new $FILE");
    ck_assert_str_eq(await_lines(1), "0 0\n");
}

MOUNT_TEST(each_change_runs_it_once_and_a_refused_or_unchanged_save_does_not)
{
    mount_with("echo $CARTFS_CHANGED >> ran");
    sh("cp old $FILE; echo short > $FILE; echo Cellar > mnt/maps/01/name.txt");
    await_lines(1);
    sh("cartfs undo $IMAGE");
    await_lines(2);
    sh("cp new $FILE");
    ck_assert_str_eq(await_lines(3), "maps/01/name.txt\nmaps/01/name.txt\n" PLANE "\n");
}

MOUNT_TEST(a_command_that_does_not_end_holds_up_neither_saves_nor_the_unmount)
{
    /* The first run ends when the test closes its end of the pipe, at the latest with the test. */
    sh("mkfifo pipe");
    int pipe = open("pipe", O_RDWR | O_CLOEXEC);
    mount_with("echo $CARTFS_CHANGED >> ran; if mkdir first; then cat pipe; fi");
    sh("cp new $FILE");
    sh_eventually("[ -d first ]");
    sh("echo One > mnt/maps/01/name.txt && echo Two > mnt/maps/02/name.txt");
    ck_assert_str_eq(sh("cat ran"), PLANE "\n");

    ck_assert_str_eq(sh("cartfs unmount mnt"), "");
    ck_assert_str_eq(await_lines(2), PLANE "\nmaps/01/name.txt maps/02/name.txt\n");
    ck_assert_int_eq(unlink("pipe") + close(pipe), 0);
}

MOUNT_TEST(the_command_inherits_no_blocked_signal_and_no_descriptor_of_the_mount)
{
    mount_with("ls -l /proc/$$/fd > held; exec grep SigBlk /proc/self/status >> ran");
    sh("cp new $FILE");
    ck_assert_str_eq(await_lines(1), "SigBlk:\t0000000000000000\n");
    sh_fails(1, "grep -e fuse -e inotify -e lock held");
}

MOUNT_TEST(a_command_that_fails_is_logged)
{
    prepare_sample();
    sh("cartfs mount $IMAGE mnt -f --on-save 'exit 3' &> log &");
    sh_eventually("[ -e $FILE ]");
    sh("cp new $FILE");
    sh_eventually("grep -q 'warning: --on-save: .* 3$' log");
}
