#include "cartfs/views/art/pixels.h"

#include "cartfs/draw/graphics.h"

enum {
    TILE_PIXELS = CFS_TILE_SIDE * CFS_TILE_SIDE
};

/* One tile of the sheet. Its pixels are numbered in reading order. */
struct tile {
    cfs_picture *sheet;
    struct cfs_sheet_colours colours;
    const cfs_png *png;
    uint32_t number, left, top;
};

static uint32_t x_of(const struct tile *tile, uint32_t pixel)
{
    return tile->left + pixel % CFS_TILE_SIDE;
}

static uint32_t y_of(const struct tile *tile, uint32_t pixel)
{
    return tile->top + pixel / CFS_TILE_SIDE;
}

static uint8_t *index_of(const struct tile *tile, uint32_t pixel)
{
    const struct cfs_canvas *canvas = &tile->sheet->canvas;
    return &canvas->pixels[y_of(tile, pixel) * canvas->stride + x_of(tile, pixel)];
}

/* Prefixes an error that is already set with the pixel's place, and returns false. */
static bool locate(const struct tile *tile, uint32_t pixel, GError **error)
{
    g_prefix_error(error, "pixel %u,%u, in tile 0x%02x: ", x_of(tile, pixel), y_of(tile, pixel),
                   tile->number);
    return false;
}

/* Whether the sheet's entry `index` has that colour. A transparent pixel is value 0 of any row. */
static bool shows(const cfs_picture *sheet, struct cfs_sheet_colours colours, uint32_t index,
                  struct cfs_colour colour)
{
    struct cfs_colour ours = sheet->colours[index];
    if (index >= colours.row_size * colours.row_count) {
        return false;
    }
    return colour.alpha == 0
               ? index % colours.row_size == 0
               : ours.red == colour.red && ours.green == colour.green && ours.blue == colour.blue;
}

/* Where the colour of an entry in the PNG's palette is in ours. */
enum origin {
    IN_PLACE,
    MOVED,
    FOREIGN,
};

static enum origin origin_of(const cfs_picture *sheet, struct cfs_sheet_colours colours,
                             const cfs_png *png, uint32_t entry)
{
    if (shows(sheet, colours, entry, png->colours[entry])) {
        return IN_PLACE;
    }
    for (uint32_t index = 0; index < CFS_COLOUR_COUNT; index++) {
        if (shows(sheet, colours, index, png->colours[entry])) {
            return MOVED;
        }
    }
    return FOREIGN;
}

/* An indexed PNG's indexes count, unless its editor has renumbered our colours. A palette whose
 * colours were exchanged, with the pixels left alone, looks the same as a renumbered one. So the
 * pixels of the moved colours decide: they have kept either their stored index or their colour. If
 * they have kept neither, the art is new, and is renumbered if all of its colours are ours. */
static bool is_renumbered(const cfs_picture *sheet, struct cfs_sheet_colours colours,
                          const cfs_png *png)
{
    enum origin origins[CFS_COLOUR_COUNT];
    for (uint32_t entry = 0; entry < CFS_COLOUR_COUNT; entry++) {
        origins[entry] = origin_of(sheet, colours, png, entry);
    }
    size_t moved = 0, kept_index = 0, kept_colour = 0;
    bool has_foreign = false;
    for (size_t at = 0; at < (size_t)png->width * png->height; at++) {
        uint8_t entry = png->pixels[at];
        uint8_t stored = sheet->canvas.pixels[at];
        has_foreign |= origins[entry] == FOREIGN;
        /* An editor that merges equal colours leaves the first in place and drops the others. */
        bool is_merged =
            stored >= png->colour_count && shows(sheet, colours, stored, png->colours[entry]);
        if (origins[entry] == MOVED || is_merged) {
            moved++;
            kept_index += entry == stored;
            kept_colour += shows(sheet, colours, stored, png->colours[entry]);
        }
    }
    return moved > 0 && kept_index <= moved / 2 && (kept_colour > moved / 2 || !has_foreign);
}

/* Value 0 is the same in every row, so an eraser that paints index 0 does not mix rows. */
static bool take_indexes(const struct tile *tile, GError **error)
{
    uint32_t size = tile->colours.row_size;
    uint32_t row = cfs_png_index(tile->png, tile->left, tile->top) / size;
    bool is_blank = true;
    for (uint32_t pixel = 0; pixel < TILE_PIXELS; pixel++) {
        uint32_t index = cfs_png_index(tile->png, x_of(tile, pixel), y_of(tile, pixel));
        if (index >= size * tile->colours.row_count) {
            cfs_error_set(error, CFS_ERROR_INVALID, "a tile cannot have index %u; use 0 to %u",
                          index, size * tile->colours.row_count - 1);
            return locate(tile, pixel, error);
        }
        if (index % size != 0 && !is_blank && index / size != row) {
            cfs_error_set(error, CFS_ERROR_INVALID,
                          "index %u is in palette row %u, but the pixels before it are in row %u; "
                          "paint a tile from one row",
                          index, index / size, row);
            return locate(tile, pixel, error);
        }
        if (index % size != 0) {
            row = index / size;
            is_blank = false;
        }
        *index_of(tile, pixel) = (uint8_t)(index % size);
    }
    for (uint32_t pixel = 0; pixel < TILE_PIXELS; pixel++) {
        *index_of(tile, pixel) |= (uint8_t)(row * size);
    }
    return true;
}

/* Counts the indexes in a palette row that a pixel's colour could mean, and gives the last. Where
 * several have the colour, a pixel that already has one of them, in the image or in the PNG, means
 * that one. */
static uint32_t match_colour(const struct tile *tile, uint32_t pixel, uint32_t row, uint8_t *found)
{
    uint32_t x = x_of(tile, pixel), y = y_of(tile, pixel);
    struct cfs_colour colour = cfs_png_colour(tile->png, x, y);
    if (colour.alpha != 0 && colour.alpha != UINT8_MAX) {
        return 0;
    }
    uint32_t size = tile->colours.row_size;
    const uint8_t known[] = {*index_of(tile, pixel), tile->png->colour_count
                                                         ? cfs_png_index(tile->png, x, y)
                                                         : *index_of(tile, pixel)};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i] / size == row && shows(tile->sheet, tile->colours, known[i], colour)) {
            *found = known[i];
            return 1;
        }
    }
    uint32_t count = 0;
    for (uint32_t index = row * size; index < (row + 1) * size; index++) {
        if (shows(tile->sheet, tile->colours, index, colour)) {
            *found = (uint8_t)index;
            count++;
        }
    }
    return count;
}

static bool has_all_colours(const struct tile *tile, uint32_t row)
{
    uint8_t index = 0;
    for (uint32_t pixel = 0; pixel < TILE_PIXELS; pixel++) {
        if (match_colour(tile, pixel, row, &index) == 0) {
            return false;
        }
    }
    return true;
}

/* A tile keeps its palette row, unless that lacks one of its colours and another has them all. */
static bool choose_row(const struct tile *tile, uint32_t *row, GError **error)
{
    uint32_t stored = *index_of(tile, 0) / tile->colours.row_size;
    *row = stored;
    if (tile->colours.row_count == 1 || has_all_colours(tile, stored)) {
        return true;
    }
    for (uint32_t other = 0; other < tile->colours.row_count; other++) {
        if (!has_all_colours(tile, other)) {
            continue;
        }
        if (*row != stored) {
            cfs_error_set(error, CFS_ERROR_INVALID,
                          "the tile's colours are in palette rows %u and %u alike; paint it in "
                          "indexed mode, with the sheet's own palette",
                          *row, other);
            return locate(tile, 0, error);
        }
        *row = other;
    }
    return true;
}

static bool refuse_colour(const struct tile *tile, uint32_t pixel, uint32_t matches, GError **error)
{
    struct cfs_colour colour = cfs_png_colour(tile->png, x_of(tile, pixel), y_of(tile, pixel));
    if (matches > 0) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "%u of the tile's colours are #%02x%02x%02x; paint it in indexed mode, with "
                      "the sheet's own palette",
                      matches, colour.red, colour.green, colour.blue);
    } else if (colour.alpha != UINT8_MAX) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "it is partly transparent; paint with a hard pencil");
    } else {
        cfs_error_set(
            error, CFS_ERROR_INVALID,
            "#%02x%02x%02x is not one of the tile's %u colours; pick one from the sheet's palette",
            colour.red, colour.green, colour.blue, tile->colours.row_size);
    }
    return locate(tile, pixel, error);
}

static bool take_colours(const struct tile *tile, GError **error)
{
    uint32_t row = 0;
    if (!choose_row(tile, &row, error)) {
        return false;
    }
    for (uint32_t pixel = 0; pixel < TILE_PIXELS; pixel++) {
        uint8_t index = 0;
        uint32_t matches = match_colour(tile, pixel, row, &index);
        if (matches != 1) {
            return refuse_colour(tile, pixel, matches, error);
        }
        *index_of(tile, pixel) = index;
    }
    return true;
}

bool cfs_sheet_take_pixels(cfs_picture *sheet, struct cfs_sheet_colours colours, const cfs_png *png,
                           bool has_own_palette, GError **error)
{
    bool goes_by_colour =
        png->colour_count == 0 || (!has_own_palette && is_renumbered(sheet, colours, png));
    struct tile tile = {.sheet = sheet, .colours = colours, .png = png};
    for (tile.top = 0; tile.top < png->height; tile.top += CFS_TILE_SIDE) {
        for (tile.left = 0; tile.left < png->width; tile.left += CFS_TILE_SIDE, tile.number++) {
            if (!(goes_by_colour ? take_colours : take_indexes)(&tile, error)) {
                return false;
            }
        }
    }
    return true;
}
