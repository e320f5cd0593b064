/* The community's tileset PNG. It is indexed and 32 tiles wide, and a pixel's value is the low four
 * bits of its index. The second tileset follows the first, and its palette is the chapter's. */
#include "cartfs/draw/png.h"
#include "cartfs/draw/scene.h"
#include "cartfs/games/fe/exchange.h"
#include "cartfs/games/fe/format.h"
#include "cartfs/games/fe/layout.h"

enum {
    COLUMNS = 32,
    SIDE = COLUMNS * CFS_TILE_SIDE,
    METATILE_SHEET_SIDE = 2 * SIDE,
    COLOUR_SIZE = 2,
    COLOURS = CFS_FE_PALETTE_SIZE / COLOUR_SIZE,
};

static cfs_png *decode(struct cfs_span file, GError **error)
{
    g_autoptr(cfs_png) png =
        cfs_png_decode(file, 4 * METATILE_SHEET_SIDE * METATILE_SHEET_SIDE, error);
    if (png && png->width == METATILE_SHEET_SIDE && png->height == METATILE_SHEET_SIDE) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "this is a %dx%d sheet of metatiles, as Tiled uses; give the tileset's "
                      "graphics, which are %d pixels wide",
                      METATILE_SHEET_SIDE, METATILE_SHEET_SIDE, SIDE);
        return NULL;
    }
    if (png && png->colour_count == 0) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "the picture has no palette; save it in indexed mode, or name it .tiles.png "
                      "if it was painted in the colours of views/art");
        return NULL;
    }
    return g_steal_pointer(&png);
}

/* The asset that goes with the tileset in the role `role`, or NULL. If its chapters disagree, the
 * user must have named the tileset through one of them. */
static bool find_partner(const struct cfs_conversion *conversion, enum cfs_fe_role role,
                         const struct cfs_asset **partner, GError **error)
{
    const struct cfs_fe_layout *layout = conversion->catalog->detail;
    const struct cfs_asset *entry =
        cfs_art_find(conversion->catalog, "%s/entry.bin", conversion->folder);
    *partner = NULL;
    for (uint32_t chapter = 0, first = UINT32_MAX; chapter < layout->chapter_count; chapter++) {
        if ((entry && entry->slot != chapter) ||
            (cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_TILESET) != conversion->asset &&
             cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_TILESET2) != conversion->asset)) {
            continue;
        }
        const struct cfs_asset *found = cfs_fe_chapter_asset(layout, chapter, role);
        if (first < chapter && found != *partner) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "chapters %02x and %02x use %s, each with another %s; name one's own, "
                            "such as chapters/%02x/tileset.bin",
                            first, chapter, conversion->asset->path, cfs_fe_roles[role].name,
                            first);
        }
        first = MIN(first, chapter);
        *partner = found;
    }
    return true;
}

/* FEBuilder puts `_swap_N` in the name of a picture whose palette row N has changed places with
 * row 0. */
static uint32_t find_swapped_row(const char *name)
{
    const char *mark = strstr(name, "_swap_");
    guint64 row = mark ? g_ascii_strtoull(mark + strlen("_swap_"), NULL, 10) : 0;
    return row < COLOURS / CFS_PALETTE_ROW ? (uint32_t)row : 0;
}

static void set_palette(const struct cfs_asset *asset, const cfs_png *png, const char *name,
                        cfs_changes *changes)
{
    uint8_t palette[CFS_FE_PALETTE_SIZE] = {0};
    struct cfs_span old = cfs_asset_content(asset);
    for (size_t at = 0; at < sizeof palette; at++) {
        palette[at] = cfs_span_u8(old, at);
    }
    uint32_t swapped = find_swapped_row(name);
    for (uint32_t i = 0; i < MIN(png->colour_count, COLOURS); i++) {
        uint32_t row = i / CFS_PALETTE_ROW;
        row = row == 0 ? swapped : row == swapped ? 0 : row;
        size_t colour = row * CFS_PALETTE_ROW + i % CFS_PALETTE_ROW;
        cfs_palette_put_colour(CFS_COLOURS_BGR555_TIMES_8, palette + colour * COLOUR_SIZE,
                               png->colours[i]);
    }
    cfs_changes_set_span(changes, asset, CFS_SPAN(palette));
    if (png->colour_count < COLOURS) {
        cfs_changes_warn(changes,
                         "the picture has only %u of the %d colours; the others stay as they were",
                         png->colour_count, COLOURS);
    }
}

static GByteArray *pack_tiles(const cfs_png *png)
{
    static const struct cfs_pixel_format format = {.layout = CFS_PIXELS_PACKED, .depth = 4};
    GByteArray *tiles = g_byte_array_new();
    const struct cfs_canvas sheet = {png->pixels, SIDE, png->height, SIDE};
    uint32_t count = png->height / CFS_TILE_SIDE * COLUMNS;
    cfs_append_fill(tiles, 0, (size_t)count * CFS_FE_TILE_SIZE);
    for (uint32_t tile = 0; tile < count; tile++) {
        cfs_tile_encode(&format,
                        cfs_canvas_cell(sheet, tile, COLUMNS, CFS_TILE_SIDE, CFS_TILE_SIDE),
                        tiles->data + (size_t)tile * CFS_FE_TILE_SIZE);
    }
    return tiles;
}

/* Tiles from 0x200 on go to the chapter's second tileset if it has one, since the game loads that
 * over them. */
static bool set_tiles(const struct cfs_conversion *conversion, struct cfs_span tiles,
                      cfs_changes *changes, GError **error)
{
    const struct cfs_asset *second = NULL;
    if (tiles.size > CFS_FE_TILESET2_START &&
        !find_partner(conversion, CFS_FE_ROLE_TILESET2, &second, error)) {
        return false;
    }
    if (second && second == conversion->asset) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "%s is a second tileset, which takes a picture of at most %dx%d; put the "
                        "whole picture onto the chapter's tileset.bin",
                        second->path, SIDE, SIDE / 2);
    }
    cfs_changes_set_span(changes, conversion->asset,
                         second ? cfs_span_slice(tiles, 0, CFS_FE_TILESET2_START) : tiles);
    if (second) {
        cfs_changes_set_span(changes, second, cfs_span_from(tiles, CFS_FE_TILESET2_START));
    }
    return true;
}

static bool convert_tileset(const struct cfs_conversion *conversion, cfs_changes *changes,
                            GError **error)
{
    g_autoptr(cfs_png) png = decode(conversion->file, error);
    if (!png) {
        return false;
    }
    if (png->width != SIDE || png->height > SIDE || png->height % CFS_TILE_SIDE != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the picture is %ux%u; make it %d wide, and a multiple of %d high up to %d",
                        png->width, png->height, SIDE, CFS_TILE_SIDE, SIDE);
    }
    g_autoptr(GByteArray) tiles = pack_tiles(png);
    if (!set_tiles(conversion, cfs_span_of_array(tiles), changes, error)) {
        return false;
    }
    if (!conversion->options.with_palette) {
        return true;
    }
    const struct cfs_asset *palette = NULL;
    if (!find_partner(conversion, CFS_FE_ROLE_PALETTE, &palette, error)) {
        return false;
    }
    if (!palette) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "no chapter gives %s a palette; put the picture onto a file in palettes/ instead",
            conversion->asset->path);
    }
    set_palette(palette, png, conversion->name, changes);
    return true;
}

static bool convert_palette(const struct cfs_conversion *conversion, cfs_changes *changes,
                            GError **error)
{
    g_autoptr(cfs_png) png = decode(conversion->file, error);
    if (png) {
        set_palette(conversion->asset, png, conversion->name, changes);
    }
    return png != NULL;
}

const struct cfs_exchange cfs_fe_tileset_exchanges[] = {
    {.extension = ".png",
     .convert = convert_tileset,
     .resembles = cfs_png_has_signature,
     .takes_palette = true},
    {0},
};

const struct cfs_exchange cfs_fe_palette_exchanges[] = {
    {.extension = ".png", .convert = convert_palette, .resembles = cfs_png_has_signature},
    {0},
};
