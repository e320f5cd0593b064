/* `add`, and the levels that `import` and `extract` add and remove. */
#include "support/fixture.h"

static const char *const views[] = {"raw", "text", "tiled"};

/* `other` is the set with a map 03 of 20x30, and `t` is extracted from it. */
static void start(const char *view)
{
    fixture_sample("ted5");
    sh("cp -r ted5 first && cp -r ted5 other && echo 20x30 | cartfs put other maps/03/size.txt");
    sh("cartfs extract other t --view %s", view);
}

static void remove_every_map(const char *image)
{
    for (char **map = test_glob("t/maps/*"); *map; map++) {
        sh("cartfs rm %s maps/%s", image, test_basename(*map));
    }
}

static void assert_unchanged(void)
{
    sh("diff -r -x '*.cartfs' first ted5");
}

static void assert_refused(const char *command, const char *reason)
{
    const char *said = sh_fails(1, "cartfs %s", command);
    assert_contains(said, reason);
    ck_assert_msg(strchr(said, '\n')[1] == '\0', "more than one line: %s", said);
    assert_unchanged();
}

static void assert_same_level(const char *path, const char *in_other)
{
    sh("rm -rf ours theirs && cartfs extract ted5 ours && cartfs extract other theirs");
    sh("diff -r ours/%s theirs/%s", path, in_other);
}

static const struct {
    const char *view, *from;
} sources[] = {
    {"raw", "t/maps/03"},
    {"text", "t/maps/03/"},
    {"tiled", "t/maps/03"},
    {"tiled", "t/maps/03/map.tmx"},
};

TEST_WITH(add_takes_a_level_in_any_view_as_one_step, .repeat = G_N_ELEMENTS(sources), .one_in = 3)
{
    start(sources[_i].view);
    ck_assert(!strstr(sh("cartfs add ted5 maps/10/ %s", sources[_i].from), "cropping"));
    assert_same_level("maps/10", "maps/03");
    sh("cartfs undo ted5");
    assert_unchanged();
}

TEST(add_tells_a_files_view_by_its_extension_in_any_case)
{
    start("text");
    sh("cartfs cat other maps/00/plane0.bin > walls.v2 && cp t/maps/00/plane0.txt WALLS.V2.TXT");
    sh("cartfs rm ted5 maps/00/plane2.bin && cartfs add ted5 maps/00/plane2.bin walls.v2");
    sh("cartfs rm ted5 maps/01/plane2.bin && cartfs add ted5 maps/01/plane2.bin WALLS.V2.TXT");
    assert_same_level("maps/00/plane2.bin", "maps/00/plane0.bin");
    assert_same_level("maps/01/plane2.bin", "maps/00/plane0.bin");
}

TEST(an_addition_that_cannot_be_gets_one_line_and_changes_nothing)
{
    start("raw");
    sh("mkdir empty && cp -r t/maps/03 part && rm part/plane1.bin");
    sh("cp -r t/maps/03 wrong && cp t/maps/00/plane1.bin wrong");
    assert_refused("add ted5 maps/00", "that slot is taken");
    assert_refused("add ted5 maps/00 t/maps/03", "that slot is taken");
    assert_refused("add ted5 maps/999 t/maps/03", "slots are 00 to 99");
    assert_refused("add ted5 levels/10", "no slot of that kind");
    assert_refused("add ted5 maps/10 nowhere", "nowhere: ");
    assert_refused("add ted5 maps/10 empty", "empty: holds nothing");
    assert_refused("add ted5 maps/10 t/maps/03/plane0.bin", "holds nothing");
    assert_refused("add ted5 maps/10 part", "plane1.bin is missing");
    assert_refused("add ted5 maps/10 wrong", "plane1.bin has 8192 bytes");
}

TEST_WITH(import_adds_levels_and_only_with_delete_removes_them, .repeat = G_N_ELEMENTS(views),
          .one_in = 3)
{
    start("raw");
    sh("cartfs add other maps/10 t/maps/03 && cartfs add other maps/11 && cartfs rm other maps/01");
    sh("cartfs mv other maps/02 maps/12 && cartfs extract other mod --view %s", views[_i]);

    assert_contains(sh("cartfs import ted5 mod --delete -n"), "would save maps/01: removed");
    assert_contains(sh("cartfs import ted5 mod"), "saved maps/10: added");
    sh("cartfs cat ted5 maps/01/name.txt && cartfs undo ted5");
    assert_unchanged();

    sh("cartfs import ted5 mod --delete");
    assert_same_level("maps", "maps");
    assert_contains(sh("cartfs import ted5 mod --delete"), "nothing differs");
}

static const char *const packings[] = {"ted5", "ted5-maptemp", "ted5-dreams"};

TEST_WITH(one_import_edits_adds_and_removes_maps_in_each_packing, .repeat = G_N_ELEMENTS(packings),
          .one_in = 3)
{
    fixture_sample(packings[_i]);
    sh("mv %s set && cp -r set edited && cartfs extract set stock", packings[_i]);
    sh("echo 20x30 | cartfs put edited maps/00/size.txt");
    sh("cartfs add edited maps/20 stock/maps/00 && cartfs rm edited maps/01");
    sh("cartfs extract edited mod && cartfs import set mod --delete && cartfs check set");
    ck_assert_str_eq(sh("cartfs diff edited set"), "");
}

TEST_WITH(import_adds_and_removes_single_planes, .repeat = 2, .one_in = 2)
{
    start("raw");
    sh("cartfs rm ted5 maps/03/plane2.bin && cartfs rm other maps/00/plane2.bin");
    sh("cartfs extract other mod --view %s && cartfs import ted5 mod --delete", views[_i]);
    assert_same_level("maps", "maps");
}

TEST(import_fills_a_set_that_has_no_maps)
{
    start("text");
    remove_every_map("ted5");
    sh("cartfs import ted5 t");
    assert_same_level("maps", "maps");
}

TEST(a_stray_file_in_a_free_slot_adds_no_level)
{
    start("raw");
    sh("cartfs extract ted5 mod && mkdir mod/maps/10 && echo todo > mod/maps/10/notes.md");
    assert_contains(sh("cartfs import ted5 mod"), "nothing differs");
    sh("cp -r t/maps/03 mod/maps/999");
    assert_contains(sh_fails(1, "cartfs import ted5 mod"), "slots are 00 to 99");
    assert_unchanged();
}

TEST(a_bad_file_does_not_count_as_a_missing_level)
{
    start("tiled");
    sh("echo broken > t/maps/01/map.tmx");
    const char *said = sh_fails(1, "cartfs import ted5 t --delete");
    assert_contains(said, "t/maps/01/map.tmx: ");
    ck_assert(!strstr(said, "removed"));
    assert_unchanged();
}

TEST(delete_removes_only_what_the_folders_views_could_show)
{
    const char *image = fixture_sample("fe");
    sh("cartfs add %s palettes/20.bin && cartfs extract %s t --view tiled", image, image);
    assert_contains(sh("cartfs import %s t --delete", image), "nothing differs");
}

static void add_notes_to(const char *tree)
{
    sh("mkdir -p %s/maps/02", tree);
    sh("echo todo > %s/maps/02/notes.txt", tree);
    sh("echo todo > %s/README", tree);
}

TEST_WITH(extract_delete_removes_the_files_of_gone_levels_and_no_others, .repeat = 4, .one_in = 3)
{
    const char *view = _i < 3 ? views[_i] : "png";
    start(view);
    sh("cartfs rm other maps/01 && cartfs rm other maps/02 && cartfs rm other maps/00/plane2.bin");
    sh("cartfs extract other wanted --view %s", view);
    add_notes_to("t");
    add_notes_to("wanted");
    sh("cartfs extract other t --view %s && test -d t/maps/01", view);
    sh("cartfs extract other t --view %s --delete && diff -r wanted t", view);
}

TEST(extract_delete_follows_no_symlink_and_clears_the_last_map)
{
    start("raw");
    sh("mv t/maps/05 elsewhere && ln -s ../../elsewhere t/maps/05");
    remove_every_map("other");
    sh("cartfs extract other t --delete && test -s elsewhere/plane0.bin");
    ck_assert_str_eq(sh("ls t/maps"), "05\n");
}

TEST(no_history_builds_the_same_image_and_writes_nothing_else)
{
    start("text");
    sh("rm -r t/maps/01 && cp -r ted5 usual && cartfs import usual t --delete");
    sh("cartfs import ted5 t --delete --no-history");
    ck_assert_str_eq(sh("ls -A ted5"), "GAMEMAPS.WL6\nMAPHEAD.WL6\nVSWAP.WL6\nWOLF3D.EXE\n");
    sh("diff -r -x '*.cartfs' usual ted5");
}

TEST(no_history_is_a_change_that_an_existing_history_does_not_undo)
{
    start("raw");
    sh("echo Mine | cartfs put ted5 maps/00/name.txt && cartfs import ted5 t --no-history");
    assert_contains(sh_fails(1, "cartfs undo ted5"), "cannot cross");
    assert_same_level("maps", "maps");
}

TEST(a_level_that_is_a_file_comes_and_goes_as_a_tiled_folder)
{
    g_setenv("IMAGE", fixture_sample("som"), TRUE);
    sh("cp $IMAGE mod.sfc && cartfs cat $IMAGE pieces/0014.bin > piece");
    sh("cartfs add mod.sfc pieces/0950.bin piece && cartfs cat mod.sfc "
       "views/tiled/pieces/0950/map.tmx > map.tmx");
    sh("mkdir -p t/pieces/0950 && cp map.tmx t/pieces/0950 && cartfs import $IMAGE t");
    sh("cartfs add $IMAGE pieces/0951.bin t/pieces/0950 && cartfs add $IMAGE pieces/0952.bin "
       "map.tmx");
    sh("cartfs cat $IMAGE pieces/0950.bin | cmp - piece");
    sh("cartfs cat $IMAGE pieces/0951.bin | cmp - piece");
    sh("cartfs cat $IMAGE pieces/0952.bin | cmp - piece");
}
