#include <jansson.h>

#include "support/sides.h"

#define CODE CFS_SPAN_TEXT("\x21\x43 loads it by halves \x65\x87")

enum {
    CODE_PLACE = 0x3000
};

static void move_in(const char *side, const char *path)
{
    g_autoptr(cfs_project) project = sides_open(side);
    sides_move(project, path, 3);
}

/* Gives theirs a new stream at the end, where ours then puts a map. */
static struct cfs_extent append_stream(void)
{
    sides_create(sample_find("fe"));
    g_autoptr(GPtrArray) grids = sides_grids();
    struct cfs_span stream = sides_bytes("base", sides_place("base", grids->pdata[0]));
    struct cfs_extent place = {(uint32_t)test_read(sides_image("base")).size,
                               (uint32_t)stream.size};
    sides_poke("theirs", place.offset, stream);
    move_in("ours", grids->pdata[1]);
    return place;
}

TEST(a_stream_with_no_whole_pointer_is_carried_beside_new_code)
{
    struct cfs_extent stream = append_stream();
    sides_poke("theirs", CODE_PLACE, CODE);
    g_autofree char *range = g_strdup_printf("\n0x%x-", stream.offset);
    assert_contains(sh_fails(1, "%s", sides_diff("", "base", "theirs")), range);
    ck_assert_str_eq(sh("%s", sides_merge("")), "");
    sh("cartfs check %s", sides_image("out"));
    assert_same_bytes(sides_bytes("out", stream), sides_bytes("theirs", stream));
}

TEST(what_is_taken_for_a_stale_copy_is_named_by_diff_and_by_merge)
{
    struct cfs_extent stream = append_stream();
    g_autofree char *range =
        g_strdup_printf("warning: 0x%x-0x%x in ", stream.offset, cfs_extent_end(stream) - 1);
    assert_contains(sh("%s", sides_diff("", "base", "theirs")), range);
    assert_contains(sh("%s", sides_merge("")), range);

    json_t *diff = json_loads(sh("%s", sides_diff("--json", "base", "theirs")), 0, NULL);
    const char *image = NULL;
    int offset = 0;
    int length = 0;
    ck_assert_int_eq(json_unpack(diff, "{s[{ss si si}!]}", "dead", "image", &image, "offset",
                                 &offset, "length", &length),
                     0);
    ck_assert_str_eq(image, "B");
    ck_assert_int_eq(offset, stream.offset);
    ck_assert_int_eq(length, stream.length);
    json_decref(diff);
}

TEST(a_few_bytes_over_a_moved_plain_asset_are_named_or_beside_new_code_carried)
{
    sides_create(sample_find("wily"));
    g_autoptr(GPtrArray) grids = sides_grids();
    struct cfs_extent old = sides_place("base", grids->pdata[1]);
    sides_set_cell("ours", grids->pdata[1], 1, 0);
    struct cfs_span variant = sides_bytes("ours", old);
    sh("rm -r ours && cp -r base ours");
    move_in("theirs", grids->pdata[1]);
    sides_poke("theirs", old.offset, variant);
    g_autofree char *range = g_strdup_printf("-0x%x in theirs: taken", cfs_extent_end(old) - 1);
    assert_contains(sh("%s", sides_merge("")), range);

    sides_poke("theirs", CODE_PLACE, CODE);
    assert_contains(sh("%s", sides_merge("")), "its size changed");
    sh("cartfs diff %s %s", sides_image("theirs"), sides_image("out"));
    assert_same_bytes(sides_bytes("out", old), variant);
}

/* Both sides edit a map in its place, and then outgrow that place. */
static void leave_stale_copies(void)
{
    sides_create(sample_find("fe"));
    g_autoptr(GPtrArray) grids = sides_grids();
    struct cfs_extent place = sides_place("base", grids->pdata[0]);
    struct cfs_span original = sides_content("base", grids->pdata[0]);
    for (size_t i = 0; i < 2; i++) {
        const char *side = i ? "theirs" : "ours";
        size_t half = original.size / 4 * 2;
        g_autofree uint8_t *blanks = g_malloc0(original.size);
        struct cfs_span blank = {blanks, original.size - half - 2 * i};
        sides_save(side, grids->pdata[0], fixture_patched(original, half + 2 * i, blank));
        ck_assert_uint_eq(sides_place(side, grids->pdata[0]).offset, place.offset);
        g_autoptr(cfs_project) project = sides_open(side);
        g_autoptr(cfs_project) base = sides_open("base");
        fixture_save(project, grids->pdata[0], fixture_shuffled(base, grids->pdata[0], 1, 1500));
        ck_assert_uint_ne(sides_place(side, grids->pdata[0]).offset, place.offset);
    }
}

TEST(different_stale_copies_in_one_place_are_no_difference_and_no_conflict)
{
    leave_stale_copies();
    assert_contains(sh("%s", sides_diff("", "ours", "theirs")), "in B: taken for an asset's stale");
    assert_contains(sh("%s", sides_merge("")), "in theirs: taken for an asset's stale");
}

TEST(beside_new_code_on_both_sides_different_stale_copies_conflict)
{
    leave_stale_copies();
    sides_poke("ours", CODE_PLACE, CODE);
    sides_poke("theirs", CODE_PLACE + 0x80, CODE);
    assert_contains(sh_fails(1, "%s", sides_merge("")), "both sides changed these bytes");

    sh("%s", sides_merge("--ours"));
    assert_same_bytes(
        sides_bytes("out", (struct cfs_extent){CODE_PLACE + 0x80, (uint32_t)CODE.size}), CODE);
}

TEST(a_list_that_was_rewritten_many_times_and_put_back_does_not_differ)
{
    const char *path = "views/text/map-changes/09.txt";
    sides_create(sample_find("fe"));
    sh("cartfs cat %s %s > original.txt", sides_image("base"), path);
    const char *const lists[] = {
        "0 1 1 1 1 0004\n",
        "0 1 1 3 2 0008 000c 0010 0014 0018 001c\n1 1 1 1 2 0020 0024\n2 1 1 1 1 0028\n",
        "1 2 2 3 3 002c 0030 0034 0038 003c 0040 0044 0048 004c\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *text =
            g_strconcat("id x y width height cells...\n", lists[i], "end\n", NULL);
        ck_assert(g_file_set_contents("list.txt", text, -1, NULL));
        sh("cartfs put %s %s list.txt", sides_image("ours"), path);
    }
    sh("cartfs put %s %s original.txt", sides_image("ours"), path);

    ck_assert_str_eq(sh("%s 2>/dev/null", sides_diff("", "base", "ours")), "");
}

/* A MAPTEMP keeps each map as one block: its header, its planes and a mark. */
TEST(a_block_that_a_map_left_at_the_end_of_a_maptemp_is_no_difference)
{
    sides_create(sample_find("ted5-maptemp"));
    struct cfs_extent header = sides_place("base", "pointers/headers/00.bin");
    uint32_t end = sides_place("base", "pointers/headers/01.bin").offset;
    test_write("block",
               cfs_span_slice(test_read("base/MAPTEMP.CK4"), header.offset, end - header.offset));
    sh("cat block >> ours/MAPTEMP.CK4");

    assert_contains(sh("%s", sides_diff("", "base", "ours")), "in B: taken for an asset's stale");
}
