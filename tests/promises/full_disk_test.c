/* Disks that are full or cannot be written, each a small tmpfs. */
#include "promises/files.h"

#define NAME "maps/00/name.txt"

static const char *needs_root(void)
{
    return geteuid() == 0 ? needs_fuse() : "only root can mount a tmpfs";
}

/* Leaves out the sample's art, which would not fit. Returns the image. */
static const char *sample_on_small_disk(const char *name)
{
    const char *image = fixture_sample(name);
    sh("mv %s whole && mkdir m %s && mount -t tmpfs -o size=256k small %s", name, name, name);
    sh("cp whole/*MAP* %s", name);
    return image;
}

TEST_WITH(a_full_disk_refuses_a_save_and_loses_nothing, .repeat = 2, .timeout = 120,
          .skip = needs_root, .one_in = 2)
{
    const char *name = _i ? "ted5-maptemp" : "ted5";
    const char *image = sample_on_small_disk(name);
    g_autoptr(cfs_project) project = fixture_open(image);
    test_write("new", fixture_shuffled(project, PLANE, 1, 900));
    sh("cp -r %s first && cartfs mount %s m", name, image);

    /* Free one more page at a time, so that the disk runs out at each file in turn. */
    sh_fails(1, "cat /dev/zero > %s/filler", name);
    int refusals = 0;
    for (; !try_save("m", PLANE, test_read("new")); refusals++) {
        sh("diff -r -x '*.cartfs' -x filler first %s && truncate -s -4096 %s/filler", name, name);
        assert_contains(sh("cat m/ERRORS.txt"), "No space left on device; free some disk space");
        sh("cmp new $(grep -o '/[^ ]*refused/[^ ]*bin' m/ERRORS.txt)");
    }
    ck_assert_int_gt(refusals, 4);
    sh("cartfs unmount m && cartfs cat %s " PLANE " | cmp - new", image);
    sh("rm %s/filler && cartfs undo %s && diff -r -x '*.cartfs' first %s", name, image, name);
}

/* The home folder is on the same disk, so there is no other place for a copy. */
static void mount_on_one_small_disk(void)
{
    sh("HOME=$PWD/ted5 cartfs mount %s m", sample_on_small_disk("ted5"));
}

TEST_WITH(with_no_room_anywhere_a_mount_holds_its_edits_until_there_is, .repeat = 2,
          .skip = needs_root, .one_in = 2)
{
    mount_on_one_small_disk();
    sh_fails(1, "cat /dev/zero > ted5/filler");
    sh(_i ? "echo Mine > m/notes" : "echo Mine > m/" NAME "; grep 'not kept' m/ERRORS.txt");
    assert_contains(sh_fails(1, "cartfs unmount m"), "give that folder space");

    sh("rm ted5/filler");
    if (_i == 0) {
        sh_eventually("grep 'kept in' m/ERRORS.txt");
    }
    sh_fails(_i ? 0 : 1, "cartfs unmount m 2> said");
    ck_assert_str_eq(sh("! findmnt m && cat $(sed 's/.*; kept in //' said)"), "Mine\n");
}

TEST_WITH(a_held_edit_outlasts_later_refusals_and_its_line, .skip = needs_root)
{
    mount_on_one_small_disk();
    sh_fails(1, "cp m/" NAME " old && cat /dev/zero > ted5/filler");
    sh("echo First > m/" NAME "; echo Second > m/" NAME "; : > m/" NAME);
    sh("cp old m/" NAME);
    assert_contains(sh_fails(1, "[ ! -e m/ERRORS.txt ] && cartfs unmount m"), "unmount again");
    sh("rm ted5/filler && cartfs unmount m");
    ck_assert_str_eq(sh("sort ted5/*.cartfs/refused/*name.txt"), "First\nSecond\n");
}

TEST_WITH(what_is_kept_already_needs_no_room_again, .skip = needs_root)
{
    mount_on_one_small_disk();
    sh("head -c 140000 /dev/zero > m/notes");
    assert_contains(sh_fails(1, "cd m && cartfs unmount ."), "is busy");
    assert_contains(sh("cartfs unmount m"), ".cartfs/scratch/");
}

TEST_WITH(a_folder_that_cannot_be_written_gets_one_line_and_the_edit_is_kept, .skip = needs_root)
{
    sh("mkdir ted5 && mount -t tmpfs small ted5");
    fixture_sample("ted5");
    const char *refusal =
        sh_fails(1, "mount -o remount,ro ted5 && echo Mine | cartfs put ted5 " NAME);
    assert_contains(refusal,
                    "Read-only file system; work on a copy in a writable folder (kept as ");
    ck_assert_str_eq(sh("cat .local/state/cartfs/refused/*name.txt"), "Mine\n");
}
