/* Draws tiles, the blocks that are made of them, and the chunks that are made of blocks. */
#include "cartfs/games/profile/drawing.h"

enum {
    SHEET_COLUMNS = 16,
    SHEET_LIMIT = 4096, /* items */
};

/* How an entry shows what it selects. An entry's flips add to those of the entry above it. */
struct style {
    bool flips_x, flips_y;
    uint32_t palette_row;
};

/* One tile, block or chunk. */
struct item {
    const struct cfs_profile_table *table; /* NULL if there is no such item */
    struct cfs_span bytes;
};

static const struct cfs_profile_entry *entry_of(const struct cfs_asset *asset)
{
    return asset->detail;
}

static struct item item_of(const struct cfs_asset *asset, uint32_t index)
{
    const struct cfs_profile_table *table = entry_of(asset)->table;
    struct cfs_span bytes = cfs_span_slice(cfs_asset_content(asset),
                                           (size_t)index * table->item_size, table->item_size);
    return (struct item){bytes.size == table->item_size ? table : NULL, bytes};
}

static const struct cfs_profile_piece *find_piece(const struct cfs_profile_drawing *drawing,
                                                  enum cfs_art_list list, uint32_t number)
{
    for (size_t i = drawing->counts[list]; i-- > 0;) {
        const struct cfs_profile_piece *piece = &drawing->pieces[list][i];
        if (number - piece->at < piece->count) {
            return piece;
        }
    }
    return NULL;
}

static struct item find_item(const struct cfs_profile_drawing *drawing, enum cfs_art_list list,
                             uint32_t number)
{
    const struct cfs_profile_piece *piece = find_piece(drawing, list, number);
    return piece ? item_of(piece->asset, number - piece->at + piece->from) : (struct item){0};
}

static uint32_t field_of(uint32_t entry, uint16_t mask)
{
    return mask ? (entry & mask) >> g_bit_nth_lsf(mask, -1) : 0;
}

static uint32_t entry_at(struct item block, size_t index)
{
    size_t width = block.table->block.entry_width;
    return cfs_span_int(block.bytes, index * width, width, block.table->order);
}

/* A palette row has 16 colours, or four where a pixel has no more than two bits. */
static uint32_t row_length(const struct cfs_pixel_format *pixels)
{
    return pixels->depth > 2 ? CFS_PALETTE_ROW : 4;
}

static void paint_tile(struct item tile, struct style style, struct cfs_canvas canvas)
{
    const struct cfs_pixel_format *pixels = &tile.table->pixels;
    if (cfs_span_count_leading(tile.bytes, 0) == tile.bytes.size) {
        return;
    }
    struct cfs_tile decoded = cfs_tile_decode(pixels, tile.bytes);
    for (uint32_t y = 0; y < CFS_TILE_SIDE; y++) {
        for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
            uint32_t pixel = decoded.pixels[y][x];
            if (pixel) {
                cfs_canvas_plot(canvas, style.flips_x ? CFS_TILE_SIDE - 1 - x : x,
                                style.flips_y ? CFS_TILE_SIDE - 1 - y : y,
                                (uint8_t)(style.palette_row * row_length(pixels) + pixel));
            }
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes one list down, and there are three. */
static void paint_item(const struct cfs_profile_drawing *drawing, enum cfs_art_list list,
                       struct item item, struct style style, struct cfs_canvas canvas)
{
    if (!item.table) {
        return;
    }
    if (list == CFS_ART_TILES) {
        paint_tile(item, style, canvas);
        return;
    }
    const struct cfs_profile_block *block = &item.table->block;
    uint32_t width = drawing->art->widths[list - 1];
    uint32_t height = drawing->art->heights[list - 1];
    for (uint32_t i = 0; i < block->columns * block->rows * block->layers; i++) {
        uint32_t entry = entry_at(item, i);
        uint32_t x = i % block->columns;
        uint32_t y = i / block->columns % block->rows;
        x = style.flips_x ? block->columns - 1 - x : x;
        y = style.flips_y ? block->rows - 1 - y : y;
        struct style inner = {
            style.flips_x != ((entry & block->entry.flip_x) != 0),
            style.flips_y != ((entry & block->entry.flip_y) != 0),
            style.palette_row + field_of(entry, block->entry.palette_row),
        };
        paint_item(drawing, list - 1,
                   find_item(drawing, list - 1, field_of(entry, block->entry.tile)), inner,
                   cfs_canvas_part(canvas, x * width, y * height, width, height));
    }
}

static void paint_cell(const struct cfs_tileset *tileset, uint32_t number, struct cfs_canvas canvas)
{
    const struct cfs_profile_drawing *drawing = tileset->detail;
    const struct cfs_profile_art *art = drawing->art;
    struct cfs_canvas whole = {NULL, art->widths[art->top], art->heights[art->top],
                               art->widths[art->top]};
    g_autofree uint8_t *pixels = whole.pixels = g_malloc0_n(whole.height, whole.stride);
    paint_item(drawing, art->top, find_item(drawing, art->top, number), (struct style){0}, whole);
    for (uint32_t y = 0; y < canvas.height; y++) {
        for (uint32_t x = 0; x < canvas.width; x++) {
            canvas.pixels[y * canvas.stride + x] = pixels[(y * whole.stride + x) * art->shrink];
        }
    }
}

/* Gives the colours from number `first` on. */
static void load_colours(const struct cfs_profile_drawing *drawing, uint32_t first,
                         struct cfs_colour *colours)
{
    for (uint32_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        struct item colour = find_item(drawing, CFS_ART_COLOURS, first + i);
        uint8_t alpha = colours[i].alpha;
        if (colour.table) {
            colours[i] = cfs_palette_colour(colour.table->colours, colour.bytes, 0);
            colours[i].alpha = alpha;
        }
    }
}

static void set_colours(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    load_colours(tileset->detail, 0, colours);
}

/* A tileset that is grey unless the drawing has colours. */
static struct cfs_tileset begin_tileset(const struct cfs_profile_drawing *drawing)
{
    const struct cfs_profile_art *art = drawing->art;
    return (struct cfs_tileset){
        .columns = SHEET_COLUMNS,
        .pixels = art->sources[CFS_ART_TILES]->table->pixels,
        .set_colours = drawing->counts[CFS_ART_COLOURS] > 0 ? set_colours : NULL,
        .detail = drawing,
    };
}

/* Maps that are drawn alike from the same assets get the same name, and so share a sheet. */
static uint32_t hash_pieces(const struct cfs_profile_drawing *drawing)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u %u,", drawing->art->shrink, drawing->art->coding.last_tile);
    for (size_t list = 0; list < CFS_ART_OBJECTS; list++) {
        for (size_t i = 0; i < drawing->counts[list]; i++) {
            const struct cfs_profile_piece *piece = &drawing->pieces[list][i];
            g_string_append_printf(text, "%s %u %u %u,", piece->asset->path, piece->at, piece->from,
                                   piece->count);
        }
    }
    return cfs_span_crc32((struct cfs_span){(const uint8_t *)text->str, text->len});
}

struct cfs_tileset cfs_profile_map_tileset(const struct cfs_profile_drawing *drawing)
{
    const struct cfs_profile_art *art = drawing->art;
    struct cfs_tileset tileset = begin_tileset(drawing);
    g_snprintf(tileset.name, sizeof tileset.name, "art-%08x", hash_pieces(drawing));
    tileset.tile_width = art->widths[art->top] / art->shrink;
    tileset.tile_height = art->heights[art->top] / art->shrink;
    tileset.paint = paint_cell;
    tileset.count = 1;
    for (size_t i = 0; i < drawing->counts[art->top]; i++) {
        const struct cfs_profile_piece *piece = &drawing->pieces[art->top][i];
        tileset.count = MAX(tileset.count, piece->at + piece->count);
    }
    tileset.count = MIN(tileset.count, MIN(art->coding.last_tile + 1, (uint32_t)SHEET_LIMIT));
    return tileset;
}

/* The palette row in which the drawing's blocks most often show the tiles of `asset`. */
static uint32_t usual_row(const struct cfs_profile_drawing *drawing, const struct cfs_asset *asset)
{
    uint32_t uses[CFS_COLOUR_COUNT] = {0};
    uint32_t best = 0;
    for (size_t i = 0; i < drawing->counts[CFS_ART_BLOCKS]; i++) {
        const struct cfs_asset *blocks = drawing->pieces[CFS_ART_BLOCKS][i].asset;
        struct item all = {entry_of(blocks)->table, cfs_asset_content(blocks)};
        const struct cfs_profile_block *format = &all.table->block;
        for (size_t n = 0; n < all.bytes.size / format->entry_width; n++) {
            uint32_t entry = entry_at(all, n);
            const struct cfs_profile_piece *piece =
                find_piece(drawing, CFS_ART_TILES, field_of(entry, format->entry.tile));
            uint32_t row = field_of(entry, format->entry.palette_row) % CFS_COLOUR_COUNT;
            if (entry != 0 && piece && piece->asset == asset && ++uses[row] > uses[best]) {
                best = row;
            }
        }
    }
    return best;
}

static void set_tile_colours(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    uint32_t row = usual_row(tileset->detail, tileset->context.asset);
    load_colours(tileset->detail, row * row_length(&tileset->pixels), colours);
}

/* Whether the drawing has the asset among its blocks or among its chunks. */
static enum cfs_art_list list_of(const struct cfs_profile_drawing *drawing,
                                 const struct cfs_asset *asset)
{
    for (size_t i = 0; i < drawing->counts[CFS_ART_BLOCKS]; i++) {
        if (drawing->pieces[CFS_ART_BLOCKS][i].asset == asset) {
            return CFS_ART_BLOCKS;
        }
    }
    return CFS_ART_CHUNKS;
}

static void paint_block(const struct cfs_tileset *tileset, uint32_t index, struct cfs_canvas canvas)
{
    const struct cfs_asset *asset = tileset->context.asset;
    paint_item(tileset->detail, list_of(tileset->detail, asset), item_of(asset, index),
               (struct style){0}, canvas);
}

struct cfs_tileset cfs_profile_sheet_tileset(const struct cfs_asset *asset)
{
    const struct cfs_profile_table *table = entry_of(asset)->table;
    const struct cfs_profile_drawing *drawing = entry_of(asset)->drawing;
    struct cfs_tileset tileset =
        drawing ? begin_tileset(drawing) : (struct cfs_tileset){.columns = SHEET_COLUMNS};
    tileset.count = MAX((uint32_t)cfs_asset_content(asset).size / table->item_size, 1U);
    tileset.context.asset = asset;
    if (drawing && table->holds == CFS_HOLDS_BLOCKS) {
        tileset.tile_width = drawing->art->widths[list_of(drawing, asset)];
        tileset.tile_height = drawing->art->heights[list_of(drawing, asset)];
        tileset.paint = paint_block;
        return tileset;
    }
    tileset.tile_width = tileset.tile_height = CFS_TILE_SIDE;
    tileset.pixels = table->pixels;
    tileset.sources[0] = (struct cfs_tile_source){asset, 0, tileset.count};
    tileset.set_colours = tileset.set_colours ? set_tile_colours : NULL;
    return tileset;
}
