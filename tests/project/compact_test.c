#include "cartfs/project/save.h"

#include "support/fixture.h"
#include "support/sides.h"

static void compact(cfs_project *project)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_project_compact(project, outcome, &error);
    assert_no_error(error);
}

static size_t bytes_in_use(const cfs_project *project)
{
    return cfs_extents_total(cfs_project_snapshot(project)->catalog->claimed);
}

/* Makes a few grids outgrow their places and then shrink, which leaves gaps between them. */
static void leave_gaps(cfs_project *project, const struct sample *sample)
{
    g_auto(GStrv) grids = fixture_grids(project, sample);
    for (uint32_t i = 0; grids[i] && i < 3; i++) {
        fixture_save(project, grids[i], fixture_shuffled(project, grids[i], i, 60));
    }
}

TEST_WITH(compacting_changes_no_file_and_a_second_time_no_byte, .repeat = sample_count(),
          .one_in = 3)
{
    const struct sample *sample = sample_at(_i);
    const char *image = fixture_sample(sample->name);
    g_autoptr(cfs_project) project = fixture_open(image);
    leave_gaps(project, sample);
    size_t used = bytes_in_use(project);
    sh("cp -r %s before", sample->name);

    compact(project);

    ck_assert_uint_le(bytes_in_use(project), used);
    g_autofree char *copy = g_build_filename("before", sample->image, NULL);
    sh("cartfs diff %s %s", copy, image);
    assert_contains(sh("cartfs compact %s", image), "already compact");
}

TEST(a_block_closes_up_to_the_start_of_the_free_range_and_undo_puts_it_back)
{
    sides_create(&sides_toy);
    struct cfs_span big = test_hex("0302 010203040506");
    struct cfs_span small = sides_content("base", "rooms/00.bin");
    sides_save("ours", "rooms/00.bin", big);
    sides_save("ours", "rooms/01.bin", big);
    sides_save("ours", "rooms/00.bin", small);
    ck_assert_uint_eq(sides_place("ours", "rooms/01.bin").offset, 0x88);

    sh("cartfs compact %s", sides_image("ours"));

    ck_assert_uint_eq(sides_place("ours", "rooms/01.bin").offset, 0x80);
    assert_same_bytes(sides_bytes("ours", (struct cfs_extent){0x80, 16}),
                      test_hex("0302 010203040506 ffffffffffffffff"));
    sh("cartfs undo %s", sides_image("ours"));
    ck_assert_uint_eq(sides_place("ours", "rooms/01.bin").offset, 0x88);
}

TEST(a_stream_that_another_tool_packed_loosely_gets_shorter)
{
    sides_create(&sides_toy);
    struct cfs_span eight_literals = test_hex("07 c1c1c1c1c1c1c1c1 ff");
    sides_poke("ours", 0x20, eight_literals);

    sh("cartfs compact %s", sides_image("ours"));

    assert_same_bytes(sides_content("ours", "songs/00.bin"), test_hex("c1c1c1c1c1c1c1c1"));
    ck_assert_uint_eq(sides_place("ours", "songs/00.bin").length, 3);
}
