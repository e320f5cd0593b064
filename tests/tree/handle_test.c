/* When a draft commits, and how a bad one is reported. */
#include "support/fixture.h"
#include "support/toy_tree.h"

#define MAP "maps/00.bin"
#define OLD "aaaaaaaa"

TEST(unchanged_content_commits_nothing_and_makes_no_sidecar)
{
    toy_start();
    assert_ok(toy_save(MAP, OLD));
    assert_ok(toy_save("name.txt", "CASTLE"));
    assert_ok(toy_save("tmp", OLD));
    assert_ok(toy_rename("tmp", MAP));
    ck_assert_str_eq(sh("ls"), TOY_IMAGE "\n");
}

TEST(a_flush_commits_only_for_a_handle_that_changed_the_draft)
{
    toy_start();
    cfs_handle *idle = toy_open(MAP, O_RDWR);
    cfs_handle *writer = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(writer, 1, "X"));
    assert_ok(toy_close(idle));
    ck_assert_str_eq(toy_stored(MAP), OLD);
    assert_ok(cfs_tree_flush(toy.tree, writer, TOY_CHILD));
    ck_assert_str_eq(toy_stored(MAP), "aXaaaaaa");
    assert_contains(toy.log->str, "saved " MAP);
}

TEST(an_fsync_commits_through_any_handle)
{
    toy_start();
    assert_ok(toy_write(toy_open(MAP, O_RDWR), 0, "?"));
    assert_ok(cfs_tree_sync(toy.tree, toy_open(MAP, O_RDONLY)));
    ck_assert_str_eq(toy_stored(MAP), "?aaaaaaa");
    assert_contains(toy.log->str, "warning: " MAP ": an odd map");
}

TEST(a_store_through_a_mapping_after_the_last_flush_commits_at_release)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(cfs_tree_flush(toy.tree, handle, TOY_OPENER));
    assert_ok(cfs_tree_write(toy.tree, handle, CFS_MAPPING, 0, CFS_SPAN_TEXT("mmmmmmmm")));
    cfs_tree_release(toy.tree, handle);
    ck_assert_str_eq(toy_stored(MAP), "mmmmmmmm");
}

TEST(each_file_commits_after_its_own_quiet_time)
{
    toy_start();
    cfs_handle *busy = toy_open("maps/01.bin", O_RDWR);
    assert_ok(toy_write(toy_open(MAP, O_RDWR), 0, "X"));
    toy_wait(CFS_QUIET_TIME - 1);
    assert_ok(toy_write(busy, 0, "Y"));
    ck_assert_int_eq(cfs_tree_run_timers(toy.tree), CFS_QUIET_TIME);
    ck_assert_str_eq(toy_stored(MAP), OLD);
    toy_wait(1);
    ck_assert_str_eq(toy_stored(MAP), "Xaaaaaaa");
    ck_assert_str_eq(toy_stored("maps/01.bin"), "bbbbbbbb");
    toy_wait(CFS_QUIET_TIME);
    ck_assert_str_eq(toy_stored("maps/01.bin"), "Ybbbbbbb");
    ck_assert_int_eq(cfs_tree_run_timers(toy.tree), INT64_MAX);
}

TEST(a_producer_may_pause_and_its_children_may_close_mid_file)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_WRONLY | O_TRUNC);
    assert_ok(cfs_tree_flush(toy.tree, handle, TOY_OPENER));
    assert_ok(toy_write(handle, 0, "half"));
    assert_ok(cfs_tree_flush(toy.tree, handle, TOY_CHILD));
    toy_wait(10 * CFS_QUIET_TIME);
    ck_assert_str_eq(sh("ls"), TOY_IMAGE "\n");
    assert_ok(toy_write(handle, 4, "more"));
    assert_ok(toy_close(handle));
    ck_assert_str_eq(toy_stored(MAP), "halfmore");
}

TEST(a_short_file_fails_its_openers_close)
{
    toy_start();
    assert_errno(toy_save(MAP, "half"), EINVAL);
    assert_errno(cfs_tree_truncate(toy.tree, toy_inode(MAP), 3), EINVAL);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "aaa");
    ck_assert_str_eq(toy_cat(MAP), OLD);
}

TEST(a_short_file_fails_fsync_unless_each_write_is_synced)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_WRONLY | O_TRUNC | O_SYNC);
    assert_ok(toy_write(handle, 0, "half"));
    assert_ok(cfs_tree_sync(toy.tree, handle));
    assert_errno(cfs_tree_sync(toy.tree, toy_open(MAP, O_RDONLY)), EINVAL);
}

TEST_WITH(a_synced_write_does_not_end_a_file_that_cannot_tell_but_an_fsync_does, .repeat = 2)
{
    toy_start();
    cfs_handle *handle = toy_open("name.txt", O_WRONLY | O_TRUNC | O_SYNC);
    assert_ok(cfs_tree_write(toy.tree, handle, _i ? 0 : TOY_OPENER, 0, CFS_SPAN_TEXT("KEEP")));
    assert_ok(cfs_tree_sync(toy.tree, handle));
    ck_assert_str_eq(toy_stored("name.txt"), "CASTLE\n");
    assert_ok(cfs_tree_sync(toy.tree, handle));
    ck_assert_str_eq(toy_stored("name.txt"), "KEEP\n");
}

TEST(an_empty_draft_is_a_refusal_only_at_release)
{
    toy_start();
    cfs_handle *handle = toy_open("name.txt", O_WRONLY | O_TRUNC);
    assert_ok(cfs_tree_resize(toy.tree, handle, TOY_OPENER, 0));
    assert_ok(cfs_tree_sync(toy.tree, handle));
    assert_ok(cfs_tree_flush(toy.tree, handle, TOY_OPENER));
    toy_wait(CFS_QUIET_TIME);
    ck_assert(!toy_inode("ERRORS.txt"));
    cfs_tree_release(toy.tree, handle);
    assert_contains(toy_cat("ERRORS.txt"), "name.txt: an empty file");
    ck_assert_str_eq(toy_cat("name.txt"), "CASTLE\n");
}

TEST(growing_past_the_largest_size_fails_at_once_and_is_kept)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_errno(cfs_tree_resize(toy.tree, handle, TOY_OPENER, INT64_MAX), EFBIG);
    assert_errno(toy_write(handle, INT64_MAX - 1, "x"), EFBIG);
    assert_errno(toy_write(handle, CFS_APPEND, "x"), EFBIG);
    assert_ok(toy_close(handle));
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), OLD "x");
    ck_assert_str_eq(toy_cat(MAP), OLD);
}

TEST_WITH(the_front_of_a_long_file_is_never_saved, .repeat = 2)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_WRONLY | (_i ? O_TRUNC : 0));
    assert_ok(toy_write(handle, 0, "12345678"));
    assert_errno(toy_write(handle, 8, "9"), EFBIG);
    toy_wait(CFS_QUIET_TIME);
    assert_errno(cfs_tree_sync(toy.tree, handle), EFBIG);
    assert_errno(toy_close(handle), EFBIG);
    ck_assert_str_eq(toy_stored(MAP), OLD);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "123456789");
}

TEST_WITH(the_write_that_completes_a_bad_rewrite_fails_and_so_does_all_after, .repeat = 2)
{
    int verdict = _i ? ENOSPC : EINVAL;
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_WRONLY | O_TRUNC);
    assert_ok(toy_write(handle, 0, _i ? "+234" : "!234"));
    assert_errno(toy_write(handle, 4, "5678"), verdict);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")) + 1, "2345678");
    assert_errno(cfs_tree_sync(toy.tree, handle), verdict);
    assert_errno(toy_close(handle), verdict);
    ck_assert_str_eq(toy_stored(MAP), OLD);
}

TEST(a_file_that_states_its_length_is_complete_at_that_length)
{
    toy_start();
    cfs_handle *handle = toy_open("list.bin", O_WRONLY | O_TRUNC);
    assert_ok(toy_write(handle, 0, "5ab"));
    toy_wait(CFS_QUIET_TIME);
    ck_assert_str_eq(toy_stored("list.bin"), "3xy");
    assert_ok(toy_write(handle, 3, "cd"));
    toy_wait(CFS_QUIET_TIME);
    ck_assert_str_eq(toy_stored("list.bin"), "5abcd");
    assert_ok(toy_close(handle));
    assert_errno(toy_save("list.bin", "2abc"), EINVAL);
}

TEST(an_edit_in_place_may_pass_through_an_invalid_state)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(handle, 0, "!"));
    assert_ok(toy_write(handle, 0, "z"));
    assert_ok(toy_close(handle));
    ck_assert_str_eq(toy_stored(MAP), "zaaaaaaa");
    ck_assert_ptr_null(strstr(toy.log->str, "refused"));
}

TEST(a_file_of_free_length_waits_for_the_flush_of_the_process_that_opened_and_wrote_it)
{
    toy_start();
    cfs_handle *handle = toy_open("name.txt", O_WRONLY | O_TRUNC);
    assert_ok(cfs_tree_write(toy.tree, handle, TOY_CHILD, 0, CFS_SPAN_TEXT("CA")));
    assert_ok(cfs_tree_flush(toy.tree, handle, TOY_CHILD));
    assert_ok(cfs_tree_flush(toy.tree, handle, TOY_OPENER));
    toy_wait(CFS_QUIET_TIME);
    ck_assert_str_eq(toy_stored("name.txt"), "CASTLE\n");
    assert_ok(toy_write(handle, 2, "VE"));
    assert_ok(cfs_tree_flush(toy.tree, handle, TOY_OPENER));
    ck_assert_str_eq(toy_stored("name.txt"), "CAVE\n");
}

TEST(a_closed_file_shows_the_image_s_spelling)
{
    toy_start();
    cfs_handle *idle = toy_open("name.txt", O_RDWR);
    cfs_handle *handle = toy_open("name.txt", O_RDWR | O_TRUNC);
    assert_ok(toy_write(handle, 0, "CAVE"));
    assert_ok(cfs_tree_sync(toy.tree, handle));
    ck_assert_str_eq(toy_read(handle), "CAVE");
    assert_ok(toy_close(handle));
    ck_assert_str_eq(toy_read(idle), "CAVE\n");
    ck_assert_int_eq(toy_status("name.txt").stat.st_size, 5);
}

TEST(a_rejected_draft_stays_until_the_last_handle_that_changed_it_is_released)
{
    toy_start();
    cfs_handle *idle = toy_open(MAP, O_RDWR);
    cfs_handle *editor = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(editor, 0, "!Z"));
    toy_wait(CFS_QUIET_TIME);
    ck_assert_str_eq(toy_cat(MAP), "!Zaaaaaa");
    assert_ok(toy_write(editor, 0, "Y"));
    toy_wait(CFS_QUIET_TIME);
    ck_assert_str_eq(toy_stored(MAP), "YZaaaaaa");

    assert_ok(toy_write(editor, 0, "!"));
    assert_errno(toy_close(editor), EINVAL);
    ck_assert_str_eq(toy_read(idle), "YZaaaaaa");
}

TEST(writers_in_place_share_the_draft_for_better_and_worse)
{
    toy_start();
    cfs_handle *one = toy_open(MAP, O_RDWR);
    cfs_handle *other = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(one, 1, "1"));
    assert_ok(toy_close(one));
    assert_ok(toy_write(other, 2, "2"));
    assert_ok(cfs_tree_sync(toy.tree, other));
    ck_assert_str_eq(toy_stored(MAP), "a12aaaaa");

    assert_ok(toy_write(toy_open(MAP, O_RDWR), 0, "!"));
    assert_ok(toy_write(other, 3, "3"));
    assert_errno(toy_close(other), EINVAL);
}

TEST(a_damaged_asset_is_listed_does_not_open_and_can_be_replaced)
{
    toy_start();
    struct cfs_opened opened;
    ck_assert_str_eq(toy_list("maps"), "00.bin 01.bin 02.bin ");
    ck_assert_int_gt(toy_status("maps/02.bin").stat.st_size, 0);
    assert_errno(toy_try_open("maps/02.bin", O_RDONLY, &opened), EIO);
    assert_errno(toy_try_open("maps/02.bin", O_RDWR, &opened), EIO);
    assert_contains(toy.log->str, "maps/02.bin: damaged: it is scribbled over");
    assert_ok(toy_save("maps/02.bin", "mendmend"));
    ck_assert_str_eq(toy_cat("maps/02.bin"), "mendmend");
}

TEST(a_read_only_asset_refuses_every_way_of_writing)
{
    toy_start();
    ck_assert_int_eq(toy_status("first.bin").stat.st_mode, S_IFREG | 0444);
    assert_errno(toy_save("first.bin", "x"), EACCES);
    assert_contains(toy.log->str, "it only mirrors a map");
    assert_ok(cfs_tree_unlink(toy.tree, toy_name("first.bin")));
    assert_errno(toy_save("first.bin", "x"), EACCES);
    assert_ok(toy_save("tmp", "x"));
    assert_errno(toy_rename("tmp", "first.bin"), EACCES);
    ck_assert_str_eq(toy_cat("first.bin"), "b");
}

TEST(a_read_only_tree_changes_nothing)
{
    toy_start_with((struct cfs_tree_options){.read_only = true}, 0);
    ck_assert_int_eq(toy_status(MAP).stat.st_mode, S_IFREG | 0444);
    assert_errno(toy_save(MAP, "12345678"), EROFS);
    assert_errno(toy_save("tmp", "x"), EROFS);
    assert_errno(toy_rename(MAP, "tmp"), EROFS);
    assert_errno(cfs_tree_unlink(toy.tree, toy_name(MAP)), EROFS);
}

TEST(a_file_that_may_grow_is_complete_at_its_present_length)
{
    toy_start_on(fixture_sample("fe"));
    cfs_handle *editor = toy_open("tilesets/01.bin", O_RDWR);
    size_t size = fixture_content(toy.project, "tilesets/01.bin").size;
    assert_ok(toy_write(editor, 40, "Z"));
    toy_wait(CFS_QUIET_TIME);
    ck_assert_int_eq(fixture_content(toy.project, "tilesets/01.bin").data[40], 'Z');

    assert_ok(cfs_tree_resize(toy.tree, editor, toy.process, size - 32));
    toy_wait(CFS_QUIET_TIME);
    ck_assert_uint_eq(fixture_content(toy.project, "tilesets/01.bin").size, size);
    assert_ok(toy_close(editor));
    ck_assert_uint_eq(fixture_content(toy.project, "tilesets/01.bin").size, size - 32);
}
