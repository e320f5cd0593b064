#include "games/profile/scene.h"

#define ROOMS(count)                                                                               \
    MOTH_HEAD "free = 0x3fc00-0x3ffff of 0xff\n"                                                   \
              "[table rooms]\npointers = 0x8000\ncodec = lz5\ngrid = 48x28\ncount = " count "\n"
#define PAIRS(count)                                                                               \
    "[profile]\nformat = 1\nplatform = flat\ngrow = 16-99\n"                                       \
    "[table pairs]\npointers = 0\npointer-size = 1\nsize = 2\ncount = " count "\n"

static const char *check(const char *image)
{
    return sh("cartfs check --profile p.profile %s || true", image);
}

TEST(the_right_count_draws_no_warning)
{
    g_autoptr(cfs_project) project = open_profile(fixture_sample("profile"), ROOMS("6"));
    ck_assert_str_eq(check(MOTH), "0 errors, 0 warnings\n");
}

TEST(a_slot_past_the_last_that_decodes_is_not_saved_over_what_follows_the_table)
{
    g_autoptr(cfs_project) project = open_profile(fixture_sample("profile"), ROOMS("7"));
    struct cfs_span room = test_keep(cfs_span_copy(fixture_content(project, "rooms/00.bin")));
    fixture_refuse(project, "rooms/06.bin", room, CFS_ERROR_READ_ONLY,
                   "seems to end before pointers/rooms/06.bin");
    assert_contains(check(MOTH), "warning: rooms/06.bin: read-only");
    fixture_save(project, "rooms/05.bin", room);
}

TEST(a_damaged_slot_is_replaced_directly_or_if_it_is_the_last_after_repointing)
{
    fixture_sample("profile");
    struct cfs_span rom = fixture_patched(test_read(MOTH), 0x8000 + 3 * 2, test_hex("00007e"));
    test_write(MOTH, fixture_patched(rom, 0x8000 + 3 * 5, test_hex("00007e")));
    g_autoptr(cfs_project) project = open_profile(MOTH, ROOMS("6"));
    struct cfs_span room = test_keep(cfs_span_copy(fixture_content(project, "rooms/01.bin")));

    fixture_save(project, "rooms/02.bin", room);
    fixture_save(project, "pointers/rooms/05.bin", cfs_span_slice(rom, 0x8000, 3));
    fixture_save(project, "rooms/05.bin", room);
}

TEST(a_table_ends_where_its_first_asset_begins)
{
    /* Two pointers and their pairs. Taken for a third pointer, the first pair leads to the code. */
    test_write("data", test_hex("0204060101014e75"));
    g_autoptr(cfs_project) project = open_profile("data", PAIRS("3"));
    fixture_refuse(project, "pairs/02.bin", test_hex("0000"), CFS_ERROR_READ_ONLY, "lower `count`");
    fixture_refuse(project, "pairs/00.bin", test_hex("0000"), CFS_ERROR_READ_ONLY, "lower `count`");
    assert_contains(check("data"), "inside its own table");
    fixture_save(project, "pairs/01.bin", test_hex("0707"));
    assert_same_bytes(test_read("data"), test_hex("0204060107074e75"));
}

TEST(raw_slots_after_a_wild_pointer_are_read_only_but_not_after_an_unused_one)
{
    test_write("data", test_hex("05ff07e009010102024e75"));
    g_autoptr(cfs_project) project = open_profile("data", PAIRS("5"));
    fixture_save(project, "pairs/02.bin", test_hex("0707"));
    fixture_refuse(project, "pairs/04.bin", test_hex("0000"), CFS_ERROR_READ_ONLY,
                   "seems to end before pointers/pairs/03.bin");
}

TEST(too_low_a_count_is_a_warning)
{
    g_autoptr(cfs_project) project = open_profile(fixture_sample("profile"), ROOMS("4"));
    assert_contains(check(MOTH), "table rooms seems to have more than 4 slots");
}

TEST(a_mixed_table_in_which_nothing_decodes_is_a_warning)
{
    g_autoptr(cfs_project) project =
        open_profile(fixture_sample("profile"), MOTH_HEAD "[table rooms]\npointers = 0x8000\n"
                                                          "count = 6\ncodec = lz5\nsize = 9\n"
                                                          "mixed = yes\n");
    assert_contains(check(MOTH), "no slot of table rooms holds an asset");
}
