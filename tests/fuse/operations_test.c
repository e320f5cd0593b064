/* How real programs save, and what they then read. */
#include <sys/mman.h>
#include <sys/stat.h>

#include "fuse/mounted.h"

#define PYTHON(code) "python3 -c \"import mmap, os, threading; f = open('$FILE', 'r+b'); " code "\""

/* Each turns $FILE into the file `new`. */
static const char *const saves[] = {
    "printf Z | dd of=$FILE bs=1 seek=200 conv=notrunc",
    "dd if=new of=$FILE bs=1000 oflag=sync",
    "echo 'c8: 5a' | xxd -r - $FILE",
    "xxd new | xxd -r > $FILE",
    "cp new $FILE",
    "cp -a new $FILE",
    "cp new moved && mv moved $FILE",
    "install -m 600 new $FILE",
    "cat new > $FILE",
    "sh -c 'cat new > $FILE'",
    "{ head -c 100 new; sleep 0.3; tail -c +101 new; } > $FILE",
    "LC_ALL=C sed -i -n -e '1r new' $FILE",
    "rsync -I new $FILE",
    "rsync -I --inplace --no-whole-file new $FILE",
    "mv $FILE $FILE~ && dd if=new of=$FILE conv=excl,fsync && chmod 644 $FILE && rm $FILE~",
    "cp new mnt/by-name/${PLANE:5:2}-*/plane0.bin",
    (PYTHON("m = mmap.mmap(f.fileno(), 0); m[200] = 90; m.flush()")),
};

TEST_WITH(every_way_of_saving_lands, .repeat = G_N_ELEMENTS(saves), .skip = needs_fuse, .one_in = 3)
{
    mount_sample();
    sh("%s", saves[_i]);
    assert_plane_is("new");
    sh("cmp $FILE new");
    ck_assert_str_eq(sh("cartfs unmount mnt"), "");
}

static const char *needs_fuse_and_corpus(void)
{
    return needs_fuse() ? needs_fuse() : test_needs_corpus();
}

TEST_WITH(another_reader_finds_exactly_the_edit_in_a_real_set, .repeat = 3, .timeout = 120,
          .skip = needs_fuse_and_corpus, .soak = 3)
{
    static const char *const sets[] = {"bse90", "bse90-carmack", "bse90-huffman"};
    g_setenv("CORPUS", test_corpus(), TRUE);
    sh("cp -r \"$CORPUS\"/%s set && chmod -R u+w set", sets[_i]);
    prepare_image("set", _i == 2 ? "maps/20/plane0.bin" : PLANE);
    /* Without the stored size; the first line is the plane that is edited. */
    const char *read = "python3 \"$CORPUS\"/../tools/ted5_read.py set | cut -f 1-5,7";
    sh("%s | sed \"1s/$(sha256sum < old | cut -c -64)/$(sha256sum < new | cut -c -64)/\" > wanted",
       read);
    sh("cartfs mount set mnt");
    for (size_t i = (size_t)_i; i < G_N_ELEMENTS(saves); i += G_N_ELEMENTS(sets)) {
        sh("cp old $FILE && %s", saves[i]);
        sh("%s | diff wanted -", read);
    }
    sh("cartfs unmount mnt");
}

MOUNT_TEST(a_writer_that_keeps_its_file_open_is_saved_by_the_timer)
{
    mount_sample();
    int file = open(FILE_IN_MOUNT, O_RDWR);
    ck_assert_int_eq(pwrite(file, "Z", 1, 200), 1);
    /* No other process, because one that inherits the descriptor flushes it. */
    g_autoptr(cfs_project) project = fixture_open(g_getenv("IMAGE"));
    while (fixture_content(project, PLANE).data[200] != 'Z') {
        g_usleep(10000);
        cfs_project_refresh(project, NULL);
    }
    assert_same_bytes(fixture_content(project, PLANE), test_read("new"));
}

MOUNT_TEST(a_store_through_a_mapping_lands_after_the_file_was_closed)
{
    mount_sample();
    int file = open(FILE_IN_MOUNT, O_RDWR);
    char *bytes = mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, file, 0);
    ck_assert(bytes != MAP_FAILED && close(file) == 0);
    bytes[200] = 'Z';
    munmap(bytes, 4096);
    sh("cartfs unmount mnt");
    assert_plane_is("new");
}

static const struct {
    const char *command, *complaint;
} refusals[] = {
    {"head -c 100 new > short; cp short $FILE", "Invalid argument"},
    {"truncate -s 100 $FILE", "Invalid argument"},
    {"dd if=new of=$FILE count=1", "Invalid argument"},
    {"sed -i -n 1q $FILE", "Invalid argument"},
    {": > $FILE; sync $FILE", "Invalid argument"},
    {"sh -c 'head -c 100 new > $FILE'; sync $FILE", "Invalid argument"},
    {PYTHON("f.truncate(9); t = threading.Thread(target=f.close); t.start(); t.join(); exit(1)"),
     "Invalid argument"},
    {"echo x >> $FILE", "File too large"},
    {"cat new new > $FILE", "File too large"},
    {"cat new new | dd of=$FILE conv=notrunc", "File too large"},
    {"echo nonsense > bad; cp bad mnt/maps/00/size.txt", "Invalid argument"},
    {"sed -i '$d' mnt/views/text/maps/00/plane0.txt", "Invalid argument"},
};

TEST_WITH(a_bad_save_fails_changes_nothing_and_is_kept, .repeat = G_N_ELEMENTS(refusals),
          .skip = needs_fuse, .one_in = 3)
{
    mount_sample();
    sh("sha256sum ted5/* > sums");
    assert_contains(sh("! { %s; }", refusals[_i].command), refusals[_i].complaint);
    sh("sha256sum -c sums && cmp $FILE old && grep -x 64x64 mnt/maps/00/size.txt");
    const char *errors = sh("cat mnt/ERRORS.txt");
    sh("[ -f \"$(sed 's/.*; kept in //' mnt/ERRORS.txt)\" ]");
    assert_contains(sh_fails(1, "cartfs unmount mnt"), errors);
}

MOUNT_TEST(errors_txt_comes_and_goes_at_once)
{
    mount_sample();
    for (int round = 0; round < 2; round++) {
        ck_assert(!strstr(sh("ls mnt"), "ERRORS.txt"));

        sh_fails(1, "truncate -s 1 $FILE");
        assert_contains(sh("ls mnt"), "ERRORS.txt");
        ck_assert_str_eq(sh("wc -l < mnt/ERRORS.txt"), "1\n");

        sh_fails(1, "truncate -s 1 mnt/maps/00/plane1.bin");
        ck_assert_str_eq(sh("wc -l < mnt/ERRORS.txt"), "2\n");

        sh("cp old $FILE");
        sh("cartfs cat $IMAGE maps/00/plane1.bin | dd of=mnt/maps/00/plane1.bin");
        sh("[ ! -e mnt/ERRORS.txt ]");
    }
}

MOUNT_TEST(reading_and_copying_a_backup_back_unchanged_write_nothing)
{
    mount_sample();
    const char *before = sh("ls -l --full-time ted5");
    sh("cp -a mnt backup");
    sh("diff -r mnt backup");

    sh("rsync -aI backup/ mnt/");
    sh("rm backup/pointers/*.tsv"); /* They are read-only, and cp would complain. */
    sh("cp -r backup/. mnt/");

    ck_assert_str_eq(sh("cartfs unmount mnt"), "");
    ck_assert_str_eq(sh("ls -l --full-time ted5"), before);
}

MOUNT_TEST(copying_a_backup_back_restores_the_maps_and_refuses_stale_pointers)
{
    mount_sample();
    sh("cp -r mnt backup && echo RENAMED > mnt/maps/00/name.txt");
    g_autoptr(cfs_project) project = fixture_open(g_getenv("IMAGE"));
    test_write("large", fixture_shuffled(project, PLANE, 1, 4096));
    sh("cp large $FILE && ! cmp mnt/pointers/headers/00.bin backup/pointers/headers/00.bin");
    assert_contains(sh_fails(1, "cp backup/pointers/headers/00.bin mnt/pointers/headers/"),
                    "Stale file handle");
    assert_contains(sh_fails(1, "cp -r backup/. mnt/"), "maps.tsv': Permission denied");
    sh("diff -r mnt/maps backup/maps && diff <(ls mnt/by-name) <(ls backup/by-name)");
    sh("cartfs check $IMAGE");
}

MOUNT_TEST(what_the_tree_has_no_place_for_is_refused)
{
    mount_sample();
    assert_contains(sh_fails(1, "mkdir mnt/maps/1000"), "Invalid argument");
    assert_contains(sh_fails(1, "cp old mnt/maps/00/plane7.bin"), "Invalid argument");
    assert_contains(sh_fails(1, "ln $FILE mnt/hard"), "not permitted");
    assert_contains(sh_fails(1, "echo x > mnt/pointers/maps.tsv"), "Permission denied");
    sh("! rm -r mnt/maps && [ ! -e $FILE ]");
    sh_eventually("ls mnt/maps/00 | grep plane0.bin");
    sh("cmp $FILE old");
}

MOUNT_TEST(views_and_assets_follow_each_other_at_once)
{
    mount_sample();
    g_setenv("VIEW", "mnt/views/text/maps/00/plane0.txt", TRUE);
    ck_assert(!strstr(sh("ls mnt"), "views"));
    sh("cp $VIEW old.txt");

    sh("cp new $FILE");
    sh_fails(1, "cmp $VIEW old.txt");

    sh("{ echo '# a remark'; cat old.txt; } > remarked");
    sh("cp remarked $VIEW");
    sh("cmp $FILE old");
    sh("cmp $VIEW old.txt");

    sh("echo RENAMED > mnt/maps/00/name.txt");
    sh("cmp mnt/by-name/00-RENAMED/plane0.bin old");
    sh("echo AGAIN > mnt/maps/00/name.txt");
    sh_fails(1, "test -L mnt/by-name/00-RENAMED");
}

MOUNT_TEST(a_save_through_a_view_makes_an_open_asset_stale)
{
    mount_sample();
    sh("cp new $FILE && cp mnt/views/text/maps/00/plane0.txt new.txt && cp old $FILE");
    int file = open(FILE_IN_MOUNT, O_RDWR | O_CLOEXEC);
    sh("cp new.txt mnt/views/text/maps/00/plane0.txt");
    ck_assert(write(file, "X", 1) < 0 && errno == ESTALE);
    sh("cmp $FILE new");
    assert_plane_is("new");
}

TEST_WITH(a_file_put_in_place_of_a_symlink_saves_the_asset_and_the_symlink_stays, .repeat = 3,
          .skip = needs_fuse, .one_in = 3)
{
    static const char *const commands[] = {
        "cp new mnt/tmp && mv mnt/tmp $LINK",
        "install new $LINK",
        "LC_ALL=C sed -i.bak -n -e '1r new' $LINK",
    };
    g_setenv("IMAGE", fixture_sample("fe"), TRUE);
    g_setenv("LINK", "mnt/chapters/00/palette.bin", TRUE);
    sh("mkdir mnt && cartfs mount $IMAGE mnt && readlink $LINK > text && cp $LINK old");
    test_write("new", fixture_patched(test_read("old"), 2, CFS_SPAN_TEXT("ZZ")));
    sh("%s && readlink $LINK | cmp - text && cmp $LINK new", commands[_i]);
    sh("cartfs unmount mnt && cartfs cat $IMAGE ${LINK#mnt/} | cmp - new");
}

/* Saves the byte, then empties the file, which the release takes back after the close is over. */
static bool save_then_fail(uint8_t byte)
{
    int writer = open(FILE_IN_MOUNT, O_WRONLY);
    return pwrite(writer, &byte, 1, 200) == 1 && close(writer) == 0 &&
           close(open(FILE_IN_MOUNT, O_WRONLY | O_TRUNC)) == 0;
}

static bool reads(int file, uint8_t wanted)
{
    uint8_t byte = 0;
    return pread(file, &byte, 1, 200) == 1 && byte == wanted;
}

MOUNT_TEST(a_file_that_stays_open_follows_saves_and_refusals)
{
    mount_sample();
    int reader = open(FILE_IN_MOUNT, O_RDONLY);
    int good = 0;
    for (uint8_t byte = 0; byte < 50; byte++) {
        good += save_then_fail(byte) && reads(reader, byte);
    }
    ck_assert_int_eq(good, 50);
}

MOUNT_TEST(saves_amid_readers_neither_hang_nor_read_back_stale)
{
    mount_sample();
    sh("(while [ -e mnt/maps ]; do cat mnt/maps/00/* mnt/pointers/*.tsv; done) &> /dev/null &");
    int good = 0;
    for (uint8_t byte = 0; byte < 200; byte++) {
        int reader = save_then_fail(byte) ? open(FILE_IN_MOUNT, O_RDONLY) : -1;
        good += reads(reader, byte);
        close(reader);
    }
    ck_assert_int_eq(good, 200);
}

MOUNT_TEST(a_view_written_in_synced_pieces_is_saved_whole)
{
    mount_sample();
    const char *view = "views/text/maps/00/plane0.txt";
    sh("cp -r ted5 theirs && cartfs put theirs $PLANE new");
    sh("cartfs cat theirs %s | dd of=mnt/%s bs=1000 oflag=sync", view, view);
    assert_plane_is("new");
}
