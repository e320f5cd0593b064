#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "cartfs/project/save.h"

#include "support/texts.h"

#define KART "smk/kart.sfc"
#define LOCK KART ".cartfs/lock"
#define TRACK "tracks/07-mario-circuit-1"
#define OTHER "tracks/00-mario-circuit-3"

static void extract(const char *sample, const char *view)
{
    g_setenv("IMAGE", fixture_sample(sample), TRUE);
    sh("cp -r %s clean && cartfs extract $IMAGE t --view %s", sample, view);
}

static void assert_untouched(const char *sample)
{
    sh("diff -r %s clean", sample);
}

/* Edits one number in the last asset of every kind that lets it. */
static void edit_every_kind(cfs_project *project)
{
    g_autoptr(cfs_snapshot) snapshot = cfs_snapshot_ref(cfs_project_snapshot(project));
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint i = snapshot->catalog->assets->len; i-- > 0;) {
        const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
        if (asset->kind->is_pointer || !asset->content ||
            !g_hash_table_add(done, (gpointer)asset->kind)) {
            continue;
        }
        g_autoptr(GBytes) content = texts_flip(snapshot, asset, 2, 1);
        if (content) {
            g_autoptr(cfs_changes) changes = cfs_changes_new();
            g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
            cfs_changes_set(changes, asset->path, content);
            cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, NULL);
        }
    }
}

/* Where the game has slots: fills a free one, and empties another. */
static void add_and_remove_a_level(const cfs_project *project, const char *image)
{
    const struct cfs_game *game = cfs_project_snapshot(project)->game;
    if (g_str_equal(game->id, "ted5")) {
        sh("cartfs extract %s old", image);
        sh("first=maps/$(ls old/maps | head -1); cartfs add %s maps/95 old/$first && cartfs rm %s "
           "$first",
           image, image);
    } else if (g_str_equal(game->id, "fe")) {
        sh("cartfs mv %s maps/08.bin maps/f0.bin", image);
    } else if (g_str_equal(game->id, "som")) {
        test_write("without-15", test_hex("fe000f0e0000"));
        sh("cartfs put %s maps/131/placements.bin without-15", image);
        sh("cartfs add %s pieces/0950.bin && cartfs rm %s pieces/0015.bin", image, image);
    } else {
        ck_assert_ptr_null(game->levels);
    }
}

static void check_rebuild(const char *folder, const char *image)
{
    static const char *const views[] = {"raw", "text"};
    sh("mkdir raw text && cp -r %s raw && cp -r %s text", folder, folder);
    g_autoptr(cfs_project) project = fixture_open(image);
    edit_every_kind(project);
    add_and_remove_a_level(project, image);
    sh("cartfs extract %s wanted", image);
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        sh("cartfs extract %s %s/t --view %s", image, views[i], views[i]);
        assert_contains(sh("cd %s && cartfs import %s t --delete", views[i], image), "saved ");
        ck_assert_str_eq(sh("cartfs diff %s %s/%s 2> /dev/null", image, views[i], image), "");
        sh("cd %s && cartfs extract %s built && diff -r built ../wanted", views[i], image);
        assert_contains(sh("cd %s && cartfs import %s t", views[i], image), "nothing differs");
    }
}

TEST_WITH(a_tree_from_an_edited_sample_builds_it_from_the_clean_one, .repeat = sample_count(),
          .timeout = 120, .soak = sample_count() - 2, .one_in = 2)
{
    check_rebuild(sample_at(_i)->name, fixture_sample(sample_at(_i)->name));
}

TEST_WITH(a_tree_from_an_edited_corpus_set_builds_it_from_the_clean_one,
          .repeat = TEXTS_CORPUS_SETS, .skip = test_needs_corpus, .soak = TEXTS_CORPUS_SETS)
{
    const char *set = texts_corpus_set(_i);
    check_rebuild(set, set);
}

TEST_WITH(importing_every_view_unchanged_writes_nothing, .repeat = sample_count(), .timeout = 120,
          .soak = sample_count() - 2, .one_in = 2)
{
    extract(sample_at(_i)->name, "raw");
    sh("cartfs extract $IMAGE t --view text && cartfs extract $IMAGE t --view tiled");
    ck_assert_str_eq(sh("cartfs import $IMAGE t"), "cartfs: t: nothing differs from the image\n");
    assert_untouched(sample_at(_i)->name);
}

TEST(a_copy_of_a_mount_imports_without_its_pointers)
{
    extract("fe", "raw");
    sh("mkdir m && cartfs mount $IMAGE m && cp -r m/. copy && cartfs unmount m");
    sh("printf 1234 > copy/pointers/maps/04.bin");
    assert_contains(sh("cartfs import $IMAGE copy"), "nothing differs");
}

TEST(raw_and_text_files_are_one_save_and_absent_ones_change_nothing)
{
    extract("smk", "raw");
    sh("mkdir -p few/" TRACK " few/" OTHER " && cp t/" TRACK "/map.bin few/" OTHER);
    sh("cartfs cat " KART " views/text/" OTHER "/map.txt > few/" TRACK "/map.txt");
    assert_contains(sh("cartfs import " KART " few --dry-run"), "would save " TRACK "/map.bin");
    assert_untouched("smk");
    ck_assert_str_eq(sh("cartfs import " KART " few | grep -c ^saved"), "2\n");
    sh("cp t/" OTHER "/map.bin few/old && cp few/" OTHER "/map.bin t/" OTHER);
    sh("cp few/old t/" TRACK "/map.bin && cartfs extract " KART " now && diff -r t now");
}

TEST_WITH(a_list_is_edited_as_text_beside_a_tiled_map_that_shows_it, .soak = 1)
{
    extract("smk", "tiled");
    sh("cartfs extract " KART " t --view text");
    for (int x = 0x21; x <= 0x22; x++) {
        sh("sed -i -E '3s/^(\\w+ +)\\w+/\\1%x/' t/" TRACK "/ai.txt", x);
        assert_contains(sh("cartfs import " KART " t"), "saved " TRACK "/ai.bin");
        sh("cartfs cat " KART " views/text/" TRACK "/ai.txt | cmp - t/" TRACK "/ai.txt");
    }

    sh("sed -i '/name=\"Checksum\"/d' t/" TRACK "/map.tmx");
    assert_contains(sh_fails(1, "cartfs import " KART " t"), "about " TRACK "/ai.bin");
}

TEST(a_tiled_map_is_imported_and_must_agree_with_its_text)
{
    extract("smk", "tiled");
    sh("cartfs extract " KART " raw && cp raw/" OTHER "/map.bin . && cp " KART " edited.sfc");
    sh("cartfs put edited.sfc " TRACK
       "/map.bin map.bin && cartfs extract edited.sfc t --view tiled");
    sh("cartfs cat " KART " views/text/" TRACK "/map.txt > t/" TRACK "/map.txt");
    assert_contains(sh_fails(1, "cartfs import " KART " t"), "disagrees with t/" TRACK "/map.tmx");
    sh("rm t/" TRACK "/map.txt && cartfs import " KART " t");
    sh("cartfs cat " KART " " TRACK "/map.bin | cmp - map.bin");
}

TEST(every_bad_file_is_listed_and_the_good_ones_are_not_saved)
{
    extract("smk", "text");
    sh("sed -i '3s/^../01/' t/" OTHER "/map.txt && sed -i '5s/^../xx/' t/" TRACK "/map.txt");
    sh("sed -i 2d t/common/cup-order.txt && "
       "rm t/common/properties.txt && echo 1 > t/common/properties.bin");
    sh("mkdir t/tracks/24-new && cp t/" OTHER "/map.txt t/tracks/24-new");
    const char *said = sh_fails(1, "cartfs import " KART " t");
    assert_contains(said, "cartfs: t/" TRACK "/map.txt: line 5, column 1: expected a cell");
    assert_contains(said, "cartfs: t/common/cup-order.txt: line 2, column 1: expected `track`");
    assert_contains(said, "cartfs: t/common/properties.bin: 2 bytes, but");
    assert_contains(said, "cartfs: t/tracks/24-new/map.txt: the image has no such asset");
    assert_contains(said, "nothing was saved");
    assert_untouched("smk");
}

TEST(two_files_must_agree_about_their_asset)
{
    extract("smk", "text");
    sh("cartfs extract " KART " t && cp t/" OTHER "/map.txt t/" TRACK);
    assert_contains(sh_fails(1, "cartfs import " KART " t"),
                    "t/" TRACK "/map.txt: disagrees with t/" TRACK "/map.bin");
    assert_untouched("smk");
    sh("cp t/" OTHER "/map.bin t/" TRACK);
    assert_contains(sh("cartfs import " KART " t"), "saved " TRACK "/map.bin");
}

/* The first word of a chapter's entry is a pointer, which its text does not show. */
TEST(a_view_agrees_with_bytes_that_it_does_not_show)
{
    extract("fe", "text");
    sh("cartfs extract $IMAGE raw");
    struct cfs_span entry = test_read("raw/chapters/00/entry.bin");
    struct cfs_span other_pointer = cfs_span_slice(test_read("raw/chapters/01/entry.bin"), 0, 4);
    test_write("t/chapters/00/entry.bin", fixture_patched(entry, 0, other_pointer));
    assert_contains(sh("cartfs import $IMAGE t"), "saved chapters/00/entry.bin");
    sh("cartfs cat $IMAGE chapters/00/entry.bin | cmp - t/chapters/00/entry.bin");
}

TEST(a_read_only_asset_is_refused_only_if_it_differs)
{
    extract("som", "text");
    sh("sed -i 's/$/\\r/' t/tilesets/00.txt && cartfs import $IMAGE t");
    sh("sed -i '3s/^..../0123/' t/tilesets/00.txt");
    assert_contains(sh_fails(1, "cartfs import $IMAGE t"),
                    "t/tilesets/00.txt: read-only: cartfs unpacks tilesets");
}

/* Piece 17 is a symlink to 18 until a map lists it. */
TEST_WITH(an_asset_that_another_file_brings_about_imports_with_it, .repeat = 2, .soak = 2)
{
    const char *view = _i ? "text" : "raw";
    extract("som", "text");
    sh("sed -i '3s/025f/0011/' t/maps/016/placements.txt && cartfs import $IMAGE t");
    sh("cartfs put $IMAGE views/text/pieces/0017.txt t/pieces/0001.txt");
    sh("cartfs extract $IMAGE new --view %s && cartfs import clean/mana.sfc new", view);
    sh("cartfs extract clean/mana.sfc built --view %s && diff -r new built", view);
    assert_contains(sh("cartfs import $IMAGE new"), "nothing differs");
}

TEST_WITH(an_unchanged_file_of_an_asset_that_goes_away_is_fine, .soak = 1)
{
    extract("som", "text");
    sh("sed -i '3s/025f/0011/' t/maps/016/placements.txt && cartfs import $IMAGE t");
    sh("cartfs extract $IMAGE t --view text && sed -i '3s/0011/025f/' t/maps/016/placements.txt");
    assert_contains(sh("cartfs import $IMAGE t"), "saved maps/016/placements.bin");
}

TEST(a_size_goes_together_with_its_planes)
{
    extract("ted5", "text");
    sh("cd t/maps/00 && echo 2x1 > size.txt && rm plane* && echo 'size 2 1\n1 2' > plane0.txt");
    sh("printf '\\3\\0\\4\\0' > t/maps/00/plane1.bin && cartfs import $IMAGE t");
    sh("cartfs extract $IMAGE saved");
    assert_same_bytes(test_read("saved/maps/00/size.txt"), CFS_SPAN_TEXT("2x1\n"));
    assert_same_bytes(test_read("saved/maps/00/plane0.bin"), test_hex("0100 0200"));
    assert_same_bytes(test_read("saved/maps/00/plane1.bin"), test_hex("0300 0400"));

    /* The planes' bytes stay, so only the size differs; alone, it would crop them. */
    sh("cartfs extract $IMAGE raw && printf '1X2\\r\\n' > raw/maps/00/size.txt");
    sh("cartfs import $IMAGE raw && cartfs cat $IMAGE maps/00/plane0.bin > got");
    assert_same_bytes(test_read("got"), test_hex("0100 0200"));
}

TEST_WITH(a_size_file_and_a_size_line_must_agree, .repeat = 2)
{
    extract("ted5", "text");
    sh("cd t/maps/00 && rm plane[12].txt -f && %s",
       _i ? "echo 2x1 > size.txt" : "echo 'size 2 1\n1 2' > plane0.txt");
    assert_contains(sh_fails(1, "cartfs import $IMAGE t"),
                    "t/maps/00/size.txt: disagrees with t/maps/00/plane0.txt");
    assert_untouched("ted5");
}

TEST(other_files_are_skipped)
{
    extract("smk", "raw");
    sh("mkdir t/.git t/build");
    sh("touch t/README.txt t/.git/x t/build/map.bin");
    sh("touch t/" TRACK "/{.map.bin,map.bin~,map.png,notes.txt}");
    sh("ln -s . t/" TRACK "/loop");
    const char *said = sh("cartfs import " KART " t");
    assert_contains(said, "warning: t/" TRACK "/notes.txt: skipped");
    assert_contains(said, "nothing differs");
}

TEST(names_in_another_letter_case_work)
{
    extract("smk", "text");
    sh("mkdir -p u/TRACKS/07-Mario-Circuit-1 && cp t/" OTHER "/map.txt u/TRACKS/07*/ && "
       "cd u/TRACKS/07* && mv map.txt MAP.TXT");
    assert_contains(sh("cartfs import " KART " u"), "saved " TRACK "/map.bin");
}

TEST(a_folder_with_nothing_to_import_is_refused)
{
    extract("smk", "text");
    assert_contains(sh_fails(1, "cartfs import " KART " ."), "no file in it has the name");
    assert_contains(sh_fails(1, "cartfs import " KART " t/tracks"), "no file in it has the name");
    assert_contains(sh_fails(1, "cartfs import " KART " absent"), "absent: cannot list");
}

/* How many descriptors, in all processes, are open on the file. */
static int times_open(const char *path)
{
    g_autofree char *wanted = realpath(path, NULL);
    int count = 0;
    for (char **descriptor = test_glob("/proc/[0-9]*/fd/*"); *descriptor; descriptor++) {
        g_autofree char *target = g_file_read_link(*descriptor, NULL);
        count += g_strcmp0(target, wanted) == 0;
    }
    return count;
}

/* Makes the command wait for the image's lock for longer than the second after which progress
 * shows. It must then succeed. Returns what it printed. */
static const char *run_slowly(const char *command)
{
    sh("mkdir -p " KART ".cartfs");
    int lock = open(LOCK, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    ck_assert_int_eq(flock(lock, LOCK_EX), 0);

    sh("rm -f status");
    sh("(%s; echo $? > status) &> said &", command);
    while (times_open(LOCK) < 2) {
        ck_assert_msg(access("status", F_OK) != 0, "it never waited: %s", sh("cat said"));
        g_usleep(50 * G_TIME_SPAN_MILLISECOND);
    }
    g_usleep(1200 * G_TIME_SPAN_MILLISECOND);
    close(lock);

    sh_eventually("[ -s status ]");
    ck_assert_msg(g_str_equal(sh("cat status"), "0\n"), "it failed: %s", sh("cat said"));
    return sh("cat said");
}

TEST(long_work_shows_progress_on_a_terminal_only)
{
    extract("smk", "raw");
    sh("cp t/" OTHER "/map.bin t/" TRACK);
    const char *on_a_terminal = run_slowly("script -qec 'cartfs import $IMAGE t' /dev/null");
    assert_contains(on_a_terminal, "cartfs: importing: ");

    sh("cartfs extract clean/kart.sfc t");
    const char *elsewhere = run_slowly("cartfs import $IMAGE t > /dev/null");
    ck_assert_str_eq(elsewhere, "");
}
