/* Refusals, other writers, and the end of a mount. */
#include <unistd.h>

#include "cartfs/project/commit.h"

#include "support/toy_tree.h"

#define MAP "maps/00.bin"
#define OLD "aaaaaaaa"

TEST(fsync_repeats_a_refusal_until_a_good_save_of_that_path)
{
    toy_start();
    assert_errno(toy_save(MAP, "+2345678"), ENOSPC);
    cfs_handle *checker = toy_open(MAP, O_RDONLY);
    assert_ok(toy_save("maps/01.bin", "12345678"));
    assert_errno(cfs_tree_sync(toy.tree, checker), ENOSPC);
    toy_wait(CFS_ROLLBACK_TIME);
    assert_ok(toy_save(MAP, OLD));
    assert_ok(cfs_tree_sync(toy.tree, checker));
}

TEST(errors_txt_has_a_line_for_each_refusal_that_stands)
{
    toy_start();
    assert_errno(toy_save("maps/01.bin", "half"), EINVAL);
    assert_errno(toy_save("maps/01.bin", "+2345678"), ENOSPC);
    assert_errno(toy_save(MAP, "!2345678"), EINVAL);
    ck_assert(g_pattern_match_simple(MAP ": no such tile; kept in /*\n"
                                         "maps/01.bin: 3 bytes are missing; kept in /*\n",
                                     toy_cat("ERRORS.txt")));
    assert_contains(toy_list(""), "ERRORS.txt ");
    struct cfs_status status = toy_status("ERRORS.txt");
    ck_assert(status.stat.st_mode == (S_IFREG | 0444) && !status.name_lasts);
    assert_errno(toy_save("ERRORS.txt", "x"), EACCES);
    assert_errno(cfs_tree_unlink(toy.tree, toy_name("ERRORS.txt")), EPERM);

    assert_ok(toy_save(MAP, "12345678"));
    ck_assert(g_str_has_prefix(toy_cat("ERRORS.txt"), "maps/01.bin: "));
    assert_ok(toy_save("maps/01.bin", "12345678"));
    ck_assert(!toy_inode("ERRORS.txt"));
    assert_errno(toy_save("ERRORS.txt", "x"), EPERM);
}

TEST(a_line_stays_one_line_whatever_a_name_holds)
{
    ck_assert(mkdir("two\nlines", 0755) == 0 && chdir("two\nlines") == 0);
    toy_start();
    assert_errno(toy_save(MAP, "half"), EINVAL);
    ck_assert_str_eq(strchr(toy_cat("ERRORS.txt"), '\n'), "\n");
    assert_ok(toy_save("a\nb\xff", "x"));
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    ck_assert(cfs_tree_keep_all(toy.tree, kept));
    ck_assert(!strchr(kept->pdata[0], '\n') && g_utf8_validate(kept->pdata[0], -1, NULL));
}

static int refuse_the_image(const char *from, const char *to)
{
    errno = ENOSPC;
    return g_str_has_suffix(to, "/" TOY_IMAGE) ? -1 : cfs_system_io.rename(from, to);
}

TEST(a_full_disk_keeps_the_draft_and_a_later_fsync_tries_again)
{
    toy_start();
    toy.io.rename = refuse_the_image;
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(handle, 0, "X"));
    assert_errno(cfs_tree_sync(toy.tree, handle), ENOSPC);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "Xaaaaaaa");
    toy.io = cfs_system_io;
    assert_ok(cfs_tree_sync(toy.tree, handle));
    ck_assert_str_eq(toy_stored(MAP), "Xaaaaaaa");
}

TEST(an_image_that_no_longer_opens_still_reads_and_its_drafts_are_kept)
{
    toy_start();
    sh("truncate -s 3 " TOY_IMAGE);
    ck_assert_str_eq(toy_cat(MAP), OLD);
    assert_errno(toy_save(MAP, "12345678"), EIO);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "12345678");
    ck_assert_uint_eq(test_read(TOY_IMAGE).size, 3);
}

TEST(content_that_only_the_lost_image_had_is_not_called_saved)
{
    toy_start();
    sh("truncate -s 3 " TOY_IMAGE);
    assert_errno(toy_save(MAP, OLD), EIO);
    assert_ok(toy_save("maps/new", OLD));
    assert_errno(toy_rename("maps/new", MAP), EIO);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), OLD);
}

TEST(a_draft_of_a_file_that_someone_else_changed_is_stale_and_kept)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(handle, 0, "X"));
    toy_put(MAP, "theirs!!");
    assert_errno(toy_close(handle), ESTALE);
    ck_assert_str_eq(toy_cat(MAP), "theirs!!");
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "Xaaaaaaa");
}

/* Runs as the tree makes the sidecar, which is after its last look and before it has the lock. */
static int save_just_before_the_lock(const char *path, mode_t mode)
{
    toy.io = cfs_system_io;
    toy_put(MAP, "theirs!!");
    return cfs_system_io.make_folder(path, mode);
}

TEST(a_save_that_lands_while_we_wait_for_the_lock_is_not_overwritten)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(handle, 0, "X"));
    toy.io.make_folder = save_just_before_the_lock;
    assert_errno(toy_close(handle), ESTALE);
    ck_assert_str_eq(toy_stored(MAP), "theirs!!");
}

TEST(a_change_to_another_asset_or_the_same_change_makes_nothing_stale)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(handle, 0, "X"));
    toy_put("maps/01.bin", "theirs!!");
    toy_put(MAP, "Xaaaaaaa");
    assert_ok(cfs_tree_sync(toy.tree, handle));
    assert_ok(toy_write(handle, 1, "Y"));
    assert_ok(toy_close(handle));
    ck_assert_str_eq(toy_stored(MAP), "XYaaaaaa");
    ck_assert_str_eq(toy_stored("maps/01.bin"), "theirs!!");
}

TEST_WITH(an_editor_whose_file_was_replaced_gets_estale_and_all_its_writes_are_kept, .repeat = 4)
{
    toy_start();
    cfs_handle *editor = toy_open(MAP, O_RDWR);
    assert_ok(toy_save("tmp", "12345678"));
    if (_i == 0) {
        assert_ok(cfs_tree_unlink(toy.tree, toy_name(MAP)));
    } else if (_i == 1) {
        assert_ok(toy_rename(MAP, MAP "~"));
        assert_ok(cfs_tree_unlink(toy.tree, toy_name(MAP "~")));
    }
    assert_ok(toy_rename("tmp", _i == 2 ? "chapter/map.bin" : MAP));

    assert_errno(toy_write(editor, 0, "X"), ESTALE);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "Xaaaaaaa");
    assert_errno(toy_write(editor, 1, "Y"), ESTALE);
    toy_wait(CFS_QUIET_TIME);
    ck_assert_str_eq(toy_kept(toy_cat("ERRORS.txt")), "XYaaaaaa");
    assert_errno(toy_close(editor), ESTALE);
    ck_assert_str_eq(toy_cat(MAP), "12345678");
}

TEST(the_commits_of_one_open_are_one_step_of_history)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    for (uint64_t at = 0; at < 2; at++) {
        assert_ok(toy_write(handle, at, "X"));
        toy_wait(CFS_QUIET_TIME);
    }
    assert_ok(toy_close(handle));
    assert_ok(toy_save(MAP, "12345678"));

    g_autoptr(cfs_state) state = cfs_state_load(&toy.project->sidecar, false, NULL);
    const struct cfs_commit *commits = &g_array_index(state->commits, struct cfs_commit, 0);
    ck_assert_uint_eq(state->commits->len, 3);
    ck_assert(commits[0].step != 0 && commits[0].step == commits[1].step);
    ck_assert(commits[2].step != commits[1].step);
}

TEST_WITH(at_the_end_complete_drafts_are_saved_and_the_others_kept, .repeat = 2)
{
    bool writers_closed = _i;
    toy_start();
    assert_ok(toy_write(toy_open(MAP, O_RDWR), 0, "X"));
    assert_ok(toy_write(toy_open("maps/01.bin", O_RDWR | O_TRUNC), 0, "half"));
    assert_ok(toy_write(toy_open("name.txt", O_RDWR | O_TRUNC), 0, "CA"));
    cfs_tree_release_all(toy.tree, writers_closed);

    ck_assert_str_eq(toy_stored(MAP), "Xaaaaaaa");
    ck_assert_str_eq(toy_stored("maps/01.bin"), "bbbbbbbb");
    ck_assert_str_eq(toy_stored("name.txt"), writers_closed ? "CA\n" : "CASTLE\n");
    g_autoptr(GPtrArray) refusals = cfs_tree_list_refusals(toy.tree);
    ck_assert_uint_eq(refusals->len, writers_closed ? 1 : 2);
    ck_assert_str_eq(toy_kept(refusals->pdata[refusals->len - 1]), writers_closed ? "half" : "CA");
}
