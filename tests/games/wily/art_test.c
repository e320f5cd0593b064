#include "support/pictures.h"
#include "support/wily_rom.h"

#define STAGE_PICTURE PNG_VIEW WILY_QUICK "map.png"
#define STAGE_MAP TILED_VIEW WILY_QUICK "map.tmx"

/* Quick Man's map is 18x8, and has screen 01 at 1,4 with flags 30. */
enum {
    CELL = 4 * 18 + 1,
    FLAGS_GID = 0x10001,
};

TEST(a_block_is_drawn_where_the_map_puts_its_screen)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    struct bitmap stage = bitmap_of(project, STAGE_PICTURE);
    struct bitmap screen = bitmap_of(project, PNG_VIEW WILY_QUICK "screens/01.png");
    ck_assert(stage.width == 18 * 128 && stage.height == 8 * 120);
    ck_assert(screen.width == 256 && screen.height == 240);

    picture_poke(project, WILY_QUICK "screens/01.bin", 3 * 16 + 5, "01");
    ck_assert_str_eq(bitmap_difference(stage, bitmap_of(project, STAGE_PICTURE)), "8x8 at 168,504");
    ck_assert_str_eq(
        bitmap_difference(screen, bitmap_of(project, PNG_VIEW WILY_QUICK "screens/01.png")),
        "16x16 at 80,48");
}

TEST(an_enemy_is_marked_in_red_and_an_item_in_yellow)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    fixture_save(project, WILY_QUICK "enemies/01.bin", test_hex("0000"));
    struct bitmap bare = bitmap_of(project, STAGE_PICTURE);

    fixture_save(project, WILY_QUICK "enemies/01.bin", test_hex("00288040000000000000"));
    ck_assert_str_eq(bitmap_difference(bare, bitmap_of(project, STAGE_PICTURE)),
                     "11x11 at 187,507");
    const char *screen = PNG_VIEW WILY_QUICK "screens/01.png";
    ck_assert_uint_eq(bitmap_at(bitmap_of(project, screen), 124, 60), 0xFF3333FF);

    fixture_save(project, WILY_QUICK "enemies/01.bin", test_hex("0001ffff000000020000"));
    ck_assert_uint_eq(bitmap_at(bitmap_of(project, screen), 254, 238), 0xFFEB33FF);
}

TEST(a_palette_is_drawn_in_the_consoles_colours)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    picture_poke(project, "palettes/0a.bin", 2, "0e20");
    ck_assert_uint_eq(bitmap_at(bitmap_of(project, PNG_VIEW "palettes/0a.png"), 16, 0), 0x0024FFFF);
}

static uint32_t cell_after(cfs_project *project, const char *text, size_t cell)
{
    tmx_save(project, STAGE_MAP, text);
    return cfs_span_be16(fixture_content(project, WILY_QUICK "map.bin"), 4 + 2 * cell);
}

TEST(a_stage_maps_screens_and_flags_are_layers_of_one_cell)
{
    g_autoptr(cfs_project) project = wily_open_sample();
    const char *text = tmx_of(project, STAGE_MAP);
    ck_assert_uint_eq(tmx_gid(text, 0, CELL), 1 + 0x01);
    ck_assert_uint_eq(tmx_gid(text, 1, CELL), FLAGS_GID + 0x30);
    ck_assert_uint_eq(tmx_gid(text, 0, 0), 0);

    ck_assert_uint_eq(cell_after(project, tmx_with_gid(text, 0, CELL, 8), CELL), 0x3007);
    ck_assert_uint_eq(cell_after(project, tmx_with_gid(text, 1, CELL, FLAGS_GID + 8), CELL),
                      0x0801);
    ck_assert_uint_eq(cell_after(project, tmx_with_gid(text, 0, 0, 3), 0), 0x0002);
    const char *no_flags = tmx_with_gid(text, 1, CELL, 0);
    ck_assert_uint_eq(cell_after(project, no_flags, CELL), 0x0001);
    ck_assert_uint_eq(cell_after(project, tmx_with_gid(no_flags, 0, CELL, 0), CELL), 0xFFFF);
    tmx_refuse(project, STAGE_MAP, tmx_with_gid(text, 0, CELL, 0), CFS_ERROR_INVALID,
               "layer \"flags\" at 1,4: there are flags but no screen");
}
