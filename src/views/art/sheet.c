/* The content is an optional table of palette rows, the tiles, and then a tail of fewer bytes than
 * a tile. A picture cannot say how many tiles its last row has, and shows neither the tail nor all
 * of the table. So a note in the PNG gives three words: the CRC of the palette that the sheet was
 * written with, the number of tiles, and the table and tail in base64. That makes a sheet mean the
 * same to any version of its asset. If an editor drops the note, the asset supplies those parts. */
#include "cartfs/views/art/sheet.h"

#include "cartfs/views/art/pixels.h"

enum {
    PIXEL_LIMIT = 2048 * 2048 /* of a PNG that is read, unless its asset could be larger */
};

static bool is_resizable(const struct cfs_paintable *tiles)
{
    return tiles->asset->kind->length == CFS_LENGTH_FREE;
}

static uint32_t tile_offset(const struct cfs_tileset *tileset, uint32_t tile)
{
    return tileset->row_table_size + tile * cfs_tile_size(&tileset->pixels);
}

/* The number of whole tiles in `size` bytes. */
static uint32_t count_tiles(const struct cfs_tileset *tileset, size_t size)
{
    uint32_t table = tileset->row_table_size;
    uint32_t count = (uint32_t)(size - MIN(size, table)) / cfs_tile_size(&tileset->pixels);
    return table ? MIN(count, table) : count;
}

static uint32_t height_for(const struct cfs_tileset *tileset, uint32_t count)
{
    return MAX((count + tileset->columns - 1) / tileset->columns, 1) * CFS_TILE_SIDE;
}

static struct cfs_sheet_colours colours_of(const struct cfs_tileset *tileset)
{
    uint32_t row_size = 1U << tileset->pixels.depth;
    return (struct cfs_sheet_colours){row_size,
                                      tileset->row_table_size ? CFS_COLOUR_COUNT / row_size : 1};
}

static struct cfs_canvas canvas_of(const cfs_picture *sheet, const struct cfs_tileset *tileset,
                                   uint32_t tile)
{
    return cfs_canvas_cell(sheet->canvas, tile, tileset->columns, CFS_TILE_SIDE, CFS_TILE_SIDE);
}

/* The stored tiles, as far as they fit in a sheet of that height. */
static cfs_picture *draw(const struct cfs_paintable *tiles, uint32_t height, GError **error)
{
    const struct cfs_tileset *tileset = &tiles->tileset;
    cfs_picture *sheet = cfs_picture_new((uint64_t)tileset->columns * CFS_TILE_SIDE, height, error);
    if (!sheet) {
        return NULL;
    }
    cfs_tileset_colours(tileset, sheet->colours);
    sheet->colours[CFS_BACKDROP].alpha = UINT8_MAX;
    struct cfs_span content = cfs_asset_content(tiles->asset);
    uint32_t value_mask = colours_of(tileset).row_size - 1;
    for (uint32_t tile = 0; tile < count_tiles(tileset, content.size); tile++) {
        struct cfs_tile decoded =
            cfs_tile_decode(&tileset->pixels, cfs_span_from(content, tile_offset(tileset, tile)));
        uint32_t row_start = tileset->row_table_size ? content.data[tile] & ~value_mask : 0;
        struct cfs_canvas canvas = canvas_of(sheet, tileset, tile);
        for (uint32_t y = 0; y < CFS_TILE_SIDE; y++) {
            for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
                uint32_t value = decoded.pixels[y][x] & value_mask;
                cfs_canvas_plot(canvas, x, y, (uint8_t)(row_start | value));
            }
        }
    }
    return sheet;
}

/* What a sheet's pixels do not say. */
struct frame {
    uint32_t count; /* of tiles */
    GBytes *rest;   /* the table, then the tail */
};

static struct frame frame_of_asset(const struct cfs_paintable *tiles)
{
    const struct cfs_tileset *tileset = &tiles->tileset;
    struct cfs_span content = cfs_asset_content(tiles->asset);
    uint32_t count = count_tiles(tileset, content.size);
    GByteArray *rest = g_byte_array_new();
    cfs_append(rest, cfs_span_slice(content, 0, tileset->row_table_size));
    cfs_append(rest, cfs_span_from(content, tile_offset(tileset, count)));
    return (struct frame){count, g_byte_array_free_to_bytes(rest)};
}

/* The first word of a note, with the space after it. */
static char *palette_mark(const struct cfs_colour *colours, uint32_t count)
{
    struct cfs_span bytes = {(const uint8_t *)colours, count * sizeof *colours};
    return g_strdup_printf("%08x ", cfs_span_crc32(bytes));
}

GBytes *cfs_sheet_write(const struct cfs_paintable *tiles, GError **error)
{
    struct frame frame = frame_of_asset(tiles);
    g_autoptr(GBytes) rest = frame.rest;
    g_autoptr(cfs_picture) sheet = draw(tiles, height_for(&tiles->tileset, frame.count), error);
    if (!sheet) {
        return NULL;
    }
    struct cfs_sheet_colours colours = colours_of(&tiles->tileset);
    uint32_t colour_count = colours.row_size * colours.row_count;
    g_autofree char *mark = palette_mark(sheet->colours, colour_count);
    g_autofree char *encoded = g_base64_encode(cfs_span_of(rest).data, cfs_span_of(rest).size);
    g_autofree char *note = g_strdup_printf("%s%u %s", mark, frame.count, encoded);
    return cfs_png_encode_with(sheet, colour_count, note, error);
}

static bool check_size(const struct cfs_paintable *tiles, const cfs_png *png, uint32_t most,
                       GError **error)
{
    uint32_t width = tiles->tileset.columns * CFS_TILE_SIDE;
    uint32_t height = height_for(&tiles->tileset, most);
    if (!is_resizable(tiles)) {
        return (png->width == width && png->height == height) ||
               cfs_fail(error, CFS_ERROR_INVALID,
                        "the picture is %ux%u, but this %s is always %ux%u; undo the resize",
                        png->width, png->height, tiles->asset->kind->noun, width, height);
    }
    return (png->width == width && png->height <= height && png->height % CFS_TILE_SIDE == 0) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "the picture is %ux%u; make it %u wide, and a multiple of %d high up to %u",
                    png->width, png->height, width, CFS_TILE_SIDE, height);
}

/* False if the PNG has no note, or one that does not fit its height or the asset. */
static bool frame_of_note(const struct cfs_paintable *tiles, const cfs_png *png, uint32_t most,
                          struct frame *frame)
{
    const struct cfs_tileset *tileset = &tiles->tileset;
    g_auto(GStrv) words = g_strsplit(png->note ? png->note : "", " ", 3);
    guint64 count = 0;
    if (g_strv_length(words) < 2 ||
        !g_ascii_string_to_unsigned(words[1], 10, 0, most, &count, NULL) ||
        height_for(tileset, (uint32_t)count) != png->height) {
        return false;
    }
    gsize size = 0;
    g_autofree guchar *rest = g_base64_decode(words[2] ? words[2] : "", &size);
    if (!is_resizable(tiles) &&
        count * cfs_tile_size(&tileset->pixels) + size != cfs_asset_max_size(tiles->asset)) {
        return false;
    }
    *frame = (struct frame){(uint32_t)count, g_bytes_new(rest, size)};
    return true;
}

/* A picture with another height than before is all tiles, and has no tail. */
static struct frame find_frame(const struct cfs_paintable *tiles, const cfs_png *png, uint32_t most)
{
    const struct cfs_tileset *tileset = &tiles->tileset;
    struct frame frame;
    if (frame_of_note(tiles, png, most, &frame)) {
        return frame;
    }
    if (tiles->asset->content &&
        height_for(tileset, count_tiles(tileset, cfs_asset_content(tiles->asset).size)) ==
            png->height) {
        return frame_of_asset(tiles);
    }
    return (struct frame){
        MIN(png->height / CFS_TILE_SIDE * tileset->columns, most),
        cfs_span_copy(cfs_span_slice(cfs_asset_content(tiles->asset), 0, tileset->row_table_size)),
    };
}

/* The number of tiles up to the last one that has a pixel other than value 0. */
static uint32_t count_painted(const cfs_picture *sheet, const struct cfs_tileset *tileset)
{
    uint32_t row_size = colours_of(tileset).row_size;
    uint32_t count = 0;
    for (uint32_t y = 0; y < sheet->canvas.height; y++) {
        for (uint32_t x = 0; x < sheet->canvas.width; x++) {
            if (sheet->canvas.pixels[y * sheet->canvas.stride + x] % row_size != 0) {
                count = MAX(count, y / CFS_TILE_SIDE * tileset->columns + x / CFS_TILE_SIDE + 1);
            }
        }
    }
    return count;
}

static GByteArray *store_tiles(const struct cfs_tileset *tileset, const cfs_picture *sheet,
                               struct cfs_span table, uint32_t count)
{
    uint32_t value_mask = colours_of(tileset).row_size - 1;
    GByteArray *content = g_byte_array_new();
    cfs_append(content, cfs_span_slice(table, 0, tileset->row_table_size));
    cfs_append_fill(content, 0, tile_offset(tileset, count) - content->len);
    for (uint32_t tile = 0; tile < count; tile++) {
        struct cfs_canvas canvas = canvas_of(sheet, tileset, tile);
        if (tileset->row_table_size) {
            content->data[tile] =
                (uint8_t)((content->data[tile] & value_mask) | (canvas.pixels[0] & ~value_mask));
        }
        cfs_tile_encode(&tileset->pixels, canvas, content->data + tile_offset(tileset, tile));
    }
    return content;
}

/* Someone who recolours a sheet expects to see that in the game. And if the editor renumbered the
 * pixels as well, the indexes that were saved are not the ones that were meant. */
static void warn_of_other_colours(const cfs_picture *sheet, struct cfs_sheet_colours colours,
                                  const cfs_png *png, cfs_changes *changes)
{
    for (uint32_t y = 0; y < png->height; y++) {
        for (uint32_t x = 0; x < png->width; x++) {
            uint8_t index = sheet->canvas.pixels[y * sheet->canvas.stride + x];
            struct cfs_colour ours = sheet->colours[index];
            struct cfs_colour theirs = cfs_png_colour(png, x, y);
            if (index % colours.row_size != 0 && memcmp(&ours, &theirs, sizeof ours) != 0) {
                cfs_changes_warn(
                    changes,
                    "pixel %u,%u is #%02x%02x%02x in the picture, but #%02x%02x%02x in "
                    "the game; only indexes are saved, so change colours in the .gpl",
                    x, y, theirs.red, theirs.green, theirs.blue, ours.red, ours.green, ours.blue);
                return;
            }
        }
    }
}

bool cfs_sheet_read(const struct cfs_paintable *tiles, struct cfs_span file, cfs_changes *changes,
                    GError **error)
{
    const struct cfs_tileset *tileset = &tiles->tileset;
    uint32_t most = count_tiles(tileset, cfs_asset_max_size(tiles->asset));
    uint64_t largest = (uint64_t)height_for(tileset, most) * tileset->columns * CFS_TILE_SIDE;
    g_autoptr(cfs_png) png =
        cfs_png_decode(file, (uint32_t)CLAMP(largest, PIXEL_LIMIT, CFS_PICTURE_LIMIT), error);
    if (!png || !check_size(tiles, png, most, error)) {
        return false;
    }
    g_autoptr(cfs_picture) sheet = draw(tiles, png->height, error);
    g_autofree char *mark = palette_mark(png->colours, png->colour_count);
    bool has_own_palette = png->colour_count > 0 && png->note && g_str_has_prefix(png->note, mark);
    if (!sheet || !cfs_sheet_take_pixels(sheet, colours_of(tileset), png, has_own_palette, error)) {
        return false;
    }
    uint32_t painted = count_painted(sheet, tileset);
    if (painted > most) {
        cfs_error_set(
            error, CFS_ERROR_TOO_BIG,
            "the tile at %u,%u is past the %u that this %s can hold; fill it with colour 0",
            (painted - 1) % tileset->columns * CFS_TILE_SIDE,
            (painted - 1) / tileset->columns * CFS_TILE_SIDE, most, tiles->asset->kind->noun);
        return false;
    }
    struct frame frame = find_frame(tiles, png, most);
    g_autoptr(GBytes) rest = frame.rest;
    g_autoptr(GByteArray) content =
        store_tiles(tileset, sheet, cfs_span_of(rest), MAX(frame.count, painted));
    if (painted <= frame.count) {
        cfs_append(content, cfs_span_from(cfs_span_of(rest), tileset->row_table_size));
    }
    g_autoptr(GBytes) stored = g_byte_array_free_to_bytes(g_steal_pointer(&content));
    cfs_changes_set(changes, tiles->asset->path, stored);
    bool is_grey = !tileset->palette.asset && !tileset->set_colours;
    if (!is_grey && !has_own_palette) {
        warn_of_other_colours(sheet, colours_of(tileset), png, changes);
    }
    return true;
}
