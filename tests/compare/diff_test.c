#include <png.h>

#include "support/sides.h"

TEST_WITH(the_same_assets_placed_differently_do_not_differ, .repeat = sample_count())
{
    sides_create(sample_at(_i));
    g_autoptr(GPtrArray) grids = sides_grids();
    g_autoptr(cfs_project) ours = sides_open("ours");
    g_autoptr(cfs_project) theirs = sides_open("theirs");
    for (size_t i = 1; i <= 2; i++) {
        sides_move(ours, grids->pdata[i], (uint32_t)i);
        sides_move(theirs, grids->pdata[3 - i], (uint32_t)(3 - i));
    }
    sides_shuffle(theirs, grids->pdata[0], 1, 0, 900);
    sides_shuffle(theirs, grids->pdata[0], 1, 0, 0);
    sh_fails(1, "cmp -s %s %s", sides_image("ours"), sides_image("theirs"));
    ck_assert_str_eq(
        sh("cartfs diff %s %s 2>/dev/null", sides_image("ours"), sides_image("theirs")), "");
}

TEST_WITH(one_image_is_compared_with_its_kept_original, .repeat = sample_count())
{
    sides_create(sample_at(_i));
    g_autoptr(GPtrArray) grids = sides_grids();
    const char *path = grids->pdata[0];
    assert_contains(sh_fails(2, "cartfs diff %s", sides_image("ours")), "no original is kept");
    sides_set_cell("ours", path, 1, 0);
    g_autofree char *line = g_strdup_printf("%.*s: 1 cell changed\n", (int)strlen(path) - 4, path);
    ck_assert_str_eq(sh_fails(1, "cartfs diff %s", sides_image("ours")), line);
    assert_contains(sh_fails(1, "cartfs diff --cells %s", sides_image("ours")), "\n  cell 1,0: ");
}

TEST(bytes_outside_assets_are_ranges_in_text_and_in_json)
{
    sides_create(sample_find("smk"));
    sides_set_cell("ours", "tracks/07-mario-circuit-1/map.bin", 130, 0);
    sides_poke("ours", 0x3000, CFS_SPAN_TEXT("\x91\x92\x93"));
    assert_contains(sh_fails(1, "cartfs diff {base,ours}/kart.sfc"),
                    "0x3000-0x3002: 3 bytes changed outside any asset");
    ck_assert_str_eq(sh("cartfs diff --json --cells {base,ours}/kart.sfc | python3 -c '"
                        "import json, sys; d = json.load(sys.stdin); a, = d[\"assets\"]; "
                        "c, = a[\"changes\"]; r, = d[\"ranges\"]; "
                        "print(c[\"x\"], c[\"y\"], r[\"offset\"], r[\"length\"])'; :"),
                     "2 1 12288 3\n");
}

TEST(a_picture_frames_the_changed_cell)
{
    sides_create(sample_find("smk"));
    sides_set_cell("ours", "tracks/07-mario-circuit-1/map.bin", 130, 0);
    sh_fails(1, "cartfs diff --png out {base,ours}/kart.sfc");
    ck_assert_str_eq(sh("find out -type f"), "out/tracks/07-mario-circuit-1/map.png\n");

    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, "out/tracks/07-mario-circuit-1/map.png"));
    image.format = PNG_FORMAT_RGB;
    g_autofree uint8_t *pixels = g_malloc(3 * (size_t)image.width * image.height);
    ck_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    size_t inside = 0;
    size_t marked = 0;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        bool is_mark = memcmp(pixels + 3 * i, "\xff\x00\xff", 3) == 0;
        marked += is_mark;
        inside += is_mark && i % image.width / 8 == 2 && i / image.width / 8 == 1;
    }
    ck_assert_uint_eq(inside, 28);
    ck_assert_uint_eq(marked, 28);
}

TEST(different_games_are_trouble)
{
    assert_contains(sh_fails(2, "cartfs diff %s %s", fixture_sample("smk"), fixture_sample("wily")),
                    "give versions of one game and region");
    sh_fails(2, "cartfs diff absent.sfc smk/kart.sfc");
}

TEST(a_profile_beside_one_version_reads_them_all)
{
    sides_create(sample_find("profile"));
    sides_set_cell("ours", "rooms/01-hall.bin", 1, 0);
    sh("rm base/*.profile theirs/*.profile && cartfs merge {base,ours,theirs}/moth.sfc -o both && "
       "cartfs patch create ours/moth.sfc hall.bps --base base/moth.sfc");
    ck_assert_str_eq(sh_fails(1, "cartfs diff {base,ours}/moth.sfc"),
                     "rooms/01-hall: 1 cell changed\n");
}
