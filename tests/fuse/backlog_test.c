/* A mount while another process holds the sidecar's lock. */
#include <sys/file.h>

#include "fuse/mounted.h"

#define OTHER_PLANE "maps/01/plane0.bin"

/* Mounts an image that has a sidecar, and returns the descriptor that holds its lock. */
static int mount_and_lock(void)
{
    mount_sample();
    sh("cp new $FILE && cp old $FILE && cartfs cat $IMAGE " OTHER_PLANE " > other");
    g_autofree char *path = g_strconcat(g_getenv("IMAGE"), ".cartfs/lock", NULL);
    int lock = open(path, O_RDWR | O_CLOEXEC);
    ck_assert_int_eq(flock(lock, LOCK_EX), 0);
    return lock;
}

/* Returns once the command has made the file `begun`, and is held up by the mount. Its exit status
 * goes to the file `status`. */
static void start_and_see_it_wait(const char *command)
{
    sh("(%s; echo $? > status) &> said &", command);
    sh_eventually("[ -e begun ]");
    sh("sleep 0.1 && [ ! -e status ]");
}

TEST_WITH(reads_go_on_while_a_save_waits_for_the_lock, .repeat = 3, .skip = needs_fuse, .one_in = 3)
{
    static const char *const saves[] = {
        "touch begun && cp new $FILE",
        "touch begun && dd if=new of=$FILE conv=notrunc,fsync",
        "cp new $FILE.tmp && touch begun && mv $FILE.tmp $FILE",
    };
    int lock = mount_and_lock();
    start_and_see_it_wait(saves[_i]);

    sh("cmp mnt/" OTHER_PLANE " other && ls mnt/maps/01 && [ ! -e status ]");
    assert_plane_is("old");

    close(lock);
    sh_eventually("grep -x 0 status");
    assert_plane_is("new");
}

MOUNT_TEST(an_editor_that_never_closes_is_saved_once_the_lock_is_free)
{
    int lock = mount_and_lock();
    int file = open(FILE_IN_MOUNT, O_RDWR | O_CLOEXEC);
    ck_assert_int_eq(pwrite(file, "Z", 1, 200), 1);
    g_usleep(300000);

    /* No shell, because a process that inherits the descriptor flushes it. */
    g_autoptr(GBytes) other = cfs_file_read_stream("mnt/" OTHER_PLANE, 1 << 20, NULL);
    assert_same_bytes(cfs_span_of(other), test_read("other"));
    struct cfs_stamp before = cfs_file_stamp(g_getenv("IMAGE"));

    close(lock);
    while (cfs_stamp_equal(before, cfs_file_stamp(g_getenv("IMAGE")))) {
        g_usleep(10000);
    }
    close(file);
    assert_plane_is("new");
}

MOUNT_TEST(a_write_does_not_overtake_a_save_that_waits)
{
    int lock = mount_and_lock();
    start_and_see_it_wait("touch begun && cp new $FILE");
    sh_eventually("cmp $FILE new");
    sh("(head -c 100 old > $FILE; touch refused) &> /dev/null & sleep 0.1");

    close(lock);
    sh_eventually("[ -e refused ] && grep -x 0 status");
    assert_plane_is("new");
}

MOUNT_TEST(scratch_files_and_unchanged_content_need_no_lock)
{
    mount_and_lock();
    sh("echo remember > mnt/notes && rm mnt/notes && cp old $FILE");
}
