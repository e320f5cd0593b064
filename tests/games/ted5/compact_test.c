/* Compacting a set: nothing but its maps is left, and it is whole at every moment. */
#include <sys/wait.h>
#include <unistd.h>

#include "cartfs/project/save.h"

#include "games/ted5/sets.h"

static const struct ted5_sample usual = {0};

/* Empties a slot as another editor would, which leaves the map's bytes in the file. */
static struct cfs_span abandon_map_1(struct named_set set)
{
    g_autoptr(cfs_project) project = fixture_open(".");
    struct cfs_extent stored = fixture_asset(project, PLANE_0)->stored;
    poke(set.head, 2 + 4 * 1, 4, UINT32_MAX);
    return cfs_span_slice(test_read(set.data), stored.offset, stored.length);
}

static void assert_every_byte_is_in_use(void)
{
    g_autoptr(cfs_project) project = fixture_open(".");
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    ck_assert_uint_eq(cfs_extents_run_at(snapshot->catalog->claimed, 0).length,
                      snapshot->image.parts[0].size);
}

TEST_WITH(no_byte_of_a_deleted_map_stays_and_one_undo_brings_all_back, .repeat = PACKINGS,
          .one_in = 3)
{
    struct named_set set = write_named_set(_i, usual);
    struct cfs_span stream = abandon_map_1(set);
    struct cfs_span data = test_read(set.data);
    struct cfs_span head = test_read(set.head);
    const char *maps = maps_of(".");

    sh("cartfs compact .");

    ck_assert(!file_holds(set.data, stream));
    ck_assert(!file_holds(set.data, CFS_SPAN_TEXT("Guard Post")));
    assert_every_byte_is_in_use();
    ck_assert_str_eq(maps_of("."), maps);
    sh("cartfs undo .");
    assert_same_bytes(test_read(set.data), data);
    assert_same_bytes(test_read(set.head), head);
}

TEST(the_bytes_reported_as_in_use_leave_out_the_head)
{
    struct named_set set = write_named_set(0, usual);
    abandon_map_1(set);

    const char *said = sh("cartfs compact .");

    g_autofree char *figure = g_strdup_printf("; %zu bytes in known use", test_read(set.data).size);
    assert_contains(said, figure);
}

TEST(a_maptemp_becomes_gapless_blocks_in_slot_order_under_both_heads)
{
    write_set(usual, "MAPTEMP", "MAPTHEAD");
    write_set(usual, "MAPTEMP", "MAPHEAD");
    sh("cartfs mv . maps/00 maps/05 --swap && cartfs compact .");

    ck_assert_uint_eq(header_offset("MAPHEAD", 0), 8);
    for (size_t slot = 0; slot < TED5_SAMPLE_MAPS; slot++) {
        assert_gapless(test_read("MAPTEMP"), header_offset("MAPHEAD", slot));
        ck_assert_uint_eq(cfs_span_le32(test_read("MAPTHEAD"), 294 + 4 * slot),
                          header_offset("MAPHEAD", slot));
    }
}

TEST_WITH(slots_that_share_a_map_go_on_sharing_it, .repeat = PACKINGS)
{
    struct named_set set = write_named_set(_i, usual);
    sh("cartfs cat . pointers/maps/02.bin | cartfs put . pointers/maps/09.bin");
    abandon_map_1(set);
    sh("cartfs compact .");
    ck_assert_uint_eq(header_offset(set.head, 9), header_offset(set.head, 2));
    assert_every_byte_is_in_use();
}

TEST_WITH(headers_stay_where_the_games_exe_expects_them, .repeat = 2)
{
    struct named_set set = {_i ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK, "GAMEMAPS.KDR",
                            "MAPHEAD.KDR"};
    write_set((struct ted5_sample){.packing = set.packing, .side_on = true}, set.data, set.head);
    write_exe("GAME.EXE", test_read(set.head), _i ? test_read("MAPDICT.KDR") : CFS_SPAN_TEXT(""));
    struct cfs_span stream = abandon_map_1(set);
    struct cfs_span head = test_read(set.head);
    size_t size = test_read(set.data).size;
    const char *maps = maps_of(".");

    sh("cartfs compact .");

    assert_same_bytes(test_read(set.head), head);
    ck_assert(!file_holds(set.data, stream));
    ck_assert_uint_le(test_read(set.data).size, size);
    ck_assert_str_eq(maps_of("."), maps);
    assert_contains(sh("cartfs compact ."), "already compact");
}

TEST(what_may_still_be_rescued_is_not_dropped)
{
    struct named_set set = write_named_set(1, usual);
    poke(set.data, header_offset(set.head, 2), 4, 9);
    assert_contains(sh_fails(1, "cartfs compact ."), "maps/02/plane0.bin is damaged");
    sh("cartfs rm . maps/02 && cartfs compact .");
    assert_every_byte_is_in_use();
}

TEST(heads_that_disagree_stop_a_compaction)
{
    write_set(usual, "MAPTEMP", "MAPTHEAD");
    write_set(usual, "MAPTEMP", "MAPHEAD");
    poke("MAPHEAD", 2 + 4 * 3, 4, UINT32_MAX);
    assert_contains(sh_fails(1, "cartfs compact ."), "disagree about map 3");
}

static int renames_left;

static int rename_or_die(const char *from, const char *to)
{
    if (renames_left-- == 0) {
        _exit(1);
    }
    return cfs_system_io.rename(from, to);
}

static int skip_sync(int descriptor G_GNUC_UNUSED)
{
    return 0;
}

/* Whether the compaction got to its end with only that many renames. */
static bool compact_until_killed(int renames)
{
    pid_t child = fork();
    if (child == 0) {
        struct cfs_io io = cfs_system_io;
        io.rename = rename_or_die;
        io.sync = skip_sync;
        renames_left = renames;
        cfs_project *project = cfs_project_open(&(struct cfs_request){.image = "."}, &io, NULL);
        _exit(cfs_project_compact(project, cfs_outcome_new(), NULL) ? 0 : 2);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) < 2);
    return WEXITSTATUS(status) == 0;
}

/* The game reads the files as the kill left them, with no sidecar to set them right. */
TEST_WITH(a_kill_at_any_rename_leaves_a_whole_set, .repeat = PACKINGS, .soak = 2)
{
    struct ted5_sample small = {.maps = 3, .side_on = true};
    abandon_map_1(write_named_set(_i, small));
    const char *maps = maps_of(".");
    int renames = 0;
    for (bool is_done = false; !is_done; renames++) {
        sh("rm -rf *.cartfs left");
        abandon_map_1(write_named_set(_i, small));
        is_done = compact_until_killed(renames);
        sh("mkdir left && cp *MAP*.??? left");
        ck_assert_str_eq(maps_of("left"), maps);
        sh("cartfs compact .");
        assert_every_byte_is_in_use();
    }
    ck_assert_int_gt(renames, 5);
}
