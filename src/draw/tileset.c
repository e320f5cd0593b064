#include "cartfs/draw/tileset.h"

enum {
    SWATCH_SIDE = 16,
    METATILE_ENTRIES = 4,
};

/* An 8x8 tile as it is stored. */
struct stored_tile {
    const struct cfs_pixel_format *format; /* NULL if there is no such tile */
    struct cfs_span bytes;
    uint8_t first_colour; /* of its palette row, if the tile itself has one */
};

static struct stored_tile find_tile(const struct cfs_tileset *tileset, uint32_t number)
{
    for (size_t i = G_N_ELEMENTS(tileset->sources); i-- > 0;) {
        const struct cfs_tile_source *source = &tileset->sources[i];
        if (number >= source->first && number - source->first < source->count) {
            size_t index = number - source->first;
            struct cfs_span content = cfs_asset_content(source->asset);
            size_t at = tileset->row_table_size + index * cfs_tile_size(&tileset->pixels);
            return (struct stored_tile){&tileset->pixels, cfs_span_from(content, at),
                                        tileset->row_table_size ? cfs_span_u8(content, index) : 0};
        }
    }
    return (struct stored_tile){0};
}

/* Draws the 8x8 tile that a tilemap entry selects. Pixels of value 0 leave the canvas as it is. */
static void paint_entry(const struct cfs_tileset *tileset, const struct cfs_entry_format *fields,
                        uint32_t entry, struct cfs_canvas canvas)
{
    uint8_t buffer[CFS_LARGEST_TILE] = {0};
    uint32_t number = entry & fields->tile;
    struct stored_tile tile =
        tileset->read_tile
            ? (struct stored_tile){tileset->read_tile(tileset, number, buffer), CFS_SPAN(buffer), 0}
            : find_tile(tileset, number);
    if (!tile.format) {
        return;
    }
    if (fields->palette_row) {
        uint32_t row = (entry & fields->palette_row) >> g_bit_nth_lsf(fields->palette_row, -1);
        tile.first_colour = (uint8_t)(row * CFS_PALETTE_ROW);
    }
    struct cfs_tile decoded = cfs_tile_decode(tile.format, tile.bytes);
    uint32_t mirror_x = entry & fields->flip_x ? CFS_TILE_SIDE - 1 : 0;
    uint32_t mirror_y = entry & fields->flip_y ? CFS_TILE_SIDE - 1 : 0;
    for (uint32_t y = 0; y < CFS_TILE_SIDE; y++) {
        for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
            uint8_t pixel = decoded.pixels[y ^ mirror_y][x ^ mirror_x];
            if (pixel) {
                cfs_canvas_plot(canvas, x, y, pixel | tile.first_colour);
            }
        }
    }
}

static void paint_metatile(const struct cfs_tileset *tileset, uint32_t tile,
                           struct cfs_canvas canvas)
{
    const struct cfs_metatiles *metatiles = &tileset->metatiles;
    struct cfs_span entries =
        cfs_span_from(cfs_asset_content(metatiles->asset),
                      ((size_t)metatiles->first + tile) * METATILE_ENTRIES * 2);
    for (uint32_t i = 0; i < METATILE_ENTRIES && entries.size > 0; i++) {
        uint32_t entry = cfs_span_le16(entries, 2 * i);
        bool is_hidden = entry & metatiles->format->priority ? metatiles->hides_high_priority
                                                             : metatiles->hides_low_priority;
        if (!is_hidden) {
            paint_entry(tileset, metatiles->format, entry,
                        cfs_canvas_cell(canvas, i, 2, CFS_TILE_SIDE, CFS_TILE_SIDE));
        }
    }
}

static void paint_tile(const struct cfs_tileset *tileset, uint32_t tile, struct cfs_canvas canvas)
{
    static const struct cfs_entry_format number_only = {.tile = UINT16_MAX};
    if (tileset->paint) {
        tileset->paint(tileset, tile, canvas);
    } else if (tile < tileset->count && tileset->metatiles.format) {
        paint_metatile(tileset, tile, canvas);
    } else if (tile < tileset->count) {
        paint_entry(tileset, &number_only, tile, canvas);
    }
}

void cfs_tileset_colours(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    struct cfs_span palette = cfs_asset_content(tileset->palette.asset);
    for (size_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        colours[i] = cfs_palette_colour(tileset->palette.format, palette, i);
    }
    if (tileset->set_colours) {
        tileset->set_colours(tileset, colours);
    } else if (!tileset->palette.asset && tileset->pixels.depth > 0) {
        uint32_t last = (1U << tileset->pixels.depth) - 1;
        for (uint32_t i = 0; i < CFS_COLOUR_COUNT; i++) {
            uint8_t level = (uint8_t)((i & last) * UINT8_MAX / last);
            colours[i] = (struct cfs_colour){level, level, level, UINT8_MAX};
        }
    }
}

static cfs_picture *new_coloured(const struct cfs_tileset *tileset, uint64_t columns, uint64_t rows,
                                 GError **error)
{
    cfs_picture *picture =
        cfs_picture_new(columns * tileset->tile_width, rows * tileset->tile_height, error);
    if (picture) {
        cfs_tileset_colours(tileset, picture->colours);
    }
    return picture;
}

cfs_picture *cfs_tileset_draw_sheet(const struct cfs_tileset *tileset, GError **error)
{
    uint32_t columns = tileset->columns;
    cfs_picture *sheet =
        new_coloured(tileset, columns, (tileset->count + columns - 1) / columns, error);
    for (uint32_t tile = 0; sheet && tile < tileset->count; tile++) {
        paint_tile(tileset, tile,
                   cfs_canvas_cell(sheet->canvas, tile, columns, tileset->tile_width,
                                   tileset->tile_height));
    }
    return sheet;
}

cfs_picture *cfs_tileset_new_picture(const struct cfs_tileset *tileset, uint32_t columns,
                                     uint32_t rows, GError **error)
{
    cfs_picture *picture = new_coloured(tileset, columns, rows, error);
    if (picture) {
        picture->colours[CFS_BACKDROP].alpha = UINT8_MAX;
    }
    return picture;
}

void cfs_tileset_draw(const struct cfs_tileset *tileset, const uint32_t *tiles, uint32_t columns,
                      uint32_t rows, struct cfs_canvas canvas)
{
    g_autoptr(GHashTable) painted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct cfs_canvas tile = {NULL, tileset->tile_width, tileset->tile_height, tileset->tile_width};
    for (uint32_t i = 0; i < columns * rows; i++) {
        if (tiles[i] == CFS_NO_TILE) {
            continue;
        }
        tile.pixels = g_hash_table_lookup(painted, GUINT_TO_POINTER(tiles[i]));
        if (!tile.pixels) {
            tile.pixels = g_malloc0_n(tile.height, tile.stride);
            paint_tile(tileset, tiles[i], tile);
            g_hash_table_insert(painted, GUINT_TO_POINTER(tiles[i]), tile.pixels);
        }
        cfs_canvas_overlay(cfs_canvas_cell(canvas, i, columns, tile.width, tile.height), tile);
    }
}

static void paint_swatch(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t tile,
                         struct cfs_canvas canvas)
{
    cfs_canvas_fill(canvas, (uint8_t)tile);
}

struct cfs_tileset cfs_tileset_of_swatches(struct cfs_palette palette, uint32_t columns)
{
    return (struct cfs_tileset){
        .tile_width = SWATCH_SIDE,
        .tile_height = SWATCH_SIDE,
        .count = (uint32_t)MIN(cfs_asset_content(palette.asset).size / 2, CFS_COLOUR_COUNT),
        .columns = columns,
        .palette = palette,
        .paint = paint_swatch,
    };
}
