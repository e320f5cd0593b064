/* Scratch files, unlink, rename and symlinks. */
#include "support/toy_tree.h"

#define MAP "maps/00.bin"
#define LINK "chapter/map.bin"
#define OLD "aaaaaaaa"

TEST(every_editor_s_temporary_names_work)
{
    static const char *const names[] = {
        "maps/4913",         "maps/.00.bin.swp",        "maps/00.bin~",   "maps/00.bin.bak",
        "maps/#00.bin#",     "maps/.#00.bin",           "maps/sedAb12Cd", "maps/tmpa1b2c3.bin",
        "maps/00.bin.12345", "maps/.goutputstream-1A2", "maps/new.bin",   "maps/00.tmp",
    };
    toy_start();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_ok(toy_save(names[i], names[i]));
        ck_assert_str_eq(toy_cat(names[i]), names[i]);
        assert_ok(cfs_tree_unlink(toy.tree, toy_name(names[i])));
    }
    toy_wait(CFS_RETURN_TIME);
    ck_assert_str_eq(toy_list("maps"), "00.bin 01.bin 02.bin ");
}

TEST(an_asset_that_does_not_exist_cannot_be_made)
{
    toy_start();
    assert_errno(toy_save("maps/07.bin", OLD), EPERM);
    assert_ok(toy_save("tmp", "12345678"));
    assert_errno(toy_rename("tmp", "maps/07.bin"), EPERM);
    ck_assert_str_eq(toy_kept(toy.log->str), "12345678");
    assert_errno(toy_rename("maps", "other"), EPERM);
}

TEST(a_rename_commits_by_itself_and_the_inode_takes_the_name)
{
    toy_start();
    cfs_handle *reader = toy_open(MAP, O_RDONLY);
    cfs_handle *handle = toy_open("maps/tmp", O_WRONLY | O_CREAT);
    assert_ok(toy_write(handle, 0, "12345678"));
    uint64_t inode = toy_inode("maps/tmp");
    assert_ok(toy_rename("maps/tmp", MAP));
    ck_assert_str_eq(toy_stored(MAP), "12345678");
    ck_assert_uint_eq(toy_inode(MAP), inode);
    ck_assert_str_eq(toy_read(reader), OLD);

    assert_ok(toy_write(handle, 0, "X"));
    assert_ok(toy_close(handle));
    ck_assert_str_eq(toy_stored(MAP), "X2345678");
}

TEST_WITH(a_refused_rename_keeps_a_copy_and_brings_the_name_back_at_once, .repeat = 4)
{
    static const char *const contents[] = {"", "half", "!2345678", "123456789"};
    toy_start();
    assert_ok(toy_save("tmp", contents[_i]));
    assert_ok(cfs_tree_unlink(toy.tree, toy_name(MAP)));
    assert_errno(toy_rename("tmp", MAP), _i == 3 ? EFBIG : EINVAL);
    ck_assert_str_eq(toy_cat(MAP), OLD);
    ck_assert_str_eq(toy_cat("tmp"), contents[_i]);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), contents[_i]);
}

TEST(a_removed_asset_is_back_after_a_delay)
{
    toy_start();
    uint64_t folder = toy_inode("maps");
    assert_ok(cfs_tree_unlink(toy.tree, toy_name(MAP)));
    assert_ok(toy_rename("maps/01.bin", "maps/away"));
    toy_wait(CFS_RETURN_TIME - 1);
    ck_assert_str_eq(toy_list("maps"), "02.bin away ");
    ck_assert(toy_was_invalidated(folder));
    toy_wait(1);
    ck_assert(toy_was_invalidated(folder));
    ck_assert_str_eq(toy_list("maps"), "00.bin 01.bin 02.bin away ");
    ck_assert_str_eq(toy_cat("maps/away"), "bbbbbbbb");
    ck_assert_str_eq(sh("ls"), TOY_IMAGE "\n");
}

TEST(an_asset_is_saved_by_making_its_name_again)
{
    toy_start();
    assert_ok(cfs_tree_unlink(toy.tree, toy_name(MAP)));
    assert_ok(toy_save(MAP, "12345678"));
    assert_ok(toy_rename(MAP, "maps/01.bin"));
    ck_assert_str_eq(toy_stored(MAP), "12345678");
    ck_assert_str_eq(toy_stored("maps/01.bin"), "12345678");
}

TEST(moving_a_backup_back_does_not_hide_the_refusal)
{
    toy_start();
    assert_ok(toy_rename(MAP, MAP "~"));
    assert_errno(toy_save(MAP, "!2345678"), EINVAL);
    assert_ok(toy_rename(MAP "~", MAP));
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "!2345678");
}

TEST(copying_a_backup_back_at_once_does_not_hide_the_refusal)
{
    toy_start();
    const char *backup = toy_cat(MAP);
    assert_errno(toy_save(MAP, "!2345678"), EINVAL);
    assert_ok(toy_save(MAP, backup));
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "!2345678");

    toy_wait(CFS_ROLLBACK_TIME);
    assert_ok(toy_save(MAP, backup));
    ck_assert_uint_eq(toy_inode("ERRORS.txt"), 0);
}

TEST(another_process_clears_a_refusal_at_once_with_the_present_content)
{
    toy_start();
    const char *present = toy_cat(MAP);
    assert_errno(toy_save(MAP, "!2345678"), EINVAL);
    struct cfs_opened opened;
    assert_ok(cfs_tree_open(toy.tree, toy_inode(MAP), O_WRONLY | O_TRUNC, TOY_CHILD, &opened));
    assert_ok(toy_write(opened.handle, 0, present));
    assert_ok(toy_close(opened.handle));
    ck_assert_uint_eq(toy_inode("ERRORS.txt"), 0);
}

TEST_WITH(a_file_put_in_place_of_a_symlink_saves_its_target, .repeat = 3)
{
    toy_start();
    if (_i == 0) {
        assert_ok(cfs_tree_unlink(toy.tree, toy_name(LINK)));
        assert_ok(toy_save(LINK, "12345678"));
    } else {
        assert_ok(_i == 1 ? 0 : toy_rename(LINK, LINK ".bak"));
        assert_ok(toy_save("tmp", "12345678"));
        ck_assert(!toy_status("tmp").name_lasts);
        assert_ok(toy_rename("tmp", LINK));
    }
    ck_assert_str_eq(toy_stored(MAP), "12345678");
    g_autofree char *text = NULL;
    assert_ok(cfs_tree_read_link(toy.tree, toy_inode(LINK), &text));
    ck_assert_str_eq(text, "../" MAP);
}

TEST(a_symlink_can_be_made_again_but_not_retargeted)
{
    toy_start();
    struct cfs_status status;
    assert_ok(cfs_tree_unlink(toy.tree, toy_name(LINK)));
    assert_ok(cfs_tree_symlink(toy.tree, toy_name(LINK), "../" MAP, &status));
    assert_ok(cfs_tree_unlink(toy.tree, toy_name(LINK)));
    assert_errno(cfs_tree_symlink(toy.tree, toy_name(LINK), "../maps/01.bin", &status), EPERM);
    assert_ok(cfs_tree_symlink(toy.tree, toy_name("tmp"), "../maps/01.bin", &status));
    assert_errno(toy_rename("tmp", LINK), EPERM);
    assert_errno(toy_rename("tmp", MAP), EPERM);
}

TEST(an_unlinked_scratch_file_lasts_as_long_as_its_handle)
{
    toy_start();
    cfs_handle *handle = toy_open("tmp", O_RDWR | O_CREAT);
    assert_ok(cfs_tree_unlink(toy.tree, toy_name("tmp")));
    assert_ok(toy_write(handle, 0, "text"));
    ck_assert_str_eq(toy_read(handle), "text");
    assert_ok(toy_close(handle));
    size_t files = 0;
    size_t bytes = 0;
    cfs_tree_count_scratch(toy.tree, &files, &bytes);
    ck_assert_uint_eq(files + bytes, 0);
}

TEST(scratch_files_are_limited_in_bytes_and_in_number)
{
    toy_start();
    assert_ok(toy_save("small", "x"));
    cfs_handle *handle = toy_open("large", O_RDWR | O_CREAT);
    assert_errno(cfs_tree_resize(toy.tree, handle, TOY_OPENER, CFS_SCRATCH_BYTE_LIMIT), ENOSPC);
    assert_errno(toy_write(handle, INT64_MAX - 1, "x"), ENOSPC);
    assert_contains(toy.log->str, "at most 65536 scratch files and 256 MiB");
    int failures = 0;
    for (int i = 2; i < CFS_SCRATCH_FILE_LIMIT; i++) {
        g_autofree char *name = g_strdup_printf("tmp%d", i);
        failures += toy_save(name, "") != 0;
    }
    ck_assert_int_eq(failures, 0);
    assert_errno(toy_save("more", ""), ENOSPC);
    assert_errno(toy_rename(MAP, "more"), ENOSPC);
    assert_ok(toy_save(MAP, "12345678"));
}

TEST(scratch_files_that_are_not_empty_are_kept_and_named)
{
    toy_start();
    assert_ok(toy_save("empty", ""));
    assert_ok(toy_save("maps/notes", "remember"));
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    ck_assert(cfs_tree_keep_all(toy.tree, lines));
    ck_assert_uint_eq(lines->len, 1);
    ck_assert(g_str_has_prefix((const char *)lines->pdata[0], "maps/notes: "));
    ck_assert_str_eq(toy_kept(lines->pdata[0]), "remember");
}

TEST_WITH(an_edit_through_a_file_that_was_renamed_away_is_stale_and_kept, .repeat = 2)
{
    toy_start();
    cfs_handle *editor = toy_open(MAP, O_RDWR);
    if (_i == 0) {
        assert_ok(toy_write(editor, 0, "X"));
    }
    assert_ok(toy_rename(MAP, MAP "~"));
    assert_ok(toy_save(MAP, "theirs!!"));
    if (_i == 1) {
        assert_errno(toy_write(editor, 0, "X"), ESTALE);
    }
    assert_errno(toy_close(editor), ESTALE);
    assert_ok(cfs_tree_unlink(toy.tree, toy_name(MAP "~")));
    ck_assert_str_eq(toy_stored(MAP), "theirs!!");
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "Xaaaaaaa");
}
