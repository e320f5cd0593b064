#include "support/sides.h"

#define CODE CFS_SPAN_TEXT("\x21\x43 loads it by halves \x65\x87")

enum {
    CODE_PLACE = 0x3000
};

static struct cfs_span bytes_of(const char *side, struct cfs_extent extent)
{
    g_autoptr(cfs_project) project = sides_open(side);
    return test_keep(cfs_span_copy(cfs_image_slice(&cfs_project_snapshot(project)->image, extent)));
}

static struct cfs_extent stored_in(const char *side, const char *path)
{
    g_autoptr(cfs_project) project = sides_open(side);
    return fixture_asset(project, path)->stored;
}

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
    struct cfs_span stream = bytes_of("base", stored_in("base", grids->pdata[0]));
    struct cfs_extent place = {(uint32_t)test_read(sides_image("base")).size,
                               (uint32_t)stream.size};
    sides_poke("theirs", place.offset, stream);
    move_in("ours", grids->pdata[1]);
    return place;
}

TEST(a_stream_with_no_whole_pointer_is_carried_beside_own_code)
{
    struct cfs_extent stream = append_stream();
    sides_poke("theirs", CODE_PLACE, CODE);
    g_autofree char *range = g_strdup_printf("\n0x%x-", stream.offset);
    assert_contains(sh_fails(1, "cartfs diff base/*.gba theirs/*.gba 2>/dev/null"), range);
    ck_assert_str_eq(sh("%s && cartfs check out/*.gba >/dev/null", sides_merge("")), "");
    assert_same_bytes(bytes_of("out", stream), bytes_of("theirs", stream));
}

TEST(what_is_taken_for_dead_is_named_by_diff_and_by_merge)
{
    struct cfs_extent stream = append_stream();
    g_autofree char *range =
        g_strdup_printf("warning: 0x%x-0x%x in ", stream.offset, cfs_extent_end(stream) - 1);
    assert_contains(sh("cartfs diff base/*.gba theirs/*.gba"), range);
    assert_contains(sh("%s", sides_merge("")), range);
    g_autofree char *fields = g_strdup_printf("B %u %u\n", stream.offset, stream.length);
    ck_assert_str_eq(sh("cartfs diff --json base/*.gba theirs/*.gba | python3 -c '"
                        "import json, sys; d, = json.load(sys.stdin)[\"dead\"]; "
                        "print(d[\"image\"], d[\"offset\"], d[\"length\"])'"),
                     fields);
}

TEST(a_few_bytes_over_a_moved_plain_asset_are_named_or_beside_own_code_carried)
{
    sides_create(sample_find("wily"));
    g_autoptr(GPtrArray) grids = sides_grids();
    struct cfs_extent old = stored_in("base", grids->pdata[1]);
    sides_set_cell("ours", grids->pdata[1], 1, 0);
    struct cfs_span variant = bytes_of("ours", old);
    sh("rm -r ours && cp -r base ours");
    move_in("theirs", grids->pdata[1]);
    sides_poke("theirs", old.offset, variant);
    g_autofree char *range = g_strdup_printf("-0x%x in theirs: taken", cfs_extent_end(old) - 1);
    assert_contains(sh("%s", sides_merge("")), range);

    sides_poke("theirs", CODE_PLACE, CODE);
    assert_contains(sh("%s", sides_merge("")), "its size changed");
    sh("cartfs diff %s %s", sides_image("theirs"), sides_image("out"));
    assert_same_bytes(bytes_of("out", old), variant);
}

TEST(an_earlier_draft_of_a_packed_map_is_no_conflict_beside_own_code)
{
    sides_create(sample_find("smk"));
    g_autoptr(GPtrArray) grids = sides_grids();
    for (uint32_t i = 0; i < 2; i++) {
        const char *side = i ? "theirs" : "ours";
        g_autoptr(cfs_project) project = sides_open(side);
        sides_shuffle(project, grids->pdata[0], i, i, 4);
        sides_shuffle(project, grids->pdata[0], i, i, 3000);
        sides_poke(side, CODE_PLACE + 0x80 * i, CODE);
    }
    assert_contains(sh("%s", sides_merge("")), "in theirs: taken for an asset's dead copy");
}
