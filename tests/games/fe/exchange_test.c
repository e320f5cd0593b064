/* The files of Fire Emblem's other editors. */
#include "cartfs/draw/png.h"

#include "convert/files.h"
#include "games/fe/rom.h"

TEST(a_mar_of_another_size_needs_its_width)
{
    g_autoptr(cfs_project) project = open_fe8u();
    test_write("new.mar", test_hex("200040006000"
                                   "8000a000e07f"));
    assert_contains(sh_fails(1, "cartfs put " ROM " maps/04.bin new.mar"), "--width");
    assert_contains(sh_fails(1, "cartfs put " ROM " maps/04.bin new.mar --width 4"),
                    "not whole rows of 4 cells");
    sh("cartfs put " ROM " maps/04.bin new.mar --width 3");
    sh("cartfs add " ROM " maps/20.bin new.mar --width 2");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, "maps/04.bin"),
                      test_hex("0302040008000c0010001400fc0f"));
    assert_same_bytes(fixture_content(project, "maps/20.bin"),
                      test_hex("0203040008000c0010001400fc0f"));
}

TEST(a_map_file_gives_its_height_first_and_then_metatile_numbers)
{
    g_autoptr(cfs_project) project = open_fe8u();
    assert_same_bytes(converted(project, "maps/04.bin", "a.map",
                                text_span("Set 00010203\r\n2 3\r\n1 2  3 \r\n\r\n4\t5 1023\r\n"),
                                "maps/04.bin"),
                      test_hex("0302040008000c0010001400fc0f"));
    static const char *const refusals[][2] = {
        {"2 3\n1 2 3\n4 5 6\n", "line 2 does not give the size"},
        {"00010203\n3 2\n1 2 3\n4 5 6\n", "line 2 does not give the size of the rows below it"},
        {"00010203\n2 3\n1 2 3\n4 5 1024\n", "line 4: the cell at 2,1 is \"1024\""},
        {"00010203\n", "no row of numbers"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        assert_contains(
            conversion_error(project, "maps/04.bin", "a.map", text_span(refusals[i][0])),
            refusals[i][1]);
    }
    assert_same_bytes(converted(project, "maps/04.bin", "a.map", text_span("style -  - \n1 1\n5\n"),
                                "maps/04.bin"),
                      test_hex("01011400"));
    sh("printf '0018191a\\n1 1\\n5\\n' > other.map");
    assert_contains(sh("cartfs put " ROM " maps/04.bin other.map"),
                    "\"1800191a\", but chapter 00 has \"01000203\"");
}

TEST(import_takes_a_mapchip_config)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span config = edited(project, "tile-configs/03.bin", 0x2000, "0c");
    sh("mkdir -p tree/tile-configs");
    test_write("tree/tile-configs/03.mapchip_config", config);
    sh("cartfs import " ROM " tree");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, "tile-configs/03.bin"), config);
}

/* Colour i has red i / 16 and blue i % 16. Tile 1 starts with the indexes 0x25 and 0x0a, and the
 * picture's last pixel is 7. */
static void write_picture(const char *name, uint32_t width, uint32_t height, uint32_t colours)
{
    g_autoptr(cfs_picture) picture = cfs_picture_new(width, height, NULL);
    for (uint32_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        picture->colours[i] =
            (struct cfs_colour){(uint8_t)(i / 16 * 8), 0, (uint8_t)(i % 16 * 8), UINT8_MAX};
    }
    cfs_canvas_plot(picture->canvas, 8, 0, 0x25);
    cfs_canvas_plot(picture->canvas, 9, 0, 0x0A);
    cfs_canvas_plot(picture->canvas, width - 1, height - 1, 7);
    test_write(name, test_keep(cfs_png_encode_with(picture, colours, NULL, NULL)));
}

static void assert_tiles(struct cfs_span tiles, size_t size, uint8_t at_32, uint8_t last)
{
    g_autofree uint8_t *wanted = g_malloc0(size);
    wanted[32] = at_32;
    wanted[size - 1] = last;
    assert_same_bytes(tiles, ((struct cfs_span){wanted, size}));
}

TEST(a_tileset_picture_brings_its_palette_only_if_asked)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span palette = kept_content(project, "palettes/02.bin");
    write_picture("art.png", 256, 216, 256);
    sh("cartfs put " ROM " tilesets/01.bin art.png");
    fixture_reopen(&project);
    assert_tiles(fixture_content(project, "tilesets/01.bin"), 27 * 32 * 32, 0xA5, 0x70);
    assert_same_bytes(fixture_content(project, "palettes/02.bin"), palette);

    sh("cartfs put " ROM " tilesets/01.bin art.png --with-palette");
    fixture_reopen(&project);
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, "palettes/02.bin"), 2 * 0x25),
                      5 << 10 | 2);
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, "palettes/02.bin"), 2 * 159),
                      15 << 10 | 9);
}

TEST(a_swapped_or_short_palette_is_put_where_it_belongs)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span old = kept_content(project, "palettes/02.bin");
    write_picture("art_swap_3.png", 256, 128, 80);
    assert_contains(sh("cartfs put " ROM " palettes/02.bin art_swap_3.png"),
                    "only 80 of the 160 colours");
    fixture_reopen(&project);
    struct cfs_span palette = fixture_content(project, "palettes/02.bin");
    ck_assert_uint_eq(cfs_span_le16(palette, 2 * 0x01), 1 << 10 | 3);
    ck_assert_uint_eq(cfs_span_le16(palette, 2 * 0x11), 1 << 10 | 1);
    ck_assert_uint_eq(cfs_span_le16(palette, 2 * 0x31), 1 << 10 | 0);
    assert_same_bytes(cfs_span_from(palette, 160), cfs_span_from(old, 160));
}

/* In FE7's sample, tileset 01 is alone in most chapters, and has 0e over it in chapter 02. */
TEST(the_lower_half_of_a_picture_is_the_chapters_second_tileset)
{
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.release = FE7U});
    write_picture("art.png", 256, 256, 160);
    assert_contains(sh_fails(1, "cartfs put " ROM " tilesets/01.bin art.png"),
                    "chapters 00 and 02 use tilesets/01.bin, each with another tileset2");
    assert_contains(sh_fails(1, "cartfs put " ROM " tilesets/0e.bin art.png"), "at most 256x128");

    sh("cartfs put " ROM " by-name/02-Castle/tileset.bin art.png --with-palette");
    fixture_reopen(&project);
    assert_tiles(fixture_content(project, "tilesets/01.bin"), 0x4000, 0xA5, 0);
    assert_tiles(fixture_content(project, "tilesets/0e.bin"), 0x4000, 0, 0x70);
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, "palettes/0f.bin"), 2), 1 << 10);
}

TEST(add_takes_a_tileset_and_a_palette_from_one_picture)
{
    g_autoptr(cfs_project) project = open_fe8u();
    write_picture("art.png", 256, 128, 160);
    assert_contains(sh_fails(1, "cartfs add " ROM " tilesets/20.bin art.png --with-palette"),
                    "no chapter gives");
    sh("cartfs add " ROM " tilesets/20.bin art.png && cartfs add " ROM " palettes/21.bin art.png");
    fixture_reopen(&project);
    assert_tiles(fixture_content(project, "tilesets/20.bin"), 0x4000, 0xA5, 0x70);
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, "palettes/21.bin"), 2), 1 << 10);
}

TEST(a_picture_that_is_no_tileset_is_refused)
{
    g_autoptr(cfs_project) project = open_fe8u();
    write_picture("art.png", 240, 160, 160);
    assert_contains(conversion_error(project, "tilesets/01.bin", "a.png", test_read("art.png")),
                    "240x160; make it 256 wide");
    struct cfs_span sheet =
        test_keep(picture_try_read(project, TILED_VIEW "chapters/00/tileset.png", NULL));
    assert_contains(conversion_error(project, "tilesets/01.bin", "a.png", sheet),
                    "sheet of metatiles");
}

TEST(metatiles_are_named_after_their_terrain)
{
    g_autoptr(cfs_project) project = open_fe8u();
    picture_poke(project, "tile-configs/03.bin", 0x2000 + 900, "3f");
    sh("cp " ROM " before.gba");
    picture_poke(project, "maps/04.bin", 2, "100e");
    assert_contains(tmx_of(project, TILED_VIEW "chapters/00/map.tmx"), "\"brace\"");
    assert_contains(sh_fails(1, "cartfs diff before.gba " ROM " --cells"), "brace");
}
