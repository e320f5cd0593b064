/* A level's folder is copied onto a map set, a call at a time. */
#include "cartfs/project/history.h"

#include "support/fixture.h"
#include "support/toy_tree.h"

#define NEW "maps/20"

static const char *const names[] = {"name.txt", "plane0.bin", "plane1.bin", "plane2.bin",
                                    "size.txt"};
enum {
    NAME,
    PLANE0,
    PLANE1,
    PLANE2,
    SIZE,
    FILE_COUNT,
    ORDER_COUNT = 120,
};

/* Leaves a copy of the set in `first`, and in `level` the files of a map of that size. */
static void start(const char *sample, const char *size)
{
    const char *image = fixture_sample(sample);
    sh("cp -r %s first && cp -r first other && echo %s | cartfs put other maps/01/size.txt", sample,
       size);
    sh("cartfs extract other all && mv all/maps/01 level");
    toy_start_on(image);
}

static struct cfs_span source(size_t file)
{
    g_autofree char *path = g_build_filename("level", names[file], NULL);
    return test_read(path);
}

static int copy(size_t file)
{
    g_autofree char *path = g_build_filename(NEW, names[file], NULL);
    ck_assert_uint_eq(toy_inode(path), 0);
    return toy_save_bytes(path, source(file));
}

static void copy_all_but(size_t left_out)
{
    assert_ok(toy_mkdir(NEW));
    for (size_t file = 0; file < FILE_COUNT; file++) {
        assert_ok(file == left_out ? 0 : copy(file));
    }
}

/* The copier exits, and another process takes over. */
static void exit_copier(void)
{
    toy.exited = TOY_OPENER;
    toy.process = TOY_CHILD;
    toy_wait(CFS_ARRIVAL_TIME);
}

static void assert_level_is_the_copy(void)
{
    for (size_t file = 0; file < FILE_COUNT; file++) {
        g_autofree char *path = g_build_filename(NEW, names[file], NULL);
        assert_same_bytes(fixture_content(toy.project, path), source(file));
    }
}

static void undo_one_step(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_steps) steps = cfs_history_undo(toy.project, 1, &error);
    assert_no_error(error);
}

static void assert_image_is_as_at_first(void)
{
    sh("diff -r -x '*.cartfs' first ted5");
}

TEST(mkdir_has_added_a_blank_level_when_it_returns)
{
    start("ted5", "64x64");
    assert_ok(toy_mkdir(NEW));
    ck_assert_str_eq(sh("cartfs cat ted5 " NEW "/size.txt"), "64x64\n");
    exit_copier();
    ck_assert_str_eq(toy_list(NEW), "name.txt plane0.bin plane1.bin plane2.bin size.txt ");
    ck_assert_uint_eq(toy_inode(CFS_ERRORS_NAME), 0);
}

TEST(the_blank_files_are_hidden_from_the_maker_alone_until_it_lists_them)
{
    start("ted5", "64x64");
    assert_ok(toy_mkdir(NEW));
    ck_assert_uint_eq(toy_inode(NEW "/name.txt"), 0);
    toy.process = TOY_CHILD;
    ck_assert_uint_ne(toy_inode(NEW "/name.txt"), 0);
    ck_assert(!toy_status(NEW "/name.txt").name_lasts);

    toy.process = TOY_OPENER;
    assert_contains(toy_list(NEW), "name.txt");
    assert_ok(toy_save(NEW "/name.txt", "Cellar\n"));
    ck_assert_str_eq(sh("cartfs cat ted5 " NEW "/name.txt"), "Cellar\n");
}

/* Every eleventh order, which puts each file first and last. */
TEST(files_in_any_order_make_the_level_in_one_step)
{
    start("ted5", "32x128");
    for (size_t order = 0; order < ORDER_COUNT; order += 11) {
        size_t left[] = {NAME, PLANE0, PLANE1, PLANE2, SIZE};
        toy.process = TOY_OPENER + 10 + (pid_t)order;
        assert_ok(toy_mkdir(NEW));
        for (size_t count = FILE_COUNT, rest = order; count > 0; rest /= count--) {
            assert_ok(copy(left[rest % count]));
            left[rest % count] = left[count - 1];
        }
        assert_level_is_the_copy();
        undo_one_step();
        assert_image_is_as_at_first();
    }
    ck_assert_msg(!strstr(toy.log->str, "refused"), "%s", toy.log->str);
}

TEST_WITH(a_copy_that_lacks_a_needed_file_adds_nothing_and_its_files_are_kept, .repeat = 4)
{
    static const size_t needed[] = {NAME, PLANE0, PLANE1, SIZE};
    start("ted5", "64x64");
    copy_all_but(needed[_i]);
    exit_copier();

    assert_image_is_as_at_first();
    ck_assert_uint_eq(toy_inode(NEW), 0);
    const char *line = toy_cat(CFS_ERRORS_NAME);
    assert_contains(line, NEW ": no level was added: ");
    assert_contains(line, names[needed[_i]]);
    ck_assert_str_eq(strchr(line, '\n'), "\n");
    for (size_t file = 0; file < FILE_COUNT; file++) {
        sh_fails(file == needed[_i] ? 2 : 0, "cmp level/%s ted5/*.cartfs/refused/*_%s", names[file],
                 names[file]);
    }
}

TEST(a_name_and_a_size_alone_do_not_pass_for_a_level)
{
    start("ted5", "64x64");
    assert_ok(toy_mkdir(NEW));
    assert_ok(copy(NAME));
    assert_ok(copy(SIZE));
    toy_wait(CFS_COPY_PAUSE);
    assert_image_is_as_at_first();
    assert_contains(toy_cat(CFS_ERRORS_NAME), "ended without plane0.bin, plane1.bin, plane2.bin");
}

TEST(a_level_without_an_optional_plane_is_saved_at_once_and_warned_of)
{
    start("ted5", "64x64");
    copy_all_but(PLANE2);
    sh("cartfs cat ted5 " NEW "/plane1.bin | cmp - level/plane1.bin");
    sh_fails(1, "cartfs cat ted5 " NEW "/plane2.bin");
    exit_copier();
    assert_contains(toy_cat(CFS_WARNINGS_NAME), NEW ": added without plane2.bin");
}

TEST(a_wrong_last_plane_fails_its_close_and_takes_the_whole_level_back)
{
    start("ted5", "64x64");
    copy_all_but(PLANE2);
    assert_errno(toy_save(NEW "/plane2.bin", "short"), EINVAL);
    assert_image_is_as_at_first();
    assert_contains(toy_cat(CFS_ERRORS_NAME), "plane2.bin has 5 bytes");

    copy_all_but(FILE_COUNT);
    assert_level_is_the_copy();
    ck_assert_uint_eq(toy_inode(CFS_ERRORS_NAME), 0);
}

TEST(a_copier_killed_between_an_open_and_its_write_adds_nothing)
{
    start("ted5", "64x64");
    copy_all_but(NAME);
    cfs_handle *name = toy_open(NEW "/name.txt", O_WRONLY | O_CREAT);
    exit_copier();
    cfs_tree_release(toy.tree, name);
    assert_image_is_as_at_first();
    assert_contains(toy_cat(CFS_ERRORS_NAME), "name.txt is empty");
}

TEST(taking_a_level_back_spares_a_save_that_came_in_between)
{
    start("ted5", "64x64");
    copy_all_but(SIZE);
    sh("echo Mine | cartfs put ted5 maps/00/name.txt");
    exit_copier();
    ck_assert_uint_eq(toy_inode(NEW), 0);
    ck_assert_str_eq(toy_cat("maps/00/name.txt"), "Mine\n");
}

TEST(an_edit_that_someone_made_to_the_blank_level_is_not_replaced)
{
    start("ted5", "64x64");
    copy_all_but(SIZE);
    sh("echo Mine | cartfs put ted5 " NEW "/name.txt");
    assert_errno(toy_save_bytes(NEW "/size.txt", source(SIZE)), ESTALE);
    ck_assert_str_eq(toy_cat(NEW "/name.txt"), "Mine\n");
    assert_contains(toy_cat(CFS_ERRORS_NAME), "the level exists, but not as copied");
}

TEST(a_fork_of_the_maker_may_write_the_files)
{
    start("ted5", "20x30");
    assert_ok(toy_mkdir(NEW));
    toy.process = TOY_FORK;
    for (size_t file = 0; file < FILE_COUNT; file++) {
        assert_ok(copy(file));
    }
    assert_level_is_the_copy();
    undo_one_step();
    assert_image_is_as_at_first();
}

TEST(a_copier_outside_our_pid_namespace_can_create_each_file)
{
    start("ted5", "64x64");
    toy.process = 0;
    copy_all_but(NAME);
    assert_same_bytes(fixture_content(toy.project, NEW "/plane1.bin"), source(PLANE1));
    toy_wait(CFS_RETURN_TIME);
    ck_assert_str_eq(toy_cat(NEW "/name.txt"), "New map\n");
    ck_assert_uint_eq(toy_inode(CFS_ERRORS_NAME), 0);
}

TEST(the_makers_later_edit_is_a_step_of_its_own)
{
    start("ted5", "64x64");
    copy_all_but(FILE_COUNT);
    assert_ok(toy_save(NEW "/name.txt", "Later\n"));
    undo_one_step();
    assert_level_is_the_copy();
}

TEST(the_end_of_the_mount_keeps_an_unfinished_copy)
{
    start("ted5", "64x64");
    copy_all_but(SIZE);
    cfs_tree_release_all(toy.tree, false);
    assert_image_is_as_at_first();
    g_autoptr(GPtrArray) lines = cfs_tree_list_refusals(toy.tree);
    ck_assert_uint_eq(lines->len, 1);
    sh("cmp level/plane0.bin ted5/*.cartfs/refused/*plane0.bin");
}

TEST(an_edited_view_that_adds_the_level_wins_over_its_stale_own_file)
{
    start("ted5", "64x64");
    sh("cartfs extract other text --view text && mv text/maps/01 edited");
    sh("sed -i '3s/^..../0007/' edited/plane0.txt");
    assert_ok(toy_mkdir("views/text/" NEW));
    static const char *const texts[] = {"name.txt", "plane0.txt", "plane1.txt", "plane2.txt",
                                        "size.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *from = g_build_filename("edited", texts[i], NULL);
        g_autofree char *to = g_build_filename("views/text/" NEW, texts[i], NULL);
        assert_ok(toy_save_bytes(to, test_read(from)));
    }
    sh("cartfs cat other views/tiled/maps/01/map.tmx > stale.tmx");
    toy_save_bytes("views/tiled/" NEW "/map.tmx", test_read("stale.tmx"));
    toy_save_bytes(NEW "/plane0.bin", source(PLANE0));
    ck_assert_uint_eq(cfs_span_le16(fixture_content(toy.project, NEW "/plane0.bin"), 0), 7);
}
