/* Dragon's Castle itself. The expected figures come from the game's source. */
#include "support/fixture.h"

#define ROM "witch.bin"

enum {
    STAGES = 0x25D4A,
    STAGE_COUNT = 91,
};

static void copy_game(void)
{
    test_write(ROM, test_read(sh("printf %%s '%s/dragons-castle/" ROM "'", test_corpus())));
}

/* The stage's bytes, found as the game's loader finds them. */
static struct cfs_span stage_in(struct cfs_span rom, uint32_t stage)
{
    struct cfs_span start = cfs_span_from(rom, cfs_span_be32(rom, STAGES + 4 * stage));
    size_t objects = 18 + 2 * (size_t)start.data[16] * start.data[17] + 4 + 32;
    while (cfs_span_be16(start, objects) != 0) {
        objects += 6;
    }
    return cfs_span_slice(start, 0, objects + 2);
}

TEST_WITH(all_of_dragons_castle_reads, .skip = test_needs_corpus)
{
    static const struct {
        const char *path;
        uint32_t offset, stored, plain;
    } streams[] = {
        {"graphics/tileset.bin", 0xEA02, 3400, 5696},
        {"graphics/enemies.bin", 0xCCEC, 4220, 7936},
        {"graphics/in-game.bin", 0x113F8, 4237, 8320},
        {"graphics/font.bin", 0x139E2, 724, 2624},
        {"graphics/fog.bin", 0x1257A, 625, 4320},
        {"graphics/rooftop.bin", 0x127EC, 2039, 6752},
        {"graphics/cogwheel.bin", 0xDD68, 748, 3104},
        {"graphics/lava.bin", 0xE054, 1713, 4736},
        {"graphics/portrait.bin", 0xF74A, 3530, 4608},
    };
    copy_game();
    g_autoptr(cfs_project) project = fixture_open(ROM);

    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        const struct cfs_asset *asset = fixture_asset(project, streams[i].path);
        ck_assert_uint_eq(asset->stored.offset, streams[i].offset);
        ck_assert_uint_eq(asset->stored.length, streams[i].stored);
        ck_assert_uint_eq(cfs_asset_content(asset).size, streams[i].plain);
    }
    struct cfs_extent claimed =
        cfs_extents_run_at(cfs_project_snapshot(project)->catalog->claimed, 0x13DD6);
    ck_assert(cfs_extent_contains(claimed, cfs_extent_between(0x13DD6, STAGES + 4 * STAGE_COUNT)));
    /* The game was built with a checksum of 0. */
    ck_assert_str_eq(sh("cartfs check " ROM " | grep -v checksum"), "0 errors, 1 warning\n");
}

/* Gives the tree `wide` a size.txt for the stage, three columns wider than in `shipped`. */
static void widen(const char *stage)
{
    g_autofree char *old = NULL;
    ck_assert(
        g_file_get_contents(test_format("shipped/stages/%s/size.txt", stage), &old, NULL, NULL));
    char *x_and_height = NULL;
    long width = strtol(old, &x_and_height, 10);
    const char *size = test_format("%ld%s", width + 3, x_and_height);
    ck_assert_int_eq(g_mkdir_with_parents(test_format("wide/stages/%s", stage), 0755), 0);
    ck_assert(g_file_set_contents(test_format("wide/stages/%s/size.txt", stage), size, -1, NULL));
}

TEST_WITH(every_stage_can_be_widened_at_once_and_narrowed_again, .skip = test_needs_corpus)
{
    copy_game();
    struct cfs_span before = test_read(ROM);
    sh("cartfs extract " ROM " shipped");
    for (char **stage = test_glob("shipped/stages/*/"); *stage; stage++) {
        widen(test_basename(*stage));
    }

    sh("cartfs import " ROM " wide");
    struct cfs_span wide = test_read(ROM);
    sh("cartfs import " ROM " shipped");
    struct cfs_span after = test_read(ROM);

    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        struct cfs_span old = stage_in(before, stage);
        ck_assert_uint_eq(stage_in(wide, stage).size, old.size + 2 * 3 * old.data[17]);
        assert_same_bytes(stage_in(after, stage), old);
    }
}
