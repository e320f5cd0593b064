/* Real programs add, move and remove levels on a real mount. */
#include <stdio.h>

#include "fuse/mounted.h"
#include "support/texts.h"

#define TOOL_TEST(name, count) TEST_WITH(name, .repeat = (count), .one_in = 3, .skip = needs_fuse)

/* Leaves a copy of the set in `first`, and a 20x30 map in `other`, which is mounted on `a`. */
static void mount_two_sets(const char *options)
{
    prepare_sample();
    sh("cp -r ted5 first && cp -r ted5 other && mkdir a");
    sh("echo 20x30 | cartfs put other maps/03/size.txt && cartfs mount other a");
    sh("cartfs mount $IMAGE mnt %s", options);
}

static void assert_unchanged(void)
{
    sh("diff -r -x '*.cartfs' first ted5");
}

static void assert_one_step(void)
{
    sh("cartfs check $IMAGE && cartfs undo $IMAGE");
    assert_unchanged();
}

static void assert_no_errors(void)
{
    ck_assert_str_eq(sh("cat mnt/ERRORS.txt 2> /dev/null || true"), "");
}

static const char *const copiers[] = {
    "cp -r a/maps/03 mnt/maps/10",
    "cp -a a/maps/03 mnt/maps/10",
    "cp -r a/maps/03 held && mv held mnt/maps/10",
    "cp -r a/maps/03 mnt/draft && mv mnt/draft mnt/maps/10",
    "rsync -a a/maps/03/ mnt/maps/10",
    "tar c -C a/maps 03 --transform s/03/10/ | tar x -C mnt/maps",
    "python3 -c 'import shutil; shutil.copytree(\"a/maps/03\", \"mnt/maps/10\")'",
    "cp -r a/views/text/maps/03 mnt/views/text/maps/10",
    "rsync -r --exclude '*.png' a/views/tiled/maps/03/ mnt/views/tiled/maps/10",
};

TOOL_TEST(a_copied_folder_is_a_level_in_one_step, G_N_ELEMENTS(copiers))
{
    mount_two_sets("");
    ck_assert_str_eq(sh("%s", copiers[_i]), "");
    sh("cartfs extract $IMAGE out && diff -r a/maps/03 out/maps/10 && diff -r a/maps/03 "
       "mnt/maps/10");
    assert_no_errors();
    assert_one_step();
    sh_fails(2, "ls mnt/maps/10");
}

MOUNT_TEST(mkdir_adds_a_blank_level_that_can_be_edited_at_once)
{
    mount_two_sets("");
    sh("mkdir mnt/maps/10 && echo Cellar > mnt/maps/10/name.txt && test -d mnt/by-name/10-Cellar");
    sh("cartfs undo $IMAGE && test -s mnt/maps/10/plane0.bin");
    assert_one_step();
}

MOUNT_TEST(a_refused_slot_has_a_line_until_the_next_level_operation_and_fails_no_unmount)
{
    mount_two_sets("");
    sh_fails(1, "mkdir mnt/maps/999");
    assert_contains(sh("cat mnt/ERRORS.txt"), "maps/999: the set's slots are 00 to 99");
    sh("mkdir mnt/maps/10");
    assert_no_errors();
    sh_fails(1, "mv -T mnt/maps/10 mnt/maps/00");
    assert_contains(sh("cat mnt/ERRORS.txt"), "maps/00: that slot is taken");
    sh("cartfs unmount mnt");
}

MOUNT_TEST(a_folder_that_lacks_a_plane_is_gone_as_soon_as_cp_has_exited)
{
    mount_two_sets("");
    sh("cp -r a/maps/03 part && rm part/plane1.bin && cp -r part mnt/maps/10 && ! test -e "
       "mnt/maps/10");
    assert_contains(sh("cat mnt/ERRORS.txt"), "maps/10: no level was added: plane1.bin is missing");
    assert_unchanged();
    assert_contains(sh_fails(1, "cartfs unmount mnt"), "no level was added");
}

MOUNT_TEST(a_folder_with_a_wrong_plane_fails_the_copy)
{
    mount_two_sets("");
    sh("cp -r a/maps/03 wrong && cp old wrong/plane1.bin");
    assert_contains(sh_fails(1, "mv wrong mnt/maps/10"), "Invalid argument");
    assert_contains(sh("cat mnt/ERRORS.txt"), "plane1.bin has 8192 bytes");
    sh("cmp wrong/plane1.bin ted5/*.cartfs/refused/*plane1.bin");
    assert_unchanged();
}

MOUNT_TEST(a_scratch_folder_that_is_refused_keeps_its_name_and_files)
{
    mount_two_sets("");
    sh("cp -r a/maps/03 mnt/draft && rm mnt/draft/plane0.bin");
    assert_contains(sh_fails(1, "mv mnt/draft mnt/maps/10"), "not permitted");
    assert_contains(sh("cat mnt/ERRORS.txt"), "plane0.bin is missing");
    sh("cmp mnt/draft/plane1.bin a/maps/03/plane1.bin && ! test -e mnt/maps/10");
    assert_unchanged();
}

MOUNT_TEST(the_files_of_a_level_of_another_size_give_that_level)
{
    mount_two_sets("");
    sh("cp a/maps/03/* mnt/maps/02/ || true");
    sh("diff -r a/maps/03 mnt/maps/02");
    assert_no_errors();
    ck_assert(!strstr(sh("cat mnt/WARNINGS.txt"), "cropping"));
    /* The size and the planes were one step, so no state in the history is cropped. */
    sh("cartfs undo $IMAGE && cartfs cat first maps/02/plane0.bin | cmp - mnt/maps/02/plane0.bin");
}

TOOL_TEST(a_file_in_a_free_slot_adds_a_plane, 5)
{
    static const char *const writers[] = {
        "cp old mnt/maps/00/plane2.bin",
        "cat old > mnt/maps/00/plane2.bin",
        "sed -n 'w mnt/maps/00/plane2.bin' old",
        "rsync old mnt/maps/00/plane2.bin",
        "cp mnt/views/text/maps/00/plane0.txt mnt/views/text/maps/00/plane2.txt",
    };
    prepare_sample();
    sh("cartfs rm $IMAGE maps/00/plane2.bin && cp -r ted5 first && cartfs mount $IMAGE mnt");
    sh("%s && cmp old mnt/maps/00/plane2.bin", writers[_i]);
    sh("cartfs cat $IMAGE maps/00/plane2.bin | cmp - old");
    assert_one_step();
}

MOUNT_TEST(a_new_file_is_listed_while_it_is_written_and_is_kept_if_it_is_refused)
{
    prepare_sample();
    sh("cartfs rm $IMAGE maps/00/plane2.bin && cartfs mount $IMAGE mnt");
    int file = open("mnt/maps/00/plane2.bin", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    g_autoptr(GDir) folder = g_dir_open("mnt/maps/00", 0, NULL);
    int count = 0;
    while (g_dir_read_name(folder)) {
        count++;
    }
    ck_assert_int_eq(count, 5);
    ck_assert(write(file, "short", 5) == 5 && close(file) < 0 && errno == EINVAL);

    sh_fails(1, "test -e mnt/maps/00/plane2.bin");
    ck_assert_str_eq(sh("cat \"$(sed 's/.*; kept in //' mnt/ERRORS.txt)\""), "short");
}

MOUNT_TEST(mv_takes_open_files_and_scratch_files_along_to_the_free_slot)
{
    mount_two_sets("");
    sh("echo remember > mnt/maps/00/notes");
    int plane = open(FILE_IN_MOUNT, O_RDWR | O_CLOEXEC);
    ck_assert_int_eq(rename("mnt/maps/00", "mnt/maps/12"), 0);
    ck_assert(pwrite(plane, "Z", 1, 200) == 1 && close(plane) == 0);

    sh("cmp new mnt/maps/12/plane0.bin && grep remember mnt/maps/12/notes && ! test -e "
       "mnt/maps/00");
    sh("cartfs undo $IMAGE");
    assert_one_step();
    sh("cmp old $FILE");
}

MOUNT_TEST(an_exchange_swaps_two_levels)
{
    mount_two_sets("");
    sh("diff -r a/maps/00 mnt/maps/00 && diff -r a/maps/01 mnt/maps/01");
    ck_assert_int_eq(renameat2(AT_FDCWD, "mnt/maps/00", AT_FDCWD, "mnt/maps/01", RENAME_EXCHANGE),
                     0);
    sh("diff -r a/maps/00 mnt/maps/01 && diff -r a/maps/01 mnt/maps/00");
    assert_one_step();
    sh("diff -r a/maps/00 mnt/maps/00");
}

MOUNT_TEST(without_allow_delete_nothing_removes_a_level)
{
    mount_two_sets("");
    assert_contains(sh_fails(1, "rm -r mnt/maps/03"), "not permitted");
    assert_contains(sh("cat mnt/ERRORS.txt"), "--allow-delete");
    sh("rm mnt/maps/00/plane2.bin && mv mnt/maps/01/plane2.bin mnt/maps/01/plane2.bak");
    sh_fails(1, "mv mnt/maps/02 mnt/maps/02.old");
    assert_unchanged();
}

static const char *const removers[] = {
    "rm -r mnt/maps/03",
    "find mnt/maps/03 -delete",
    "mv mnt/maps/03 taken",
    "rm mnt/maps/03/plane2.bin",
    "rsync -r --delete --exclude '/0[!3]' $(mktemp -d -p .)/ mnt/maps",
};

TOOL_TEST(with_allow_delete_a_removal_is_one_step, G_N_ELEMENTS(removers))
{
    mount_two_sets("--allow-delete");
    ck_assert_str_eq(sh("%s", removers[_i]), "");
    sh_fails(1, "cartfs cat $IMAGE maps/03/plane2.bin");
    assert_no_errors();
    assert_one_step();
    ck_assert_str_eq(sh("ls mnt/maps/03 | wc -l"), "5\n");
}

MOUNT_TEST(allow_delete_spares_a_needed_plane_and_a_folder_that_is_not_empty)
{
    mount_two_sets("-o allow_delete");
    assert_contains(sh_fails(1, "rmdir mnt/maps/03"), "not empty");
    sh("rm $FILE");
    assert_contains(sh("cat mnt/ERRORS.txt"), PLANE ": ");
    assert_unchanged();
}

MOUNT_TEST(git_switches_between_branches_with_other_levels)
{
    mount_two_sets("--allow-delete");
    g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
    sh("git init -q -b main && git config user.name Test && git config user.email test@localhost");
    sh("git add mnt/maps && git commit -qm stock && git checkout -qb mod");
    sh("cp -r a/maps/03 mnt/maps/10 && rm -r mnt/maps/01 && cp new $FILE && cp -r mnt/maps maps");
    sh("git add mnt/maps && git commit -qm mod");

    sh("git checkout -q main && git diff --exit-code");
    sh("cartfs extract first stock && diff -r stock/maps mnt/maps");
    sh("git checkout -q mod && diff -r maps mnt/maps");
    assert_no_errors();
}

TOOL_TEST(a_backup_brings_back_levels_that_were_removed_or_moved, 3)
{
    static const char *const restorers[] = {"cp -r backup/. mnt/", "rsync -rlI backup/ mnt/",
                                            "tar c -C backup . | tar x -C mnt"};
    mount_two_sets("");
    sh("cp -a mnt backup && mkdir backup/views && cp -a mnt/views/text backup/views");
    sh("cartfs rm $IMAGE maps/01 && cartfs mv $IMAGE maps/02 maps/03 --swap");
    sh("cartfs rm $IMAGE maps/00/plane2.bin");
    sh("%s || true", restorers[_i]);
    sh("diff -r backup/maps mnt/maps && diff -r backup/by-name/01* mnt/by-name/01*");
    sh("cartfs check $IMAGE");
}

MOUNT_TEST(a_set_with_no_maps_takes_its_first)
{
    mount_two_sets("--allow-delete");
    ck_assert_str_eq(sh("rm -r mnt/maps/* && ls mnt/maps"), "");
    sh("cp -r a/maps/03 mnt/maps/00 && diff -r a/maps/03 mnt/maps/00");
}

/* Slot 20 is free, and a chapter names map 04. `road.bin` is a map. */
static void mount_fire_emblem(const char *options)
{
    g_setenv("IMAGE", fixture_sample("fe"), TRUE);
    sh("cp $IMAGE first.gba && cartfs cat $IMAGE maps/08.bin > road.bin");
    sh("mkdir mnt && cartfs mount $IMAGE mnt %s", options);
}

MOUNT_TEST(a_level_that_is_a_file_is_added_moved_and_removed_in_a_step_each)
{
    mount_fire_emblem("--allow-delete");
    sh("cp road.bin mnt/maps/20.bin && cartfs cat $IMAGE maps/20.bin | cmp - road.bin");
    sh("mv mnt/maps/20.bin mnt/maps/21.bin && cartfs cat $IMAGE maps/21.bin | cmp - road.bin");
    sh_fails(1, "cartfs cat $IMAGE maps/20.bin");
    sh("rm mnt/maps/21.bin && ! cartfs cat $IMAGE maps/21.bin");
    sh("cartfs undo $IMAGE && cmp mnt/maps/21.bin road.bin");
    sh("cartfs undo $IMAGE 2 && cmp first.gba $IMAGE");
}

/* Gives the first layer of a .tmx a property that cartfs does not keep. */
#define ADD_NOTE "sed -i '0,/<data/s||<properties><property name=\"Note\"/></properties>&|' "

MOUNT_TEST(a_level_that_is_added_as_a_folder_reports_its_files_warnings)
{
    mount_two_sets("");
    sh("mkdir t && cp a/views/tiled/maps/03/map.tmx t && " ADD_NOTE "t/map.tmx");

    sh("cp -r t mnt/views/tiled/maps/10");

    assert_contains(sh("grep ^maps/10 mnt/WARNINGS.txt"), "Note");
    assert_contains(sh("cartfs log $IMAGE"), "Note");
}

MOUNT_TEST(a_gap_among_the_levels_is_warned_of_until_it_is_filled)
{
    mount_two_sets("--allow-delete");

    sh("rm -r mnt/maps/01");
    assert_contains(sh("cat mnt/WARNINGS.txt"), "maps/01 is empty");
    sh("cp -r a/maps/01 mnt/maps/01");
    sh("! grep -s 'maps/01 is empty' mnt/WARNINGS.txt");

    sh("cp -r a/maps/01 mnt/maps/13");
    assert_contains(sh("cat mnt/WARNINGS.txt"), "maps/10 is empty");
}

MOUNT_TEST(a_named_or_unusable_file_is_refused_with_its_cause)
{
    mount_fire_emblem("--allow-delete");
    sh_fails(1, "rm mnt/maps/04.bin");
    assert_contains(sh("cat mnt/ERRORS.txt"), "chapter");
    sh_fails(1, "head -c 100 road.bin > short.bin && cp short.bin mnt/maps/20.bin");
    sh("cmp short.bin \"$(sed -n 's/.*; kept in //p' mnt/ERRORS.txt)\"");
    sh("cp road.bin mnt/maps/20.bin~ && cp road.bin mnt/maps/20.txt && cmp first.gba $IMAGE");
}

static const char *needs_corpus_and_fuse(void)
{
    return test_needs_corpus() ? test_needs_corpus() : needs_fuse();
}

/* The independent reader must find exactly the maps that the folder `model` has. */
static void assert_reader_agrees(void)
{
    const char *read = sh("python3 '%s/../tools/ted5_read.py' $IMAGE | awk -F '\\t' "
                          "'{ printf \"%%s  %%02d/plane%%d.bin\\n\", $7, $1, $5 }'",
                          test_corpus());
    const char *wanted = sh("cd model && sha256sum */plane*");
    ck_assert_msg(g_str_equal(read, wanted), "read:\n%.900s\nwanted:\n%.900s", read, wanted);
    sh("diff -r model mnt/maps");
}

/* renameat2 with AT_FDCWD and RENAME_EXCHANGE, for which mv has an option only since 9.5. */
static const char exchange[] =
    "python3 -c 'import ctypes, os, sys; a, b = map(os.fsencode, sys.argv[1:]); "
    "sys.exit(ctypes.CDLL(None).renameat2(-100, a, -100, b, 2))' $A 97";

/* Each runs in the mount's maps folder and in the model. $A is one of the set's maps. */
static const char *const steps[] = {
    "cp -r $A 95", "cp -r \"$TOP\"/foreign 99", "mv 99 97", exchange, "rm -r $A",
};

TEST_WITH(an_independent_reader_agrees_after_each_step_on_a_corpus_set, .repeat = TEXTS_CORPUS_SETS,
          .soak = TEXTS_CORPUS_SETS, .timeout = 300, .skip = needs_corpus_and_fuse)
{
    g_autofree char *top = g_get_current_dir();
    g_setenv("TOP", top, TRUE);
    g_setenv("IMAGE", texts_corpus_set(_i), TRUE);
    sh("cartfs extract %s other && mv other/maps/00 foreign", fixture_sample("ted5-maptemp"));
    sh("cp -r $IMAGE first && mkdir mnt && cartfs mount $IMAGE mnt --allow-delete");
    g_autofree char *slot = g_strchomp(g_strdup(sh("ls mnt/maps | head -1")));
    g_setenv("A", slot, TRUE);
    sh("cp -r mnt/maps model");

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        sh("cp -r model model%zu", i);
        sh("cd model && %s", steps[i]);
        sh("cd mnt/maps && %s", steps[i]);
        assert_reader_agrees();
    }
    sh("mkdir mnt/maps/98 && cp -r model model%zu && cp -r mnt/maps/98 model", G_N_ELEMENTS(steps));
    assert_reader_agrees();
    for (size_t i = G_N_ELEMENTS(steps) + 1; i-- > 0;) {
        sh("cartfs undo $IMAGE && rm -r model && mv model%zu model", i);
        assert_reader_agrees();
    }
    sh("diff -r -x '*.cartfs' first $IMAGE");
}
