/* Inodes, times, and what the kernel may cache. */
#include "cartfs/tree/state.h"

#include "support/toy_tree.h"

#define MAP "maps/00.bin"

static int64_t time_of(const char *path)
{
    struct timespec time = toy_status(path).stat.st_mtim;
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static bool keeps_cache(const char *path)
{
    struct cfs_opened opened = {0};
    assert_ok(toy_try_open(path, O_RDONLY, &opened));
    cfs_tree_release(toy.tree, opened.handle);
    return opened.keep_cache;
}

TEST(a_write_sets_the_time_and_its_save_leaves_time_and_inode_alone)
{
    toy_start();
    uint64_t inode = toy_inode(MAP);
    int64_t before = time_of(MAP);
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(handle, 0, "X"));
    int64_t written = time_of(MAP);
    ck_assert(written > before && !toy_status(MAP).stat_lasts);
    assert_ok(toy_close(handle));
    ck_assert(time_of(MAP) == written && toy_status(MAP).stat_lasts && keeps_cache(MAP));
    cfs_tree_forget(toy.tree, inode, UINT64_MAX);
    ck_assert(toy_inode(MAP) == inode && time_of(MAP) == written);
}

TEST_WITH(a_file_that_changes_indirectly_is_invalidated_and_gets_a_new_time, .repeat = 2)
{
    toy_start();
    uint64_t inode = toy_inode("first.bin");
    int64_t linked = time_of("first.bin");
    int64_t unrelated = time_of(MAP);
    if (_i == 0) {
        assert_ok(toy_save("maps/01.bin", "12345678"));
    } else {
        toy_put("maps/01.bin", "12345678");
        cfs_tree_refresh(toy.tree);
    }
    ck_assert(toy_was_invalidated(inode));
    ck_assert(time_of("first.bin") > linked && !keeps_cache("first.bin"));
    ck_assert(keeps_cache("first.bin"));
    ck_assert(time_of(MAP) == unrelated && keeps_cache(MAP));
    ck_assert_str_eq(toy_cat("first.bin"), "1");
}

/* The kernel drops a file's pages some time after the reply to an open, in the opener's process.
 * If that process is not scheduled, a second opener that kept the pages would read old content. */
TEST_WITH(every_opener_drops_stale_pages_until_one_is_known_to_have, .repeat = 2)
{
    const char *path = _i == 0 ? "name.txt" : "by-name";
    toy_start();
    ck_assert(keeps_cache(path));
    toy_put("name.txt", "CAVE");

    cfs_handle *unscheduled = toy_open(path, O_RDONLY);
    ck_assert(!keeps_cache(path));

    cfs_tree_release(toy.tree, unscheduled);
    ck_assert(keeps_cache(path));
}

TEST(an_opener_from_before_a_change_has_not_dropped_the_pages_that_it_made_stale)
{
    toy_start();
    ck_assert(keeps_cache(MAP));
    toy_put(MAP, "12345678");
    cfs_handle *early = toy_open(MAP, O_RDONLY);
    toy_put(MAP, "87654321");
    toy_status(MAP);

    cfs_tree_release(toy.tree, early);

    ck_assert(!keeps_cache(MAP));
}

TEST(a_revert_gets_a_new_time_and_voids_no_waiting_stat)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_RDWR);
    assert_ok(toy_write(handle, 0, "!"));
    uint64_t inode = toy_inode(MAP);
    int64_t written = time_of(MAP);
    assert_errno(toy_close(handle), EINVAL);
    ck_assert(!toy_was_invalidated(inode) && time_of(MAP) > written && !keeps_cache(MAP));
}

/* The kernel applies a stat's answer when the asker next runs. Unless it is told to discard this
 * one, a reader who opens the file after the revert can find it empty. */
TEST(a_revert_voids_a_stat_that_gave_the_size_of_the_draft)
{
    toy_start();
    cfs_handle *handle = toy_open(MAP, O_WRONLY | O_TRUNC);
    struct cfs_status status = toy_status(MAP);
    ck_assert_int_eq(status.stat.st_size, 0);

    toy_close(handle);

    ck_assert(toy_was_invalidated(status.stat.st_ino));
}

TEST(a_stat_that_finds_a_change_does_not_invalidate_its_own_answer)
{
    toy_start();
    struct cfs_status status = toy_status("name.txt");
    toy_put("name.txt", "CAVE");
    assert_ok(cfs_tree_stat(toy.tree, status.stat.st_ino, &status));
    ck_assert(status.stat.st_size == 5 && !toy_was_invalidated(status.stat.st_ino));
}

TEST(a_name_that_left_the_image_is_stale_until_it_returns)
{
    toy_start();
    struct cfs_status status = toy_status("by-name/00-CASTLE");
    uint64_t inode = status.stat.st_ino;
    assert_ok(toy_save("name.txt", "CAVE"));
    ck_assert(toy_was_invalidated(inode) && !keeps_cache("by-name"));
    assert_errno(cfs_tree_stat(toy.tree, inode, &status), ESTALE);
    ck_assert_str_eq(toy_list("by-name"), "00-CAVE ");
    assert_ok(toy_save("name.txt", "CASTLE"));
    ck_assert_uint_eq(toy_inode("by-name/00-CASTLE"), inode);
}

TEST(modes_and_times_are_accepted_and_an_asset_keeps_its_mode)
{
    toy_start();
    assert_ok(toy_save("tmp", "12345678"));
    assert_ok(cfs_tree_set_mode(toy.tree, toy_inode("tmp"), 04400));
    assert_ok(cfs_tree_set_time(toy.tree, toy_inode("tmp"), (struct timespec){0, 7}));
    ck_assert_int_eq(toy_status("tmp").stat.st_mode, S_IFREG | 0400);
    assert_ok(toy_rename("tmp", MAP));
    assert_ok(cfs_tree_set_mode(toy.tree, toy_inode(MAP), 0));
    ck_assert_int_eq(toy_status(MAP).stat.st_mode, S_IFREG | 0644);
    ck_assert_int_eq(time_of(MAP), 7);
}

TEST_WITH(views_opens_by_name_and_is_listed_only_when_asked, .repeat = 2)
{
    toy_start_with((struct cfs_tree_options){.lists_views = _i}, 0);
    ck_assert(S_ISDIR(toy_status("views").stat.st_mode));
    ck_assert_int_eq(strstr(toy_list(""), "views ") != NULL, _i);
}

TEST(a_save_invalidates_only_what_was_looked_at_since_the_save_before)
{
    toy_start_with((struct cfs_tree_options){0}, 10000);
    ck_assert_uint_eq(strlen(toy_list("many")), 10000 * strlen("00000.bin "));
    uint64_t inode = toy_inode("many/09999.bin");
    assert_ok(toy_save(MAP, "12345678"));
    ck_assert(toy_was_invalidated(inode));
    assert_ok(toy_save(MAP, "87654321"));
    ck_assert(!toy_was_invalidated(inode));
    ck_assert_uint_lt(g_hash_table_size(toy.invalidated), 10);
}

TEST(saves_by_rename_leave_no_nodes_behind)
{
    toy_start();
    guint counts[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 10; i++) {
            uint64_t replaced = toy_inode(MAP);
            assert_ok(toy_save("tmp", i % 2 ? "12345678" : "87654321"));
            assert_ok(toy_rename("tmp", MAP));
            cfs_tree_forget(toy.tree, replaced, UINT64_MAX);
        }
        counts[round] = g_hash_table_size(toy.tree->nodes);
    }
    ck_assert_uint_eq(counts[1], counts[0]);
    ck_assert_uint_eq(toy.tree->scratch_size + toy.tree->drafts->len, 0);
}
