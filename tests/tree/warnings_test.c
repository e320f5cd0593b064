#include "support/toy_tree.h"

TEST(warnings_txt_lists_the_warnings_of_each_latest_save)
{
    toy_start();
    ck_assert(!toy_inode("WARNINGS.txt"));
    assert_ok(toy_save("maps/01.bin", "?2345678"));
    assert_ok(toy_save("maps/00.bin", "?2345678"));
    assert_ok(toy_save("maps/00.bin", "?bcdefgh"));
    ck_assert_str_eq(toy_cat("WARNINGS.txt"), "maps/00.bin: an odd map\nmaps/01.bin: an odd map\n");
    assert_contains(toy_list(""), "WARNINGS.txt ");

    uint64_t inode = toy_inode("WARNINGS.txt");
    assert_ok(toy_save("maps/00.bin", "12345678"));
    ck_assert(toy_was_invalidated(inode));
    ck_assert_str_eq(toy_cat("WARNINGS.txt"), "maps/01.bin: an odd map\n");
}

TEST(a_warning_goes_when_another_program_changes_its_asset)
{
    toy_start();
    assert_ok(toy_save("maps/00.bin", "?2345678"));
    toy_put("maps/00.bin", "12345678");
    ck_assert(!toy_inode("WARNINGS.txt"));
}

TEST(warnings_txt_is_read_only)
{
    toy_start();
    assert_errno(toy_save("WARNINGS.txt", "x"), EPERM);
    assert_ok(toy_save("maps/00.bin", "?2345678"));
    ck_assert(toy_status("WARNINGS.txt").stat.st_mode == (S_IFREG | 0444));
    assert_errno(toy_save("WARNINGS.txt", "x"), EACCES);
    assert_errno(cfs_tree_unlink(toy.tree, toy_name("WARNINGS.txt")), EPERM);
}
