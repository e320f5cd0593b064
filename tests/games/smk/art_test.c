#include "support/kart.h"
#include "support/pictures.h"

#define THEME "themes/1-mario-circuit/"

enum {
    MAP,
    TILES,
    SHARED,
    PALETTE
};

static uint32_t track_pixel(const struct painter *painter, uint32_t x, uint32_t y)
{
    uint32_t tile = painter->parts[MAP].data[y / 8 * 128 + x / 8];
    bool shared = tile >= 192 && painter->parts[SHARED].size > 0;
    struct cfs_span tiles = painter->parts[shared ? SHARED : TILES];
    tile -= shared ? 192 : 0;
    uint32_t pair = cfs_span_u8(tiles, 256 + 32 * tile + 4 * (y % 8) + x % 8 / 2);
    uint32_t nibble = x % 2 ? pair / 16 : pair % 16;
    uint32_t number = nibble ? nibble | tiles.data[tile] : 0;
    return bitmap_snes_colour(cfs_span_le16(painter->parts[PALETTE], 2 * (size_t)number));
}

static struct painter painter_of(const cfs_project *project, struct cfs_span map, bool patched)
{
    return (struct painter){
        track_pixel,
        {map, fixture_content(project, THEME "tileset.bin"),
         patched ? test_hex("") : fixture_content(project, "common/tileset.bin"),
         fixture_content(project, THEME "palette.bin")},
    };
}

TEST_WITH(a_track_is_drawn_with_its_tiles_and_its_overlay, .repeat = 2)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, _i ? SMK_EPIC_EDIT : 0));
    picture_poke(project, "common/overlay-patterns/00.bin", 0, "c0ffc2c3");
    picture_poke(project, "common/overlay-patterns/24.bin", 0, "fef0fe");
    /* The 2x2 pattern at 127,1, which wraps; then the 1x3 one at 5,3. */
    picture_poke(project, CIRCUIT "overlay.bin", 0, "00ff00988501ffffff");

    struct cfs_span map = fixture_content(project, CIRCUIT "map.bin");
    map = fixture_patched(map, 128 + 127, BYTES(0xC0));
    map = fixture_patched(map, 2 * 128 + 127, BYTES(0xC2, 0xC3));
    map = fixture_patched(map, 3 * 128 + 5, BYTES(0xFE));
    map = fixture_patched(map, 4 * 128 + 5, BYTES(0xF0));
    map = fixture_patched(map, 5 * 128 + 5, BYTES(0xFE));
    struct painter painter = painter_of(project, map, _i);
    bitmap_assert(bitmap_unmarked(project, PNG_VIEW CIRCUIT "map.png"), 1024, 1024, &painter);
}

TEST(a_sheet_has_every_tile_sixteen_to_a_row)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    uint8_t map[MAP_SIZE] = {0};
    for (size_t tile = 0; tile < 256; tile++) {
        map[tile / 16 * 128 + tile % 16] = (uint8_t)tile;
    }
    struct painter painter = painter_of(project, CFS_SPAN(map), false);
    bitmap_assert(bitmap_of(project, PNG_VIEW THEME "tileset.png"), 128, 128, &painter);
    bitmap_assert(bitmap_of(project, TILED_VIEW CIRCUIT "tileset.png"), 128, 128, &painter);
}

TEST(a_palette_is_a_square_for_each_colour)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    picture_poke(project, THEME "palette.bin", 2 * 0x21, "1f42");
    struct bitmap palette = bitmap_of(project, PNG_VIEW THEME "palette.png");
    ck_assert(palette.width == 256 && palette.height == 256);
    ck_assert_uint_eq(bitmap_at(palette, 16, 47), 0xFF8484FF);
}

TEST(a_track_follows_its_theme_byte)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    picture_poke(project, CIRCUIT "theme.bin", 0, "0a");
    ck_assert_str_eq(
        bitmap_difference(bitmap_of(project, TILED_VIEW CIRCUIT "tileset.png"),
                          bitmap_of(project, PNG_VIEW "themes/5-koopa-beach/tileset.png")),
        "same");
}

TEST(an_empty_cell_of_a_pattern_is_its_gap)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    const char *path = TILED_VIEW "common/overlay-patterns/00.tmx";
    picture_poke(project, "common/overlay-patterns/00.bin", 0, "c0ffc2c3");
    const char *text = tmx_of(project, path);
    assert_contains(text, "\n193,0,\n195,196\n");

    tmx_save(project, path, tmx_replaced(text, "193,0,", "0,1,"));
    assert_same_bytes(fixture_content(project, "common/overlay-patterns/00.bin"),
                      test_hex("ff00c2c3"));
    tmx_refuse(project, path, tmx_with_gid(text, 0, 0, 256), CFS_ERROR_INVALID, "use 0 to 254");
}
