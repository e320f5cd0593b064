/* The walk-through in docs/profiles.md, and the profiles that are installed. */
#include "games/profile/scene.h"
#include "samples/fe.h"

#define DOC TEST_ROOT "/docs/profiles.md"

/* The lines inside the document's fenced blocks of this language. */
static const char *blocks_of(const char *language)
{
    return sh("sed -n '/^```%s/,/^```/{/^```/!p}' " DOC, language);
}

TEST(the_walk_through_prints_what_it_shows)
{
    sh("cp %s .", fixture_sample("profile"));
    write_text("moth.sfc.profile", blocks_of("ini"));
    assert_same_bytes(test_read("moth.sfc.profile"), test_read(MOTH ".profile"));

    write_text("transcript", blocks_of("console"));
    write_text("commands", sh("sed -n 's/^\\$ //p' transcript"));
    const char *shown_output = sh("grep -v '^\\$ ' transcript");

    ck_assert_str_eq(sh("bash -e commands"), shown_output);
}

/* Also asserts that the example is short: 15 lines at most. */
static cfs_project *open_example(const char *image, const char *name)
{
    ck_assert_str_eq(sh("awk 'NR > 15' " TEST_ROOT "/profiles/%s.profile", name), "");
    return open_profile(image, sh("cat " TEST_ROOT "/profiles/%s.profile", name));
}

/* Asserts that the built-in game has each of our files, and returns how many those are, pointer
 * files included. */
static size_t assert_same_files(const cfs_project *ours, const cfs_project *built_in)
{
    const cfs_catalog *catalog = cfs_project_snapshot(ours)->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const char *path = cfs_catalog_at(catalog, i)->path;
        assert_same_bytes(fixture_content(ours, path), fixture_content(built_in, path));
    }
    return catalog->assets->len;
}

static void assert_growing_save(cfs_project *ours, cfs_project **built_in, const char *path,
                                struct cfs_span content)
{
    size_t size = cfs_project_snapshot(ours)->image.parts[0].size;
    fixture_save(ours, path, content);
    fixture_reopen(built_in);
    assert_same_bytes(fixture_content(*built_in, path), content);
    ck_assert_uint_ge(fixture_asset(*built_in, path)->stored.offset, size);
    assert_same_files(ours, *built_in);
}

TEST(the_mario_kart_example_has_the_built_in_games_tracks)
{
    const char *image = fixture_sample("smk");
    const char *path = "tracks/07-mario-circuit-1/map.bin";
    g_autoptr(cfs_project) built_in = fixture_open(image);
    g_autoptr(cfs_project) ours = open_example(image, "mario-kart-tracks");
    ck_assert_uint_eq(assert_same_files(ours, built_in), 24 + 24);
    assert_growing_save(ours, &built_in, path, fixture_shuffled(ours, path, 1, 1500));
    ck_assert_ptr_null(strstr(sh("cartfs check %s", image), "checksum"));
}

TEST_WITH(the_fire_emblem_example_has_the_built_in_games_tile_configs, .repeat = 3)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.tables = (enum fe_tables)_i});
    test_write("fe.gba", cfs_span_of_array(rom));
    const char *path = "tile-configs/10.bin";
    g_autoptr(cfs_project) built_in = fixture_open("fe.gba");
    g_autoptr(cfs_project) ours = open_example("fe.gba", "fire-emblem-tile-configs");
    ck_assert_uint_eq(assert_same_files(ours, built_in), 2 + 2);
    assert_growing_save(ours, &built_in, path,
                        fixture_patched(fixture_content(ours, path), 0, noise(1, 4000)));
    fixture_refuse(ours, "pointers/tile-configs/03.bin",
                   fixture_content(built_in, "pointers/maps/04.bin"), CFS_ERROR_INVALID,
                   "it leads to no tile-configs entry");
}
