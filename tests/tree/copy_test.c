/* Files that one process writes are judged together. */
#include "support/fixture.h"
#include "support/toy_tree.h"

#define PLANE "maps/00/plane0.bin"
#define TEXT "views/text/maps/00/plane0.txt"
#define TMX "views/tiled/maps/00/map.tmx"
#define SIZE "maps/00/size.txt"

static void start_on_ted5(void)
{
    toy_start_on(fixture_sample("ted5"));
}

static struct cfs_span read_file(const char *path)
{
    cfs_handle *handle = toy_open(path, O_RDONLY);
    struct cfs_span bytes = {0};
    assert_ok(cfs_tree_read(toy.tree, handle, 0, SIZE_MAX, &bytes));
    bytes = test_keep(cfs_span_copy(bytes));
    cfs_tree_release(toy.tree, handle);
    return bytes;
}

static struct cfs_span shuffled_plane(uint32_t seed)
{
    return fixture_shuffled(toy.project, PLANE, seed, 200);
}

/* What a copy of the tree would have written already. */
static void rewrite_another_map(void)
{
    static const char *const paths[] = {"maps/01/plane0.bin", "maps/01/plane1.bin",
                                        "maps/01/name.txt", "maps/01/size.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        assert_ok(toy_save_bytes(paths[i], read_file(paths[i])));
    }
}

TEST(a_stale_view_does_not_take_back_the_edit_unless_it_is_saved_again)
{
    start_on_ted5();
    struct cfs_span old = read_file(PLANE);
    struct cfs_span text = read_file(TEXT);
    struct cfs_span edit = shuffled_plane(1);
    assert_ok(toy_save_bytes(PLANE, edit));

    assert_errno(toy_save_bytes(TEXT, text), ESTALE);
    assert_contains(toy_cat("ERRORS.txt"), "take back the edit in " PLANE);
    assert_same_bytes(read_file(PLANE), edit);

    assert_ok(toy_save_bytes(TEXT, text));
    assert_same_bytes(read_file(PLANE), old);
}

TEST_WITH(another_process_or_a_later_save_may_take_an_edit_back, .repeat = 2)
{
    start_on_ted5();
    struct cfs_span old = read_file(PLANE);
    struct cfs_span text = read_file(TEXT);
    assert_ok(toy_save_bytes(PLANE, shuffled_plane(1)));
    if (_i == 0) {
        toy.process++;
    } else {
        toy_wait(CFS_COPY_PAUSE);
    }
    assert_ok(toy_save_bytes(TEXT, text));
    assert_same_bytes(read_file(PLANE), old);
}

TEST(a_script_may_edit_one_form_after_another)
{
    start_on_ted5();
    assert_ok(toy_save_bytes(PLANE, shuffled_plane(1)));
    assert_ok(toy_save_bytes(TEXT, read_file(TEXT)));
    struct cfs_span last = shuffled_plane(2);
    assert_ok(toy_save_bytes(PLANE, last));
    assert_ok(toy_save_bytes(TMX, read_file(TMX)));
    assert_same_bytes(read_file(PLANE), last);
    ck_assert(!toy_inode("ERRORS.txt"));
}

TEST(an_undo_between_two_saves_is_not_overruled)
{
    start_on_ted5();
    struct cfs_span old = read_file(PLANE);
    struct cfs_span text = read_file(TEXT);
    assert_ok(toy_save_bytes(PLANE, shuffled_plane(1)));
    sh("cartfs undo ted5");
    assert_ok(toy_save_bytes(TEXT, text));
    assert_same_bytes(read_file(PLANE), old);
}

TEST_WITH(of_three_forms_that_are_all_new_the_odd_one_is_the_edit, .repeat = 3)
{
    static const char *const paths[] = {PLANE, TEXT, TMX};
    start_on_ted5();
    assert_ok(toy_save_bytes(PLANE, shuffled_plane(1)));
    struct cfs_span files[] = {read_file(PLANE), read_file(TEXT), read_file(TMX)};
    struct cfs_span edit = shuffled_plane(2);
    assert_ok(toy_save_bytes(PLANE, edit));
    files[_i] = read_file(paths[_i]);
    sh("rm -r ted5");

    start_on_ted5();
    rewrite_another_map();
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        toy_save_bytes(paths[i], files[i]);
    }
    assert_same_bytes(read_file(PLANE), edit);
}

TEST(the_history_tells_a_new_mount_which_of_two_forms_is_stale)
{
    start_on_ted5();
    struct cfs_span text = read_file(TEXT);
    struct cfs_span edit = shuffled_plane(1);
    assert_ok(toy_save_bytes(PLANE, shuffled_plane(2)));

    start_on_ted5();
    rewrite_another_map();
    assert_ok(toy_save_bytes(PLANE, edit));
    assert_errno(toy_save_bytes(TEXT, text), ESTALE);
    assert_same_bytes(read_file(PLANE), edit);
}

TEST(of_two_forms_that_are_both_new_the_last_is_saved_with_a_warning)
{
    start_on_ted5();
    struct cfs_span last = shuffled_plane(1);
    assert_ok(toy_save_bytes(PLANE, last));
    struct cfs_span text = read_file(TEXT);
    sh("rm -r ted5");

    start_on_ted5();
    rewrite_another_map();
    assert_ok(toy_save_bytes(PLANE, shuffled_plane(2)));
    assert_ok(toy_save_bytes(TEXT, text));
    assert_same_bytes(read_file(PLANE), last);
    assert_contains(toy_cat("WARNINGS.txt"), PLANE " and " TEXT " disagree");
}

TEST_WITH(a_plane_that_comes_before_its_size_is_saved_with_it, .repeat = 3)
{
    static const char *const sizes[] = {"20x20\n", "80x80\n", "128x32\n"};
    start_on_ted5();
    struct cfs_span plane = read_file(PLANE);
    assert_ok(toy_save(SIZE, sizes[_i]));

    toy.process++;
    assert_errno(toy_save_bytes(PLANE, plane), ((const int[]){EFBIG, EINVAL, 0})[_i]);
    assert_ok(toy_save(SIZE, "64x64\n"));
    assert_same_bytes(read_file(PLANE), plane);
    ck_assert(!toy_inode("ERRORS.txt"));
}

TEST(a_refused_file_does_not_come_back_over_a_later_edit_of_its_asset)
{
    start_on_ted5();
    struct cfs_span refused = cfs_span_slice(read_file(PLANE), 4096, 4096);
    assert_ok(toy_save(SIZE, "64x32\n"));
    struct cfs_span later = shuffled_plane(1);
    assert_ok(toy_save_bytes(PLANE, later));
    struct cfs_span text = read_file(TEXT);
    sh("rm -r ted5");

    start_on_ted5();
    assert_errno(toy_save_bytes(PLANE, refused), EINVAL);
    assert_ok(toy_save_bytes(TEXT, text));
    assert_same_bytes(read_file(PLANE), later);
}

TEST(a_refused_plane_is_not_saved_by_the_size_of_another_process)
{
    start_on_ted5();
    struct cfs_span half = cfs_span_slice(read_file(PLANE), 4096, 4096);
    assert_errno(toy_save_bytes(PLANE, half), EINVAL);
    toy.process++;
    assert_ok(toy_save(SIZE, "64x32\n"));
    ck_assert(!cfs_span_equal(read_file(PLANE), half));
    assert_contains(toy_cat("ERRORS.txt"), PLANE);
}

TEST(a_pointer_is_stale_only_for_the_assets_that_its_process_wrote)
{
    start_on_ted5();
    struct cfs_span slot = read_file("pointers/maps/02.bin");
    assert_ok(toy_save_bytes(PLANE, read_file(PLANE)));
    assert_errno(toy_save_bytes("pointers/maps/00.bin", slot), ESTALE);
    assert_ok(toy_save_bytes("pointers/maps/01.bin", slot));
    toy.process++;
    assert_ok(toy_save_bytes("pointers/maps/00.bin", slot));
    assert_same_bytes(read_file(PLANE), read_file("maps/02/plane0.bin"));
}

TEST(pointers_of_another_image_leave_assets_alone_that_the_copy_skips)
{
    start_on_ted5();
    struct cfs_span plane = read_file(PLANE);
    struct cfs_span slot = read_file("pointers/maps/02.bin");
    assert_ok(toy_save_bytes("pointers/maps/00.bin", slot));
    for (int i = 10; i < 18; i++) {
        g_autofree char *path = g_strdup_printf("pointers/maps/%d.bin", i);
        assert_errno(toy_save_bytes(path, test_hex("09000000")), EINVAL);
    }
    assert_same_bytes(read_file(PLANE), plane);
    assert_errno(toy_save_bytes("pointers/maps/01.bin", slot), ESTALE);
}

TEST(a_pointer_value_that_an_undo_brought_back_can_be_written_again)
{
    toy_start_on(fixture_sample("profile"));
    struct cfs_span first = read_file("pointers/rooms/00.bin");
    g_auto(GStrv) rooms = fixture_grids(toy.project, sample_find("profile"));
    assert_ok(toy_save_bytes(rooms[0], read_file(rooms[5])));
    toy.process++;
    ck_assert_int_ne(toy_save_bytes("pointers/rooms/00.bin", first), 0);

    sh("cartfs undo profile/moth.sfc");
    assert_ok(toy_save_bytes("pointers/rooms/00.bin", read_file("pointers/rooms/01.bin")));
    assert_ok(toy_save_bytes("pointers/rooms/00.bin", first));
}

TEST(a_script_that_dies_after_truncating_a_list_does_not_empty_it)
{
    toy_start_on(fixture_sample("som"));
    const cfs_catalog *catalog = cfs_project_snapshot(toy.project)->catalog;
    const char *list = NULL;
    for (guint i = 0, count = 0; count < 8; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (g_str_has_suffix(asset->path, "triggers.bin") && cfs_asset_content(asset).size > 0) {
            list = asset->path;
            assert_ok(toy_save_bytes(list, read_file(list)));
            count++;
        }
    }

    toy_close(toy_open(list, O_WRONLY | O_TRUNC));
    assert_contains(toy_cat("ERRORS.txt"), "an empty file is not saved");
    ck_assert_uint_gt(read_file(list).size, 0);
}

TEST(the_gitignore_of_pointers_takes_only_its_own_text)
{
    start_on_ted5();
    ck_assert_str_eq(toy_cat("pointers/.gitignore"), "*\n");
    assert_ok(toy_save("pointers/.gitignore", "*\n"));
    assert_errno(toy_save("pointers/.gitignore", "*.tsv\n"), EACCES);
}

TEST(a_copy_does_not_repoint_a_symlink_to_an_asset_that_it_wrote)
{
    toy_start_on(fixture_sample("som"));
    const cfs_catalog *catalog = cfs_project_snapshot(toy.project)->catalog;
    const struct cfs_symlink *link = &g_array_index(catalog->symlinks, struct cfs_symlink, 0);
    while (!g_str_has_prefix(link->path, "pieces/")) {
        link++;
    }
    g_autofree char *pointer = g_strconcat("pointers/", link->path, NULL);
    struct cfs_span elsewhere = read_file("pointers/pieces/0014.bin");
    assert_ok(toy_save_bytes(link->target, read_file(link->target)));
    assert_errno(toy_save_bytes(pointer, elsewhere), ESTALE);
    toy.process++;
    assert_ok(toy_save_bytes(pointer, elsewhere));
}
