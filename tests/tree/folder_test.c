/* Scratch folders, and names that lead to the image's folders. */
#include "support/fixture.h"
#include "support/toy_tree.h"

static int remove_folder(const char *path)
{
    return cfs_tree_remove_folder(toy.tree, toy_name(path));
}

TEST(a_file_staged_in_a_scratch_folder_is_saved_when_it_is_moved_out)
{
    toy_start();
    assert_ok(toy_mkdir("maps/.~tmp~"));
    assert_ok(toy_save("maps/.~tmp~/00.bin", "12345678"));
    ck_assert_str_eq(toy_list("maps/.~tmp~"), "00.bin ");
    ck_assert_str_eq(toy_list("maps"), "00.bin 01.bin 02.bin .~tmp~ ");
    ck_assert(toy_status("maps/.~tmp~").stat.st_mode == (S_IFDIR | 0700));
    assert_errno(remove_folder("maps/.~tmp~"), ENOTEMPTY);

    assert_ok(toy_rename("maps/.~tmp~/00.bin", "maps/00.bin"));
    assert_ok(remove_folder("maps/.~tmp~"));
    ck_assert_str_eq(toy_stored("maps/00.bin"), "12345678");
    ck_assert_str_eq(toy_list("maps"), "00.bin 01.bin 02.bin ");
}

TEST(a_renamed_scratch_folder_takes_its_files_along_and_they_are_kept_at_the_end)
{
    toy_start();
    assert_ok(toy_mkdir("a") || toy_mkdir("a/b") || toy_mkdir("empty") || toy_mkdir("ab"));
    assert_ok(toy_save("a/b/note", "hello") || toy_save("ab/other", ""));
    assert_errno(toy_rename("a", "ab"), ENOTEMPTY);
    assert_errno(toy_rename("a", "maps"), EPERM);
    assert_ok(toy_rename("a", "empty"));
    ck_assert(!toy_inode("a") && toy_inode("ab/other"));
    ck_assert_str_eq(toy_cat("empty/b/note"), "hello");

    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    ck_assert(cfs_tree_keep_all(toy.tree, kept));
    ck_assert_uint_eq(kept->len, 1);
    ck_assert_str_eq(toy_kept(kept->pdata[0]), "hello");
}

TEST(no_scratch_folder_passes_for_one_of_the_image)
{
    toy_start_on(fixture_sample("smk"));
    assert_errno(toy_mkdir("tracks"), EEXIST);
    assert_errno(toy_mkdir("tracks/24-new"), EPERM);
    assert_errno(toy_mkdir("ERRORS.txt"), EPERM);
    assert_errno(remove_folder("tracks"), EPERM);

    assert_ok(toy_mkdir("tracks/old"));
    assert_ok(toy_save("tracks/old/map.bin", "a copy"));
    assert_errno(toy_rename("tracks/old", "tracks/24"), EPERM);
}

TEST(a_file_in_place_of_a_symlink_to_a_folder_fails_and_leaves_no_refusal)
{
    toy_start();
    assert_ok(toy_save("tmp", "hi"));
    assert_errno(toy_rename("tmp", "by-name/00-CASTLE"), EISDIR);
    ck_assert_str_eq(toy_cat("tmp"), "hi");

    assert_ok(cfs_tree_unlink(toy.tree, toy_name("by-name/00-CASTLE")));
    assert_errno(toy_save("by-name/00-CASTLE", "hi"), EISDIR);
    ck_assert(S_ISLNK(toy_status("by-name/00-CASTLE").stat.st_mode));
    ck_assert(!toy_inode("ERRORS.txt"));
}
