#include "cartfs/games/profile/probe.h"

#include "games/profile/scene.h"

enum {
    PATIENCE = 600000, /* milliseconds: so that no test depends on the machine's speed */
    SIZE = 1 << 20,
};

static const char *const platforms[] = {"snes-lorom", "snes-hirom", "gba", "mega-drive", "flat"};

/* Runs `cartfs probe` and returns the profile that it prints. Asserts that it wrote nothing, and
 * that the profile opens the image with nothing damaged. */
static const char *draft_for(const char *image)
{
    struct cfs_span before = test_read(image);
    sh("cartfs probe %s > draft", image);
    assert_same_bytes(test_read(image), before);
    sh("test ! -e %s.cartfs", image);
    sh("cartfs check --profile draft %s", image);
    return sh("cat draft");
}

static size_t count_tables(const char *platform, struct cfs_span bytes)
{
    g_autoptr(cfs_probe) probe = cfs_probe_run(cfs_console_find(platform), bytes, PATIENCE);
    return probe->tables->len;
}

TEST(probe_finds_mario_karts_tracks_through_both_layers)
{
    assert_contains(draft_for(fixture_sample("smk")),
                    "pointers = 0x1eb5b\ncount = 24\ncodec = lz5, lz5\ninner-size = 65536\n"
                    "size = 16384\n");
}

TEST(probe_finds_fire_emblems_tile_configs_among_other_slots)
{
    assert_contains(draft_for(fixture_sample("fe")),
                    "pointers = 0x8b363c\nslots = 3, 16\ncodec = gba-lz77\nsize = 9216\n");
}

TEST(probe_finds_big_endian_pointers_in_a_flat_file)
{
    struct cfs_span file =
        fixture_patched(noise(1, 0x1000), 0x101, test_hex("0000080000000804000008080000080c"));
    test_write("data", fixture_patched(file, 0x800, test_hex("e46455ffe46555ffe46655ffe46755ff")));
    assert_contains(draft_for("data"),
                    "pointers = 0x101\ncount = 4\norder = big\ncodec = lz5\nmax-size = 104\n");
}

TEST_WITH(probe_finds_no_table_in_random_bytes_or_in_fill, .repeat = G_N_ELEMENTS(platforms))
{
    for (uint32_t seed = 0; seed < 3; seed++) {
        ck_assert_uint_eq(count_tables(platforms[_i], noise(seed, SIZE)), 0);
    }
    for (int fill = 0; fill <= 0xFF; fill += 0xFF) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        cfs_append_fill(bytes, (uint8_t)fill, SIZE);
        ck_assert_uint_eq(count_tables(platforms[_i], cfs_span_of_array(bytes)), 0);
    }
}

TEST(a_probe_that_runs_out_of_time_says_so)
{
    g_autoptr(cfs_probe) probe = cfs_probe_run(cfs_console_find("snes-hirom"), noise(1, SIZE), 0);
    ck_assert(probe->is_cut_short);
}

TEST(probe_says_when_it_found_nothing)
{
    sh("touch empty");
    assert_contains(sh("cartfs probe empty"), "no run of pointers");
}
