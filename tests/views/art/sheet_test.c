/* Mario Kart's tiles are the subject, since each of them also has a palette row. */
#include <png.h>

#include "cartfs/draw/png.h"

#include "support/kart.h"
#include "support/pictures.h"

#define THEME "themes/0-ghost-valley/"
#define TILES THEME "tileset.bin"
#define SHEET ART_VIEW THEME "tileset.tiles.png"

enum {
    TABLE = 256,
    TILE = 32,
    STOCK_COUNT = 41,
};

/* Each colour of the palette is different, and tile 1 is in row 2 with the values 0 to 15 in its
 * first two lines. */
static cfs_project *open_sample(void)
{
    cfs_project *project = picture_sample("smk");
    uint8_t palette[512];
    for (size_t i = 0; i < 256; i++) {
        cfs_put_int(palette + 2 * i, 2, CFS_LITTLE_ENDIAN, (uint32_t)i);
    }
    fixture_save(project, THEME "palette.bin", CFS_SPAN(palette));
    picture_poke(project, TILES, 1, "20");
    picture_poke(project, TILES, TABLE + TILE, "1032547698badcfe");
    return project;
}

/* An indexed sheet as an editor loads it, on a canvas that is `height` high. */
static cfs_picture *load(cfs_project *project, const char *path, uint32_t height)
{
    g_autoptr(cfs_png) png = cfs_png_decode(picture_read(project, path), UINT32_MAX, NULL);
    ck_assert(png && png->colour_count > 0);
    cfs_picture *picture = cfs_picture_new(png->width, height, NULL);
    memcpy(picture->colours, png->colours, sizeof picture->colours);
    memcpy(picture->canvas.pixels, png->pixels, (size_t)png->width * MIN(height, png->height));
    return picture;
}

static struct cfs_span indexed(const cfs_picture *picture)
{
    return test_keep(cfs_png_encode(picture, NULL));
}

static struct cfs_span in_rgba(const cfs_picture *picture)
{
    struct bitmap bitmap = bitmap_decode(indexed(picture));
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = bitmap.width,
                       .height = bitmap.height,
                       .format = PNG_FORMAT_RGBA};
    ck_assert(png_image_write_to_file(&image, "rgba.png", 0, bitmap.rgba.data, 0, NULL));
    return test_read("rgba.png");
}

/* As an editor does when it sorts the palette: the picture looks the same. */
static struct cfs_span renumbered(const cfs_picture *picture)
{
    const struct cfs_canvas *canvas = &picture->canvas;
    g_autoptr(cfs_picture) reversed = cfs_picture_new(canvas->width, canvas->height, NULL);
    for (size_t i = 0; i < 256; i++) {
        reversed->colours[255 - i] = picture->colours[i];
    }
    for (size_t at = 0; at < (size_t)canvas->width * canvas->height; at++) {
        reversed->canvas.pixels[at] = 255 - canvas->pixels[at];
    }
    return indexed(reversed);
}

static struct cfs_span (*const encodings[])(const cfs_picture *) = {indexed, in_rgba, renumbered};

static struct cfs_span tiles_now(const cfs_project *project, const char *path)
{
    return test_keep(cfs_span_copy(fixture_content(project, path)));
}

TEST(a_pixels_index_is_its_value_plus_its_tiles_row)
{
    g_autoptr(cfs_project) project = open_sample();
    struct bitmap sheet = bitmap_of(project, SHEET);
    ck_assert(sheet.width == 128 && sheet.height == 24);
    for (uint32_t value = 0; value < 16; value++) {
        ck_assert_uint_eq(bitmap_at(sheet, 8 + value % 8, value / 8),
                          bitmap_snes_colour(0x20 + value));
    }
}

TEST_WITH(painting_a_pixel_changes_its_four_bits, .repeat = G_N_ELEMENTS(encodings))
{
    g_autoptr(cfs_project) project = open_sample();
    struct cfs_span before = tiles_now(project, TILES);
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    ck_assert_str_eq(picture_save(project, SHEET, encodings[_i](sheet)), "");

    cfs_canvas_plot(sheet->canvas, 9, 0, 0x2C);
    picture_save(project, SHEET, encodings[_i](sheet));
    assert_same_bytes(fixture_content(project, TILES),
                      fixture_patched(before, TABLE + TILE, BYTES(0xC0)));
}

TEST_WITH(a_tile_painted_from_another_row_moves_to_that_row, .repeat = G_N_ELEMENTS(encodings))
{
    g_autoptr(cfs_project) project = open_sample();
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    cfs_canvas_fill(cfs_canvas_part(sheet->canvas, 8, 0, 8, 8), 0x57);
    picture_save(project, SHEET, encodings[_i](sheet));
    ck_assert_uint_eq(fixture_content(project, TILES).data[1], 0x50);
    ck_assert_uint_eq(fixture_content(project, TILES).data[TABLE + TILE], 0x77);
}

TEST_WITH(a_colour_that_the_tile_cannot_have_is_refused_with_its_place,
          .repeat = G_N_ELEMENTS(encodings))
{
    g_autoptr(cfs_project) project = open_sample();
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    cfs_canvas_plot(sheet->canvas, 11, 5, 0x57);
    picture_refuse(project, SHEET, encodings[_i](sheet), CFS_ERROR_INVALID,
                   "pixel 11,5, in tile 0x01: ");
}

TEST(the_palette_of_a_sheet_is_only_for_looking_at)
{
    g_autoptr(cfs_project) project = open_sample();
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    struct cfs_colour first = sheet->colours[0x21];
    sheet->colours[0x21] = sheet->colours[0x22];
    sheet->colours[0x22] = first;
    ck_assert_str_eq(picture_save(project, SHEET, indexed(sheet)), "");

    memset(sheet->colours, 0xFF, sizeof sheet->colours);
    ck_assert_str_eq(picture_save(project, SHEET, indexed(sheet)), "");
}

TEST(of_two_equal_colours_a_pixel_keeps_its_own_and_a_new_one_is_refused)
{
    g_autoptr(cfs_project) project = open_sample();
    picture_poke(project, THEME "palette.bin", 2 * 0x23, "2200");
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    ck_assert_str_eq(picture_save(project, SHEET, in_rgba(sheet)), "");

    cfs_canvas_plot(sheet->canvas, 9, 0, 0x23);
    picture_refuse(project, SHEET, in_rgba(sheet), CFS_ERROR_INVALID,
                   "pixel 9,0, in tile 0x01: 2 of the tile's colours are #100800");
}

TEST(a_palette_cut_short_after_merging_equal_colours_changes_nothing)
{
    g_autoptr(cfs_project) project = open_sample();
    picture_poke(project, THEME "palette.bin", 2 * 0xFF, "fe00");
    picture_poke(project, TILES, 1, "f0");
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    for (size_t at = 0; at < (size_t)128 * 24; at++) {
        sheet->canvas.pixels[at] = MIN(sheet->canvas.pixels[at], 0xFE);
    }
    ck_assert_str_eq(
        picture_save(project, SHEET, test_keep(cfs_png_encode_with(sheet, 0xFF, NULL, NULL))), "");
}

TEST(an_erased_pixel_is_value_0_and_a_half_erased_one_is_refused)
{
    g_autoptr(cfs_project) project = open_sample();
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    cfs_canvas_plot(sheet->canvas, 9, 0, 0xEE);
    sheet->colours[0xEE].alpha = 128;
    picture_refuse(project, SHEET, in_rgba(sheet), CFS_ERROR_INVALID,
                   "pixel 9,0, in tile 0x01: it is partly transparent");

    sheet->colours[0xEE].alpha = 0;
    picture_save(project, SHEET, in_rgba(sheet));
    ck_assert_uint_eq(fixture_content(project, TILES).data[TABLE + TILE], 0x00);
}

TEST(painting_past_the_last_tile_adds_tiles_and_cropping_removes_them)
{
    g_autoptr(cfs_project) project = open_sample();
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    cfs_canvas_plot(sheet->canvas, 8 * 10, 16, 0x21);
    picture_save(project, SHEET, indexed(sheet));
    ck_assert_uint_eq(fixture_content(project, TILES).size, TABLE + (STOCK_COUNT + 2) * TILE);

    g_autoptr(cfs_picture) cropped = load(project, SHEET, 16);
    picture_save(project, SHEET, indexed(cropped));
    ck_assert_uint_eq(fixture_content(project, TILES).size, TABLE + 32 * TILE);
}

TEST(an_old_sheet_restores_its_asset_whatever_has_changed_since)
{
    g_autoptr(cfs_project) project = open_sample();
    struct cfs_span before = tiles_now(project, TILES);
    struct cfs_span backup = picture_read(project, SHEET);
    struct cfs_span shorter = cfs_span_slice(before, 0, before.size - TILE);
    fixture_save(project, TILES, fixture_patched(shorter, TABLE - 1, BYTES(0x77)));
    picture_poke(project, THEME "palette.bin", 2 * 0x21, "2200 2100");
    picture_poke(project, TILES, TABLE + TILE, "2031");

    picture_save(project, SHEET, backup);
    assert_same_bytes(fixture_content(project, TILES), before);
}

TEST(planar_tiles_are_grey_and_take_a_longer_palette)
{
    const char *path = ART_VIEW THEME "background-tiles.tiles.png";
    g_autoptr(cfs_project) project = open_sample();
    fixture_save(project, THEME "background-tiles.bin",
                 test_hex("50300000000000000000000000000000"));
    struct bitmap bitmap = bitmap_of(project, path);
    for (uint32_t x = 0; x < 4; x++) {
        ck_assert_uint_eq(bitmap_at(bitmap, x, 0), x * 0x55555500 + 0xFF);
    }

    g_autoptr(cfs_picture) sheet = load(project, path, 8);
    cfs_canvas_plot(sheet->canvas, 7, 1, 2);
    picture_save(project, path, indexed(sheet));
    assert_same_bytes(fixture_content(project, THEME "background-tiles.bin"),
                      test_hex("50300001000000000000000000000000"));

    cfs_canvas_plot(sheet->canvas, 7, 1, 4);
    sheet->colours[4] = (struct cfs_colour){1, 2, 3, 0xFF};
    picture_refuse(project, path, indexed(sheet), CFS_ERROR_INVALID,
                   "pixel 7,1, in tile 0x00: a tile cannot have index 4; use 0 to 3");
}

TEST(a_file_of_the_wrong_size_or_type_is_refused)
{
    const char *shared = ART_VIEW "common/tileset.tiles.png";
    g_autoptr(cfs_project) project = open_sample();
    g_autoptr(cfs_picture) ragged = load(project, SHEET, 25);
    picture_refuse(project, SHEET, indexed(ragged), CFS_ERROR_INVALID,
                   "the picture is 128x25; make it 128 wide, and a multiple of 8 high");
    picture_refuse(project, shared, picture_read(project, SHEET), CFS_ERROR_INVALID,
                   "the picture is 128x24, but this tileset is always 128x32");
    picture_refuse(project, SHEET, CFS_SPAN_TEXT("GIF89a is no PNG"), CFS_ERROR_INVALID,
                   "it does not read as a PNG");
    struct cfs_span whole = picture_read(project, SHEET);
    picture_refuse(project, SHEET, cfs_span_slice(whole, 0, whole.size - 1), CFS_ERROR_INVALID,
                   "the file ends too soon");
}

TEST(only_a_recoloured_sheet_is_saved_with_a_warning_about_its_colours)
{
    g_autoptr(cfs_project) project = open_sample();
    g_autoptr(cfs_picture) sheet = load(project, SHEET, 24);
    g_autoptr(cfs_changes) same = picture_parse(project, SHEET, renumbered(sheet), NULL);
    const GPtrArray *none = cfs_changes_at(same, 0)->warnings;
    ck_assert(!none || none->len == 0);

    sheet->colours[0x21] = (struct cfs_colour){1, 2, 3, UINT8_MAX};
    g_autoptr(cfs_changes) recoloured = picture_parse(project, SHEET, indexed(sheet), NULL);

    const GPtrArray *warnings = cfs_changes_at(recoloured, 0)->warnings;
    ck_assert(warnings && warnings->len == 1);
    assert_contains(warnings->pdata[0],
                    "pixel 9,0 is #010203 in the picture, but #080800 in the game");
}
