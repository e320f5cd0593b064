/* A mount's life: mounting, other writers, signals, crashes and unmounting. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fuse/mounted.h"

static void signal_mount(int number)
{
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents("pid", &text, NULL, NULL));
    ck_assert_int_eq(kill((pid_t)strtol(text, NULL, 10), number), 0);
    /* No shell, because a process that inherits a descriptor flushes it. */
    while (access("status", F_OK) != 0) {
        g_usleep(10000);
    }
    sh_eventually("[ -s status ]");
}

MOUNT_TEST(mount_returns_a_ready_tree_and_holds_no_pipe_open)
{
    prepare_sample();
    ck_assert_str_eq(sh("cartfs mount $IMAGE mnt <&- 7>&1 | cat && cmp $FILE old"), "");
    assert_contains(sh("findmnt -n mnt"), "fuse.cartfs");
    sh("[ -O $FILE -a -G $FILE ] && [ $(stat -f -c %%a mnt) -gt 10000 ]");
    sh("fusermount3 -u mnt && [ ! -e $FILE ]");
}

MOUNT_TEST(mount_takes_the_form_and_the_options_of_mount_fuse3)
{
    prepare_sample();
    sh("mv ted5 'a, b' && cartfs \"a, b/${IMAGE#ted5/}\" mnt -o "
       "rw,ro,views,game=ted5,nodev,relatime,nofail,x-systemd.automount");
    sh("ls mnt | grep -x views && findmnt -n mnt | grep -F 'a, b/'");
    assert_contains(sh_fails(1, "cp new $FILE"), "Read-only file system");
    sh("cartfs unmount mnt");
    assert_contains(sh_fails(2, "cartfs mount 'a, b' mnt -o nodev,colour,noexec"), "-o colour: ");
    assert_contains(sh_fails(2, "cartfs mount 'a, b' mnt -o umask=9"),
                    "-o umask=9: needs an octal");
    assert_contains(sh_fails(2, "cartfs mount 'a, b' mnt -o uid=me"), "-o uid=me: needs a number");
}

MOUNT_TEST(options_may_follow_the_dash_o_at_once_and_the_later_of_two_wins)
{
    prepare_sample();
    sh("cartfs mount $IMAGE mnt -oro && ! cp new $FILE && cartfs unmount mnt");
    sh("cartfs $IMAGE mnt -oro,rw && cp new $FILE && cartfs unmount mnt");
    sh("cartfs mount $IMAGE mnt --read-only -o rw && ! cp old $FILE");
}

MOUNT_TEST(uid_gid_and_umask_set_what_stat_shows)
{
    prepare_sample();
    sh("cartfs mount $IMAGE mnt -o uid=1234,gid=5678,umask=002");
    ck_assert_str_eq(sh("stat -c '%%u %%g %%a' $FILE mnt/maps mnt/pointers/maps.tsv"),
                     "1234 5678 664\n1234 5678 775\n1234 5678 444\n");
}

MOUNT_TEST(mount_8_may_ask_again_for_a_set_that_it_knows_by_its_folder)
{
    prepare_sample();
    ck_assert_str_eq(sh("cartfs ted5 mnt -o rw && cartfs ted5 mnt -o rw && findmnt -n mnt | wc -l"),
                     "1\n");
    assert_contains(sh_fails(1, "cp -r ted5 other && cartfs other mnt -o rw"), "already a cartfs");
}

MOUNT_TEST(the_option_max_read_leaves_a_mount_that_works)
{
    prepare_sample();
    sh("cartfs mount $IMAGE mnt -o max_read=4096 && cmp $FILE old && cartfs unmount mnt");
}

MOUNT_TEST(a_folder_that_will_not_do_gets_one_line)
{
    static const char *const cases[][2] = {
        {"mount $IMAGE nowhere", "no such folder"},
        {"mount $IMAGE old", "is not a folder"},
        {"mount $IMAGE mnt/", "is already a cartfs mount"},
        {"mount $IMAGE ted5", "would hide the image"},
        {"mount $IMAGE .", "would hide the image"},
        {"unmount ted5", "is not a cartfs mount"},
        {"unmount mnt/maps", "is not a cartfs mount"},
    };
    mount_sample();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *output = sh_fails(1, "cartfs %s", cases[i][0]);
        assert_contains(output, cases[i][1]);
        ck_assert_str_eq(strchr(output, '\n'), "\n");
    }
}

MOUNT_TEST(a_busy_mount_says_so_and_goes_on)
{
    mount_sample();
    assert_contains(sh_fails(1, "exec 5< $FILE; cartfs unmount mnt"), "is busy");
    assert_contains(sh_fails(1, "cd mnt/maps; cartfs unmount .."), "is busy");
    sh("cp new $FILE && cartfs unmount mnt");
}

MOUNT_TEST(unmount_names_the_scratch_files_that_it_kept)
{
    mount_sample_in_front();
    sh("cp new $FILE");
    sh("cp old mnt/maps/notes");
    sh("touch mnt/empty");

    sh("cartfs unmount mnt 2> said");

    ck_assert_str_eq(sh("wc -l < said"), "1\n");
    sh("cmp old \"$(sed 's/.*; kept in //' said)\"");
    sh_eventually("grep -x 0 status");
    assert_contains(sh("cat log"), "cartfs: saved " PLANE ": 8192 bytes");
}

MOUNT_TEST(a_mount_lets_go_of_the_files_that_its_saves_replaced)
{
    mount_sample_in_front();
    sh("cp new $FILE && cp old $FILE && cmp $FILE old");
    sh("ls -l /proc/$(cat pid)/fd > held && grep /dev/fuse held && ! grep GAMEMAPS held");
}

MOUNT_TEST(two_mounts_of_one_image_see_each_other_s_saves)
{
    mount_sample();
    sh("mkdir other && cartfs mount $IMAGE other && cmp other/$PLANE old");
    int file = open("other/" PLANE, O_RDWR | O_CLOEXEC);
    sh("cp new $FILE && cmp other/$PLANE new");
    ck_assert(write(file, "X", 1) < 0 && errno == ESTALE);
    sh("cp old other/maps/00/plane1.bin && cmp mnt/maps/00/plane1.bin old");
    assert_plane_is("new");
}

/* Each file keeps its inode, and the sidecar is left alone. */
static void rewrite_the_set_from_theirs(void)
{
    for (char **path = test_glob("theirs/*"); *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_IS_DIR)) {
            test_write(test_format("ted5/%s", test_basename(*path)), test_read(*path));
        }
    }
}

MOUNT_TEST(a_program_that_rewrites_the_image_is_noticed_without_an_open)
{
    mount_sample();
    sh("cp -r ted5 theirs && cartfs put theirs $PLANE new");
    int file = open(FILE_IN_MOUNT, O_RDONLY);
    char byte = 0;
    /* The second read leaves both the page and the attributes cached. */
    ck_assert(pread(file, &byte, 1, 200) == 1 && pread(file, &byte, 1, 200) == 1 && byte != 'Z');
    rewrite_the_set_from_theirs();
    while (pread(file, &byte, 1, 200) != 1 || byte != 'Z') {
        g_usleep(10000);
    }
    sh("cp old mnt/maps/00/plane1.bin");
    assert_plane_is("new");
}

TEST_WITH(an_image_whose_folder_was_made_anew_is_still_watched, .repeat = 2, .skip = needs_fuse,
          .one_in = 2)
{
    mount_sample();
    sh("cp -r ted5 theirs && echo 10x10 | cartfs put theirs maps/00/size.txt");
    sh("[ $(stat -c %%s $FILE) = 8192 ] && %s && sleep 0.1", _i ? "rm -r ted5" : "mv ted5 gone");
    sh("cp -r theirs ted5");
    sh_eventually("[ $(stat -c %%s $FILE) = 200 ]");
}

MOUNT_TEST(sigterm_saves_a_complete_draft_and_keeps_the_rest)
{
    mount_sample_in_front();
    sh("echo remember > mnt/notes");
    int complete = open(FILE_IN_MOUNT, O_RDWR);
    int incomplete = open("mnt/maps/00/plane1.bin", O_RDWR | O_TRUNC);
    ck_assert(write(incomplete, "half", 4) == 4 && pwrite(complete, "Z", 1, 200) == 1);
    signal_mount(SIGTERM);

    sh("grep -x 0 status && ! findmnt mnt");
    assert_plane_is("new");
    ck_assert_str_eq(sh("cat $(sed -n 's/.*; kept in //p' log)"), "halfremember\n");
}

MOUNT_TEST(a_lazily_unmounted_process_leaves_the_next_mount_alone)
{
    mount_sample_in_front();
    ck_assert_int_ge(open(FILE_IN_MOUNT, O_RDONLY | O_CLOEXEC), 0);
    sh("fusermount3 -uz mnt && cartfs mount $IMAGE mnt");
    signal_mount(SIGTERM);
    sh("grep -x 0 status && cp new $FILE && cartfs unmount mnt");
    assert_plane_is("new");
}

TEST_WITH(a_mount_point_left_dead_is_cured, .repeat = 2, .skip = needs_fuse)
{
    mount_sample_in_front();
    sh("cp new $FILE");
    signal_mount(SIGKILL);
    assert_contains(sh_fails(2, "ls mnt"), "not connected");
    if (_i == 0) {
        sh("cartfs mount $IMAGE mnt/ && cmp $FILE new && cartfs unmount mnt");
    } else {
        assert_contains(sh("cartfs unmount mnt/"), "cleared a dead mount");
    }
    ck_assert_str_eq(sh("ls mnt"), "");
}
