#include "samples/fe.h"
#include "support/pictures.h"

enum {
    MAP,
    CONFIG,
    STORE,
    PALETTE
};

static uint32_t chapter_pixel(const struct painter *painter, uint32_t x, uint32_t y)
{
    const struct cfs_span *parts = painter->parts;
    size_t cell = cfs_span_le16(parts[MAP], 2 + 2 * ((size_t)y / 16 * parts[MAP].data[0] + x / 16));
    size_t quarter = y / 8 % 2 * 2 + x / 8 % 2;
    size_t corner = cfs_span_le16(parts[CONFIG], 2 * cell + 2 * quarter);
    size_t across = corner & 0x400 ? 7 - x % 8 : x % 8;
    size_t down = corner & 0x800 ? 7 - y % 8 : y % 8;
    size_t pair = parts[STORE].data[32 * (corner & 0x3FF) + 4 * down + across / 2];
    size_t value = across % 2 ? pair / 16 : pair % 16;
    uint32_t word = value ? cfs_span_le16(parts[PALETTE], 2 * (16 * (corner >> 12) + value)) : 0;
    return word % 32 * 8 << 24 | word / 32 % 32 * 8 << 16 | word / 1024 % 32 * 8 << 8 | 0xFF;
}

/* FE7's castle has a second tileset. */
TEST_WITH(a_chapter_is_drawn_from_its_config_tiles_and_palette, .repeat = 2, .one_in = 2)
{
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.release = _i ? FE7U : FE8U});
    test_write("fe.gba", cfs_span_of_array(rom));
    g_autoptr(cfs_project) project = fixture_open("fe.gba");
    /* Metatile 0x3ff has each way of mirroring, a fogged row and one past the palette. */
    picture_poke(project, "tile-configs/10.bin", 0x1FF8, "09040958091c09c0");
    picture_poke(project, "maps/0b.bin", 2, "fc0f");
    picture_poke(project, "palettes/0f.bin", 0, "ff7f");
    picture_poke(project, _i ? "tilesets/01.bin" : "tilesets/0e.bin", 9 * 32, "103254769800");

    static const uint8_t zeros[0x8000];
    struct cfs_span store = CFS_SPAN(zeros);
    if (_i) {
        store = fixture_patched(store, 0, fixture_content(project, "tilesets/01.bin"));
    }
    store = fixture_patched(store, _i ? 0x4000 : 0, fixture_content(project, "tilesets/0e.bin"));
    struct cfs_span map = fixture_content(project, "maps/0b.bin");
    struct painter painter = {chapter_pixel,
                              {map, fixture_content(project, "tile-configs/10.bin"), store,
                               fixture_content(project, "palettes/0f.bin")}};
    bitmap_assert(bitmap_of(project, PNG_VIEW "chapters/02/map.png"), 16U * map.data[0],
                  16U * map.data[1], &painter);

    uint8_t every[2 + 2 * 1024] = {32, 32};
    for (size_t tile = 0; tile < 1024; tile++) {
        cfs_put_int(every + 2 + 2 * tile, 2, CFS_LITTLE_ENDIAN, 4 * (uint32_t)tile);
    }
    painter.parts[MAP] = CFS_SPAN(every);
    bitmap_assert(bitmap_of(project, TILED_VIEW "chapters/02/tileset.png"), 512, 512, &painter);
    assert_contains(tmx_of(project, TILED_VIEW "chapters/02/map.tmx"),
                    _i ? "name=\"010E0F10\"" : "name=\"0E000F10\"");
}

TEST(bare_tiles_are_grey_and_a_palette_has_ten_rows)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    picture_poke(project, "tilesets/01.bin", 33 * 32, "f1");
    picture_poke(project, "palettes/02.bin", 318, "1f04");
    struct bitmap tiles = bitmap_of(project, PNG_VIEW "tilesets/01.png");
    ck_assert_uint_eq(bitmap_at(tiles, 8, 8), 0x111111FF);
    ck_assert_uint_eq(bitmap_at(tiles, 9, 8), 0xFFFFFFFF);
    struct bitmap palette = bitmap_of(project, PNG_VIEW "palettes/02.png");
    ck_assert(palette.width == 256 && palette.height == 160);
    ck_assert_uint_eq(bitmap_at(palette, 255, 159), 0xF80008FF);
}

TEST(a_map_that_no_chapter_names_is_still_a_tiled_map)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(picture_try_read(project, TILED_VIEW "maps/04.tmx", &error));
    picture_poke(project, "chapters/00/entry.bin", 8, "12");

    const char *text = tmx_of(project, TILED_VIEW "maps/04.tmx");
    tmx_save(project, TILED_VIEW "maps/04.tmx", tmx_with_gid(text, 0, 0, 1024));
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, "maps/04.bin"), 2), 0xFFC);
    ck_assert_uint_eq(bitmap_of(project, TILED_VIEW "maps/tileset.png").height, 512);
}
