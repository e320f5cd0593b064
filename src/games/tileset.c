#include "cartfs/games/tileset.h"

enum {
    SWATCH_SIDE = 16
};

static cfs_picture *new_coloured(const struct cfs_tileset *tileset, uint64_t columns, uint64_t rows,
                                 GError **error)
{
    cfs_picture *picture =
        cfs_picture_new(columns * tileset->tile_width, rows * tileset->tile_height, error);
    if (picture) {
        tileset->colour(tileset, picture->colours);
    }
    return picture;
}

static struct cfs_canvas place_of(const struct cfs_tileset *tileset, struct cfs_canvas canvas,
                                  uint32_t index, uint32_t columns)
{
    return cfs_canvas_part(canvas, index % columns * tileset->tile_width,
                           index / columns * tileset->tile_height, tileset->tile_width,
                           tileset->tile_height);
}

cfs_picture *cfs_tileset_draw_sheet(const struct cfs_tileset *tileset, GError **error)
{
    uint32_t columns = tileset->columns;
    cfs_picture *sheet =
        new_coloured(tileset, columns, (tileset->count + columns - 1) / columns, error);
    for (uint32_t tile = 0; sheet && tile < tileset->count; tile++) {
        tileset->paint(tileset, tile, place_of(tileset, sheet->canvas, tile, columns));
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
            tileset->paint(tileset, tiles[i], tile);
            g_hash_table_insert(painted, GUINT_TO_POINTER(tiles[i]), tile.pixels);
        }
        cfs_canvas_overlay(place_of(tileset, canvas, i, columns), tile);
    }
}

static void paint_swatch(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t tile,
                         struct cfs_canvas canvas)
{
    cfs_canvas_fill(canvas, (uint8_t)tile);
}

static uint32_t colour_count(struct cfs_span palette)
{
    return (uint32_t)MIN(palette.size / 2, CFS_COLOUR_COUNT);
}

struct cfs_tileset cfs_tileset_of_swatches(struct cfs_span palette, uint32_t columns,
                                           void (*colour)(const struct cfs_tileset *tileset,
                                                          struct cfs_colour *colours))
{
    return (struct cfs_tileset){
        .tile_width = SWATCH_SIDE,
        .tile_height = SWATCH_SIDE,
        .count = colour_count(palette),
        .columns = columns,
        .paint = paint_swatch,
        .colour = colour,
        .palette = palette,
    };
}

void cfs_tileset_colour_15_bits(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    for (size_t i = 0; i < colour_count(tileset->palette); i++) {
        colours[i] = cfs_colour_from_15_bits(cfs_span_le16(tileset->palette, 2 * i));
    }
}
