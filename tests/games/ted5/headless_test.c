/* Sets with no head: a MAPTEMP is walked, and a GAMEMAPS searched for its marks. */
#include "games/ted5/sets.h"

#define CORRIDOR_7 "MAPTEMP.CO7"

static void write_headless(struct ted5_sample sample, const char *data)
{
    write_set(sample, data, "head");
    sh("rm head");
}

/* The sample's maps follow one another from the banner to the end of the file. */
static void assert_walkable(struct cfs_span data)
{
    uint32_t at = 8;
    for (int map = 0; map < TED5_SAMPLE_MAPS; map++) {
        assert_gapless(data, at);
        at = cfs_span_le32(data, at + 8) + cfs_span_le16(data, at + 16) + 4;
    }
    ck_assert_uint_eq(at, data.size);
}

static const char *const banners[] = {"TED5v1.0", "CED0.7:a whole sentence of an editor's", ""};

TEST_WITH(a_walk_finds_what_the_head_lists_behind_any_banner, .repeat = G_N_ELEMENTS(banners))
{
    write_set((struct ted5_sample){.signature = banners[_i], .planes = 2}, "MAPTEMP", "MAPHEAD");
    const char *with_head = sh("cartfs cat . pointers/headers.tsv");
    sh("rm MAPHEAD");
    ck_assert_str_eq(sh("cartfs cat . pointers/headers.tsv"), with_head);
}

TEST(corridor_7_stays_walkable_as_its_maps_grow_and_shrink)
{
    write_headless((struct ted5_sample){0}, CORRIDOR_7);
    struct cfs_span original = test_read(CORRIDOR_7);
    g_autoptr(cfs_project) project = fixture_open(".");

    fixture_save(project, PLANE_0, fixture_shuffled(project, PLANE_0, 1, 1500));
    assert_walkable(test_read(CORRIDOR_7));
    ck_assert_uint_gt(test_read(CORRIDOR_7).size, original.size);

    fixture_save(project, "maps/01/size.txt", CFS_SPAN_TEXT("8x8"));
    fixture_save(project, "maps/05/plane0.bin", sample_plane(false, 0, 2));
    fixture_save(project, "maps/00/name.txt", CFS_SPAN_TEXT("Lobby"));
    assert_walkable(test_read(CORRIDOR_7));
    ck_assert_uint_lt(test_read(CORRIDOR_7).size, original.size);
    assert_same_bytes(fixture_content(project, "maps/04/plane0.bin"), sample_plane(false, 4, 0));

    for (int step = 0; step < 4; step++) {
        sh("cartfs undo .");
    }
    assert_same_bytes(test_read(CORRIDOR_7), original);
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");
}

TEST(edits_to_different_maps_of_a_walked_file_merge)
{
    sh("mkdir base");
    write_headless((struct ted5_sample){0}, "base/" CORRIDOR_7);
    sh("cp -r base ours && cp -r base theirs");
    g_autoptr(cfs_project) ours = fixture_open("ours");
    g_autoptr(cfs_project) theirs = fixture_open("theirs");
    fixture_save(ours, "maps/03/plane2.bin", sample_plane(false, 0, 0));
    fixture_save(theirs, PLANE_0, sample_plane(false, 0, 2));

    sh("cartfs merge base ours theirs -o out");

    assert_walkable(test_read("out/" CORRIDOR_7));
    g_autoptr(cfs_project) merged = fixture_open("out");
    assert_same_bytes(fixture_content(merged, "maps/03/plane2.bin"), sample_plane(false, 0, 0));
    assert_same_bytes(fixture_content(merged, PLANE_0), sample_plane(false, 0, 2));
}

TEST(another_games_maptemp_is_read_only_until_its_head_is_back)
{
    write_headless((struct ted5_sample){0}, "MAPTEMP.BS6");
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_same_bytes(fixture_content(project, PLANE_0), sample_plane(false, 1, 0));
    fixture_refuse(project, PLANE_0, sample_plane(false, 0, 0), CFS_ERROR_READ_ONLY, "--head");
    assert_contains(sh("cartfs check ."), "read-only: a save would move maps");
}

TEST(a_walk_goes_on_past_a_broken_header_but_writes_nothing)
{
    write_set((struct ted5_sample){0}, CORRIDOR_7, "head");
    poke(CORRIDOR_7, header_offset("head", 2), 4, 0);
    g_autofree char *reason = g_strdup_printf("at 0x%x its maps stop", header_offset("head", 2));
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_same_bytes(fixture_content(project, "maps/04/plane0.bin"), sample_plane(false, 5, 0));
    fixture_refuse(project, PLANE_0, sample_plane(false, 0, 0), CFS_ERROR_READ_ONLY, reason);
    assert_contains(sh("cartfs check ."), reason);
}

TEST_WITH(a_walk_that_misses_the_end_of_the_file_writes_nothing, .repeat = 2)
{
    write_headless((struct ted5_sample){0}, CORRIDOR_7);
    sh("truncate -s %s " CORRIDOR_7, _i ? "+100" : "-6");
    g_autoptr(cfs_project) project = fixture_open(".");
    fixture_refuse(project, PLANE_0, sample_plane(false, 0, 0), CFS_ERROR_READ_ONLY, "maps stop");
}

TEST(a_short_and_broken_first_map_is_not_taken_for_the_banner)
{
    write_headless((struct ted5_sample){0}, CORRIDOR_7);
    sh("echo 2x2 | cartfs put . maps/00/size.txt");
    poke(CORRIDOR_7, 8, 4, 0);
    assert_contains(sh("cartfs check ."), "its maps stop following one another");
}

TEST(a_mark_behind_a_broken_header_is_reported)
{
    write_set((struct ted5_sample){.packing = CFS_TED5_CARMACK}, "GAMEMAPS.CK4", "head");
    poke("GAMEMAPS.CK4", header_offset("head", 2) + 18, 2, 0);
    assert_contains(sh("cartfs check ."), "only 5 of the file's 6 !ID! marks");
}

TEST(a_head_beside_corridor_7_gets_a_warning)
{
    write_set((struct ted5_sample){0}, CORRIDOR_7, "MAPHEAD.CO7");
    assert_contains(sh("cartfs check ."), "Corridor 7 walks its MAPTEMP");
}
