/* Real programs copy a tree back onto a real mount. */
#include "fuse/mounted.h"

#define TOOL_TEST(name, count) TEST_WITH(name, .repeat = (count), .one_in = 3, .skip = needs_fuse)

/* Each complains of the read-only lists and of what is stale, so its status says nothing. */
static const char *const copiers[] = {
    "cp -r backup/. mnt/",
    "rsync -r backup/ mnt/",
    "rsync -rc backup/ mnt/",
    "rsync -a --delay-updates backup/ mnt/",
    "tar c -C backup . | tar x -C mnt",
    "(cd backup && find . -type f | sort -r | tar c -T -) | tar x -C mnt",
};

/* rsync passes over a file whose size and time match to the second. */
static void mount_old_sample(void)
{
    prepare_sample();
    sh("touch -d 2001-01-01 ted5/* && cartfs mount $IMAGE mnt");
}

static void copy_back(int copier)
{
    sh("%s || true", copiers[copier]);
}

static void grow_the_plane(void)
{
    g_autoptr(cfs_project) project = fixture_open(g_getenv("IMAGE"));
    test_write("large", fixture_shuffled(project, g_getenv("PLANE"), 1, 4096));
    sh("cp large $FILE");
}

TOOL_TEST(a_backup_comes_back_after_moves_and_resizes_without_a_sidecar, G_N_ELEMENTS(copiers))
{
    mount_old_sample();
    sh("cp -a mnt backup");
    grow_the_plane();
    sh("echo 20x20 > mnt/maps/01/size.txt && echo 70x70 > mnt/maps/02/size.txt");
    sh("cartfs unmount mnt && rm -r ted5/*.cartfs && cartfs mount $IMAGE mnt");
    copy_back(_i);
    sh("diff -r -x .~tmp~ backup/maps mnt/maps && cartfs check $IMAGE");
}

TOOL_TEST(the_file_that_was_edited_in_the_copy_wins_over_its_stale_views, G_N_ELEMENTS(copiers))
{
    mount_old_sample();
    sh("mkdir -p backup/views/text && cp -a mnt/maps mnt/pointers backup");
    sh("cp -a mnt/views/text/maps backup/views/text && cp new backup/$PLANE");
    sh("echo Edited > backup/views/text/maps/01/name.txt");
    copy_back(_i);
    assert_plane_is("new");
    ck_assert_str_eq(sh("cat mnt/maps/01/name.txt"), "Edited\n");
}

TOOL_TEST(a_backup_empties_a_list_that_has_grown_since, G_N_ELEMENTS(copiers))
{
    sh("mkdir -p mnt backup/maps && cartfs mount %s mnt", fixture_sample("som"));
    char **empty_lists = test_lines(sh("cd mnt && find maps -name triggers.bin -empty | sort"));
    ck_assert_uint_ge(g_strv_length(empty_lists), 5);
    for (int i = 0; i < 5; i++) {
        g_autofree char *map = g_path_get_dirname(empty_lists[i]);
        sh("cp -a mnt/%s backup/maps", map);
    }
    const char *list = empty_lists[2];
    sh("printf '\\1\\0' > mnt/%s && test -s mnt/%s", list, list);

    copy_back(_i);
    sh("test ! -s mnt/%s && test ! -e mnt/ERRORS.txt", list);
}

static void start_rsync_work(void)
{
    mount_old_sample();
    sh("mkdir -p backup/views/text/maps backup/views/tiled/maps/00 && cp -a mnt/maps backup");
    sh("cp -a mnt/views/text/maps/00 backup/views/text/maps");
    sh("cp -a mnt/views/tiled/maps/00/map.tmx backup/views/tiled/maps/00 && cp -a backup work");
}

static void rsync_from(const char *options, const char *folder)
{
    sh("rsync %s %s/ mnt/ || true", options, folder);
}

TOOL_TEST(rsync_can_be_repeated_without_taking_an_edit_back, 3)
{
    const char *options = (const char *[]){"-a", "-rc", "-a --delay-updates"}[_i];
    start_rsync_work();
    sh("cp new work/$PLANE");
    rsync_from(options, "work");
    rsync_from(options, "work");
    assert_plane_is("new");

    rsync_from(options, "backup");
    sh("diff -r -x .~tmp~ backup/maps mnt/maps");
    rsync_from(options, "work");
    rsync_from(options, "work");
    assert_plane_is("new");
}

MOUNT_TEST(rsync_keeps_an_edit_that_cp_brought_from_the_same_tree)
{
    start_rsync_work();
    sh("cp new work/$PLANE && (cp -r work/. mnt/ || true)");

    rsync_from("-rc", "work");

    assert_plane_is("new");
}

MOUNT_TEST(a_repeated_rsync_keeps_an_edit_of_a_view)
{
    const char *text = "views/text/maps/00/plane1.txt";
    start_rsync_work();
    sh("sed -i '3s/^..../0017/' work/%s", text);
    for (int run = 0; run < 3; run++) {
        rsync_from("-rc", "work");
        sh("cmp work/%s mnt/%s", text, text);
    }

    sh("rm -r backup/views");
    rsync_from("-rc", "backup");
    sh("diff -r backup/maps mnt/maps");
    assert_contains(sh("cat mnt/WARNINGS.txt"), "takes back the edit that a copy brought");
}

MOUNT_TEST(git_switches_branches_and_leaves_the_pointers_out)
{
    mount_sample();
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
    sh("git init -q -b main && git config user.name Test && git config user.email test@localhost");
    sh("git add mnt && git commit -qm small && git checkout -qb large");
    ck_assert_str_eq(sh("git ls-files mnt/pointers"), "");
    grow_the_plane();
    sh("echo 80x80 > mnt/maps/01/size.txt && cp -r mnt/maps maps && git commit -qam large");

    sh("git checkout -q main && git diff --exit-code");
    assert_plane_is("old");
    sh("git checkout -q large && diff -r maps mnt/maps");
}

TOOL_TEST(rsync_saves_through_a_staging_folder, 3)
{
    static const char *const options[] = {"--delay-updates", "--temp-dir=$PWD/mnt/staging",
                                          "--partial-dir=.partial --backup-dir=$PWD/mnt/staging"};
    mount_sample();
    sh("mkdir mnt/staging && rsync -I %s new $FILE", options[_i]);
    assert_plane_is("new");
    ck_assert_str_eq(sh("rm -r mnt/staging && ls -A mnt/maps/00 | grep -c ."), "5\n");
}

MOUNT_TEST(a_warning_shows_at_the_root_until_the_save_is_undone)
{
    mount_sample();
    ck_assert(!strstr(sh("ls mnt"), "WARNINGS.txt"));

    sh("echo 32x32 > mnt/maps/00/size.txt");
    assert_contains(sh("ls mnt"), "WARNINGS.txt");
    assert_contains(sh("cat mnt/WARNINGS.txt"), "maps/00/size.txt: cropping lost");

    sh("cartfs undo $IMAGE");
    ck_assert(!strstr(sh("ls mnt"), "WARNINGS.txt"));
    sh_fails(1, "test -e mnt/WARNINGS.txt");
}
