/* Disks that are full or cannot be written, each a small tmpfs. */
#include "promises/files.h"

static const char *needs_root(void)
{
    return geteuid() == 0 ? needs_fuse() : "only root can mount a tmpfs";
}

TEST_WITH(a_full_disk_refuses_a_save_and_loses_nothing, .repeat = 2, .timeout = 120,
          .skip = needs_root)
{
    const char *name = _i ? "ted5-maptemp" : "ted5";
    sh("mkdir m %s && mount -t tmpfs -o size=256k small %s", name, name);
    const char *image = fixture_sample(name);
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

TEST_WITH(with_no_room_anywhere_a_mount_holds_its_edits_until_there_is, .repeat = 2,
          .skip = needs_root)
{
    sh("mkdir m ted5 && mount -t tmpfs -o size=256k small ted5");
    sh("HOME=$PWD/ted5 cartfs mount %s m", fixture_sample("ted5"));
    sh_fails(1, "cat /dev/zero > ted5/filler");
    sh("echo Mine > m/%s || grep 'not kept' m/ERRORS.txt", _i ? "notes" : "maps/00/name.txt");
    assert_contains(sh_fails(1, "cartfs unmount m"), "make room there and unmount again");

    sh("rm ted5/filler");
    if (_i == 0) {
        sh(EVENTUALLY("grep 'kept in' m/ERRORS.txt"));
    }
    sh_fails(_i ? 0 : 1, "cartfs unmount m 2> said");
    ck_assert_str_eq(sh("! findmnt m && cat $(sed 's/.*; kept in //' said)"), "Mine\n");
}

TEST_WITH(a_folder_that_cannot_be_written_gets_one_line_and_the_edit_is_kept, .skip = needs_root)
{
    sh("mkdir ted5 && mount -t tmpfs small ted5");
    fixture_sample("ted5");
    const char *refusal =
        sh_fails(1, "mount -o remount,ro ted5 && echo Mine | cartfs put ted5 maps/00/name.txt");
    assert_contains(refusal,
                    "Read-only file system; work on a copy in a writable folder (kept as ");
    ck_assert_str_eq(sh("cat .local/state/cartfs/refused/*name.txt"), "Mine\n");
}
