/* Merges in which one side's change would be lost or misplaced, and must be reported instead. */
#include "cartfs/catalog/scan.h"
#include "cartfs/compare/merge.h"

#include "support/sides.h"

static const char *conflicts(const char *options)
{
    return sh_fails(1, "%s", sides_merge(options));
}

/* Merges with --ours and with --theirs, and checks the file against the hex given for each. */
static void assert_settles_as(const char *path, const char *ours, const char *theirs)
{
    sh("%s", sides_merge("--ours"));
    assert_same_bytes(sides_content("out", path), test_hex(ours));
    sh("%s", sides_merge("--theirs"));
    assert_same_bytes(sides_content("out", path), test_hex(theirs));
}

/* A game of four bytes. Its one asset is byte 0, and storing that also writes byte 2, as a game may
 * that lays out an area by itself. It does not open if bytes 1 and 2 are both ff. */
static bool store_twice(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error G_GNUC_UNUSED)
{
    cfs_edit_write(edit, asset->stored.offset, content);
    cfs_edit_permit(edit, (struct cfs_extent){2, 1});
    cfs_edit_write(edit, 2, content);
    return true;
}

static bool scan_tiny(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                      cfs_catalog *catalog, GError **error)
{
    static const struct cfs_kind kind = {.noun = "byte", .size = 1, .store = store_twice};
    cfs_scan_load(catalog, cfs_scan_asset(catalog, "byte.bin", &kind), image, 0, 1);
    return cfs_span_le16(image->parts[0], 1) != 0xFFFF ||
           cfs_fail(error, CFS_ERROR_DAMAGED, "two bytes are ff");
}

static cfs_merge *merge_tiny(const char *ours, const char *theirs, GError **error)
{
    static const struct cfs_game game = {.id = "tiny", .name = "Tiny", .scan = scan_tiny};
    const char *const bytes[] = {[CFS_BASE] = "11111111", [CFS_OURS] = ours, [CFS_THEIRS] = theirs};
    cfs_snapshot *versions[CFS_VERSION_COUNT];
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        g_autoptr(GBytes) file = cfs_span_copy(test_hex(bytes[i]));
        versions[i] = cfs_snapshot_new(&game, (GBytes *[CFS_PART_COUNT]){file},
                                       (const char *[CFS_PART_COUNT]){"tiny.bin"}, NULL, NULL);
    }
    cfs_merge *merge = cfs_merge_run(versions, CFS_OURS, error);
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        cfs_snapshot_unref(versions[i]);
    }
    return merge;
}

TEST(a_store_that_would_overwrite_our_bytes_is_a_conflict_that_choosing_ours_does_not_settle)
{
    g_autoptr(cfs_merge) merge = merge_tiny("11 11 77 11", "22 11 11 11", NULL);

    ck_assert_ptr_null(merge->result);
    ck_assert_uint_eq(merge->conflicts->len, 1);
    assert_contains(g_array_index(merge->conflicts, struct cfs_conflict, 0).text,
                    "placing the assets would overwrite a change outside assets");
}

TEST(changes_that_together_break_the_image_are_trouble)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(merge_tiny("11 ff 11 11", "11 11 ff 11", &error));
    assert_error(error, CFS_ERROR_DAMAGED, "the image no longer opens: two bytes are ff");
}

TEST(a_head_that_only_theirs_has_is_trouble)
{
    sides_create(sample_find("ted5-maptemp"));
    sh("rm base/MAPTHEAD.CK4 ours/MAPTHEAD.CK4");

    assert_contains(sh_fails(2, "%s", sides_merge("")),
                    "MAPTHEAD.CK4: theirs has this file and ours does not");
}

TEST(their_expansion_conflicts_if_ours_has_no_blank_banks_for_it)
{
    enum {
        STOCK_SIZE = 2 << 20
    };
    sides_create(sample_find("som"));
    sh("cartfs expand %s", sides_image("theirs"));
    g_autofree char *data = g_strnfill(STOCK_SIZE, 'x');
    sides_poke("ours", STOCK_SIZE, (struct cfs_span){(const uint8_t *)data, STOCK_SIZE});

    assert_contains(conflicts("--theirs"), "theirs is expanded, and ours cannot be: ");

    sh("%s", sides_merge("--ours"));
    assert_same_bytes(test_read(sides_image("out")), test_read(sides_image("ours")));
}

TEST(a_map_that_theirs_removed_stays_if_ours_has_begun_to_use_it)
{
    enum {
        MAP_INDEX = 8
    };
    const char *chapter = "chapters/00/entry.bin";
    sides_create(sample_find("fe"));
    sh("cartfs add %s maps/f0.bin", sides_image("base"));
    sh("cp %s ours && cp %s theirs", sides_image("base"), sides_image("base"));
    sh("cartfs rm %s maps/f0.bin", sides_image("theirs"));
    sides_save("ours", chapter,
               fixture_patched(sides_content("base", chapter), MAP_INDEX, test_hex("f0")));

    assert_contains(conflicts(""), "conflict: maps/f0.bin: ");

    sh("%s", sides_merge("--ours"));
    assert_same_bytes(sides_content("out", "maps/f0.bin"), sides_content("base", "maps/f0.bin"));
    assert_same_bytes(sides_content("out", chapter), sides_content("ours", chapter));
}

/* Adding a map moves the list that holds the pointers to events. */
TEST(a_pointer_in_a_moved_list_that_both_sides_changed_conflicts)
{
    const char *pointer = "pointers/events/07.bin";
    sides_create(sample_find("fe"));
    sh("cartfs add %s maps/f0.bin", sides_image("ours"));
    sides_save("ours", pointer, test_hex("00b0b208"));
    sides_save("theirs", pointer, test_hex("00c0b208"));

    assert_contains(conflicts(""), "pointers/events/07.bin: both sides changed this pointer");

    assert_settles_as(pointer, "00b0b208", "00c0b208");
}

/* A pointer to data that looks like no events has a file only while a chapter names its slot. */
TEST(a_pointer_that_only_theirs_shows_follows_the_list_that_ours_moved)
{
    enum {
        EVENTS_INDEX = 0x74
    };
    const char *chapter = "chapters/01/entry.bin";
    const char *pointer = "pointers/events/0a.bin";
    sides_create(sample_find("fe"));
    struct cfs_span with_events = sides_content("base", chapter);
    sides_save("base", pointer, test_hex("00b0b208"));
    sides_save("base", chapter, fixture_patched(with_events, EVENTS_INDEX, test_hex("00")));
    sh("cp %s ours && cp %s theirs", sides_image("base"), sides_image("base"));
    sh("cartfs add %s maps/f0.bin", sides_image("ours"));
    sh_fails(1, "cartfs cat %s %s", sides_image("ours"), pointer);
    sides_save("theirs", chapter, with_events);
    sides_save("theirs", pointer, test_hex("00c0b208"));

    sh("%s", sides_merge(""));

    assert_same_bytes(sides_content("out", pointer), test_hex("00c0b208"));
}

TEST(a_conflict_says_what_each_side_did_to_the_asset)
{
    sides_create(&sides_toy);
    sides_save("ours", "rooms/00.bin", test_hex("0202 01020304"));
    sides_poke("theirs", 0x00, test_hex("00000000"));
    sides_poke("ours", 0x18, test_hex("7f7f"));
    sides_save("theirs", "rooms/01.bin", test_hex("0202 01020304"));
    sides_poke("ours", 0x80, test_hex("0101 01"));
    sides_poke("theirs", 0x80, test_hex("0101 02"));
    sides_poke("ours", 0x08, test_hex("80000000"));
    sides_poke("theirs", 0x08, test_hex("80000000"));

    const char *said = conflicts("");
    assert_contains(said, "rooms/00.bin: ours changed it and theirs removed it");
    assert_contains(said, "rooms/01.bin: ours damaged it and theirs changed it");
    assert_contains(said, "rooms/02.bin: ours added it and theirs added it");
}

/* The low bytes of the three pointers lie at 0x40, and their high bytes at 0x48. */
static void create_toy_with_split_pointers(void)
{
    static const char *const sides[] = {"base", "ours", "theirs", "out"};
    sides_create(&sides_toy);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (!g_str_equal(sides[i], "out")) {
            sides_poke(sides[i], 0x40, test_hex("10 00 18"));
            sides_poke(sides[i], 0x48, test_hex("00 00 00"));
            sides_poke(sides[i], 0x100, test_hex("ffffffff"));
        }
        g_autofree char *profile = g_strconcat(sides_image(sides[i]), ".profile", NULL);
        test_write(profile,
                   CFS_SPAN_TEXT("[profile]\nformat = 2\nplatform = flat\n"
                                 "free = 0x80-0x8f of 0xff\n"
                                 "[table rooms]\npointers = 0x40 high 0x48\npointer-size = 2\n"
                                 "count = 3\nnull = 0\ngrid = stored 1\n"));
    }
}

TEST(a_slot_that_theirs_filled_arrives_with_every_piece_of_its_pointer)
{
    create_toy_with_split_pointers();
    sides_poke("theirs", 0x100, test_hex("0201 0102"));
    sides_save("theirs", "pointers/rooms/01.bin", test_hex("0001"));
    sides_save("ours", "rooms/02.bin", test_hex("0303 010203040506070809"));

    sh("%s", sides_merge(""));

    assert_same_bytes(sides_content("out", "rooms/01.bin"), test_hex("0201 0102"));
    assert_same_bytes(sides_content("out", "rooms/02.bin"), sides_content("ours", "rooms/02.bin"));
}

TEST(pieces_of_a_split_pointer_that_both_sides_changed_are_never_mixed)
{
    create_toy_with_split_pointers();
    sides_poke("ours", 0x100, test_hex("ffffffffffffffff ffffffffffffffff ffffffffffffffff"));
    sides_poke("ours", 0x118, sides_content("base", "rooms/02.bin"));
    sides_save("ours", "pointers/rooms/02.bin", test_hex("1801"));
    sides_poke("theirs", 0x42, test_hex("00"));

    sh("%s", sides_merge("--ours"));

    assert_same_bytes(sides_content("out", "pointers/rooms/02.bin"), test_hex("1801"));
}

TEST(pieces_of_a_split_pointer_to_no_asset_are_never_mixed)
{
    const char *pointer = "pointers/rooms/01.bin";
    create_toy_with_split_pointers();
    sides_poke("ours", 0x49, test_hex("70"));
    sides_poke("theirs", 0x41, test_hex("90"));

    assert_contains(conflicts(""), "conflict: 0x41");

    assert_settles_as(pointer, "0070", "9000");
}

/* A conflict takes in the bytes beside it, which here are the low byte of the next pointer. */
TEST(a_split_pointer_beside_a_conflict_is_taken_or_left_whole)
{
    const char *neighbour = "pointers/rooms/02.bin";
    create_toy_with_split_pointers();
    sides_poke("base", 0x42, test_hex("00"));
    sides_poke("base", 0x4a, test_hex("60"));
    sh("cp %s ours && cp %s theirs", sides_image("base"), sides_image("base"));
    sides_poke("ours", 0x41, test_hex("91"));
    sides_poke("theirs", 0x41, test_hex("9034"));
    sides_poke("theirs", 0x4a, test_hex("72"));

    assert_settles_as(neighbour, "0060", "3472");
}
