#include <jansson.h>
#include <png.h>

#include "support/sides.h"

TEST_WITH(the_same_assets_placed_differently_do_not_differ, .repeat = sample_count(), .one_in = 7)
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

TEST_WITH(one_image_is_compared_with_its_kept_original, .repeat = sample_count(), .one_in = 3)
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

    json_t *diff =
        json_loads(sh_fails(1, "%s", sides_diff("--json --cells", "base", "ours")), 0, NULL);
    int x = 0;
    int y = 0;
    int offset = 0;
    int length = 0;
    ck_assert_int_eq(json_unpack(diff, "{s[{s[{si si}!]}!] s[{si si}!]}", "assets", "changes", "x",
                                 &x, "y", &y, "ranges", "offset", &offset, "length", &length),
                     0);
    ck_assert(x == 2 && y == 1);
    ck_assert(offset == 0x3000 && length == 3);
    json_decref(diff);
}

/* Nearly any bytes unpack as one of this game's pieces. */
TEST(small_patches_to_unknown_bytes_are_not_taken_for_stale_copies)
{
    sides_create(sample_find("som"));
    struct cfs_span original = test_read(sides_image("base"));
    for (uint32_t offset = 0x1000; offset < 0x7000; offset += 0xc00) {
        const uint8_t patch[] = {(uint8_t)~original.data[offset]};
        test_write(sides_image("ours"), fixture_patched(original, offset, CFS_SPAN(patch)));
        assert_contains(sh_fails(1, "%s", sides_diff("", "base", "ours")),
                        "1 byte changed outside any asset");
    }
}

TEST(a_resized_grid_is_compared_in_the_cells_that_both_sizes_have)
{
    sides_create(&sides_toy);
    sides_save("ours", "rooms/00.bin", test_hex("0302 a1a2ee a3a9ee"));
    ck_assert_str_eq(sh_fails(1, "%s", sides_diff("--cells", "base", "ours")),
                     "rooms/00: resized from 2x2 to 3x2, 1 cell changed\n"
                     "  cell 1,1: a4 -> a9\n");
}

TEST(resized_bytes_are_compared_by_offset)
{
    sides_create(&sides_toy);
    sides_save("ours", "songs/00.bin", test_hex("c1c9c3"));
    ck_assert_str_eq(sh_fails(1, "%s", sides_diff("--cells", "base", "ours")),
                     "songs/00: resized from 2 to 3 bytes, 2 bytes changed\n"
                     "  byte 0x1: c2 -> c9\n"
                     "  byte 0x2: none -> c3\n");
}

static void save_map_changes(const char *side, const char *rows)
{
    g_autofree char *text = g_strconcat("id x y width height cells...\n", rows, "end\n", NULL);
    ck_assert(g_file_set_contents("list.txt", text, -1, NULL));
    sh("cartfs put %s views/text/map-changes/09.txt list.txt", sides_image(side));
}

TEST(a_list_is_compared_record_by_record_and_merges_only_whole)
{
    sides_create(sample_find("fe"));
    save_map_changes("ours", "0 1 1 1 1 0004\n");
    save_map_changes("theirs", "0 2 1 1 1 0004\n1 3 3 1 1 0008\n");

    const char *text = sh_fails(1, "%s", sides_diff("--cells", "ours", "theirs"));
    assert_contains(text, "map-changes/09: resized from ");
    assert_contains(text, "7 fields changed\n  record 0 x: 01 -> 02\n  record 1 id: none -> 01\n");
    assert_contains(sh_fails(1, "%s", sides_merge("")), "it only merges whole");
}

TEST(an_asset_that_does_not_decode_is_damaged_one_way_and_fixed_the_other)
{
    sides_create(&sides_toy);
    sides_poke("ours", 0x18, test_hex("7f7f"));

    assert_contains(sh_fails(1, "%s", sides_diff("", "base", "ours")), "rooms/01: damaged: ");
    assert_contains(sh_fails(1, "%s", sides_diff("", "ours", "base")), "rooms/01: fixed\n");
}

TEST(a_name_is_compared_as_text)
{
    sides_create(sample_find("ted5"));
    sides_save("ours", "maps/00/name.txt", CFS_SPAN_TEXT("Cellar\n"));
    sides_save("theirs", "maps/00/name.txt", CFS_SPAN_TEXT("Attic\n"));
    ck_assert_str_eq(sh_fails(1, "cartfs diff ours theirs"),
                     "maps/00/name.txt: \"Cellar\" changed to \"Attic\"\n");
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
    sh("rm base/*.profile theirs/*.profile");

    sh("cartfs merge {base,ours,theirs}/moth.sfc -o both");
    sh("cartfs patch create ours/moth.sfc hall.bps --base base/moth.sfc");
    ck_assert_str_eq(sh_fails(1, "cartfs diff {base,ours}/moth.sfc"),
                     "rooms/01-hall: 1 cell changed\n");
}
