#include "cartfs/games/ted5/art/layers.h"

#include "cartfs/games/ted5/art/diagrams.h"
#include "cartfs/games/ted5/art/links.h"
#include "cartfs/games/ted5/play/keen_codes.h"
#include "cartfs/games/ted5/play/wolf_codes.h"
#include "cartfs/games/ted5/ted5.h"

enum {
    KEEN_COLUMNS = 18, /* as in TED5, so that tiles which belong together line up */
    WOLFENSTEIN_SHEET = 512,
};

/* A tileset's context is its plane, and its `detail` the art or NULL. */

static const struct cfs_ted5 *set_of(const struct cfs_tileset *tileset)
{
    return cfs_ted5_of(tileset->context.catalog);
}

static size_t plane_of(const struct cfs_tileset *tileset)
{
    return cfs_ted5_plane_number(set_of(tileset), tileset->context.asset);
}

static bool is_keen_info(const struct cfs_tileset *tileset)
{
    return cfs_ted5_has_keen_codes(set_of(tileset)->engine->codes) &&
           plane_of(tileset) == CFS_KEEN_INFO_PLANE;
}

static void draw_info(const struct cfs_tileset *tileset, uint32_t tile, struct cfs_canvas canvas)
{
    if (!is_keen_info(tileset)) {
        cfs_ted5_diagram_badge(tile, canvas);
    } else if (tile == CFS_KEEN_LINK_TILE) {
        cfs_canvas_fill(cfs_canvas_inset(canvas, 6), cfs_diagram_colour(CFS_YELLOW, CFS_VIVID));
    } else {
        cfs_ted5_diagram_badge(cfs_keen_code_of_tile(tileset->context.asset->slot, tile), canvas);
    }
}

static void paint_diagram(const struct cfs_tileset *tileset, uint32_t tile,
                          struct cfs_canvas canvas)
{
    const struct cfs_ted5_engine *engine = set_of(tileset)->engine;
    size_t plane = plane_of(tileset);
    if (plane == CFS_KEEN_INFO_PLANE) {
        draw_info(tileset, tile, canvas);
    } else if (engine->is_wolfenstein_family) {
        /* The relatives whose codes are not known use roughly Wolfenstein's. */
        enum cfs_ted5_codes codes = engine->codes ? engine->codes : CFS_TED5_WOLFENSTEIN;
        (plane ? cfs_ted5_diagram_object : cfs_ted5_diagram_ground)(codes, tile, canvas);
    } else {
        (plane ? cfs_ted5_diagram_foreground : cfs_ted5_diagram_background)(tile, canvas);
    }
}

/* For a tile that the art has no picture of. */
static void paint_stand_in(const struct cfs_tileset *tileset, uint32_t tile,
                           struct cfs_canvas canvas)
{
    const struct cfs_ted5_files *art = tileset->detail;
    uint8_t pixels[CFS_DIAGRAM_SIDE * CFS_DIAGRAM_SIDE] = {0};
    struct cfs_canvas diagram = {pixels, CFS_DIAGRAM_SIDE, CFS_DIAGRAM_SIDE, CFS_DIAGRAM_SIDE};
    paint_diagram(tileset, tile, diagram);
    cfs_ted5_palette_overlay(&art->palette, canvas, diagram);
}

static void paint_from_egagraph(const struct cfs_tileset *tileset, uint32_t tile,
                                struct cfs_canvas canvas)
{
    const struct cfs_ted5_files *art = tileset->detail;
    size_t plane = plane_of(tileset);
    if (plane == CFS_KEEN_INFO_PLANE ||
        !cfs_egagraph_draw(art->tiles, (enum cfs_egagraph_plane)plane, tile, art->palette.of_game,
                           canvas)) {
        paint_stand_in(tileset, tile, canvas);
    }
}

static uint32_t chunk_of(const struct cfs_tileset *tileset, uint32_t tile, uint32_t first_sprite)
{
    enum cfs_ted5_codes codes = set_of(tileset)->engine->codes;
    size_t plane = plane_of(tileset);
    if (plane == CFS_WOLF_GROUND_PLANE) {
        return cfs_wolf_ground_chunk(codes, tile, first_sprite);
    }
    uint32_t sprite = plane == CFS_WOLF_OBJECT_PLANE ? cfs_wolf_object_of(codes, tile).sprite : 0;
    return sprite ? first_sprite + sprite : CFS_WOLF_NO_CHUNK;
}

static void paint_from_vswap(const struct cfs_tileset *tileset, uint32_t tile,
                             struct cfs_canvas canvas)
{
    const struct cfs_ted5_files *art = tileset->detail;
    uint32_t chunk = chunk_of(tileset, tile, art->vswap.first_sprite);
    if (!cfs_vswap_draw(&art->vswap, chunk, art->palette.of_game, canvas)) {
        paint_stand_in(tileset, tile, canvas);
    }
    if (canvas.width >= CFS_TED5_MARKS_SIDE && plane_of(tileset) <= CFS_WOLF_OBJECT_PLANE) {
        uint8_t pixels[CFS_TED5_MARKS_SIDE * CFS_TED5_MARKS_SIDE] = {0};
        struct cfs_canvas marks = {pixels, CFS_TED5_MARKS_SIDE, CFS_TED5_MARKS_SIDE,
                                   CFS_TED5_MARKS_SIDE};
        (plane_of(tileset) ? cfs_ted5_mark_object
                           : cfs_ted5_mark_ground)(set_of(tileset)->engine->codes, tile, marks);
        cfs_ted5_palette_overlay(&art->palette, canvas, marks);
    }
}

static void set_art_colours(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    const struct cfs_ted5_files *art = tileset->detail;
    memcpy(colours, art->palette.shown, sizeof art->palette.shown);
}

static char *name_tile(const struct cfs_tileset *tileset, uint32_t tile)
{
    enum cfs_ted5_codes codes = set_of(tileset)->engine->codes;
    uint32_t slot = tileset->context.asset->slot;
    size_t plane = plane_of(tileset);
    if (is_keen_info(tileset)) {
        return tile == CFS_KEEN_LINK_TILE
                   ? g_strdup("link")
                   : cfs_keen_name(codes, slot, cfs_keen_code_of_tile(slot, tile));
    }
    if (!cfs_ted5_has_wolfenstein_codes(codes) || plane > CFS_WOLF_OBJECT_PLANE) {
        return NULL;
    }
    return (plane ? cfs_wolf_object_name : cfs_wolf_ground_name)(codes, tile);
}

static uint32_t same_tile(uint32_t cell)
{
    return cell;
}

static const char *put_or_zero(uint32_t *cell, uint32_t tile)
{
    *cell = tile == CFS_NO_TILE ? 0 : tile;
    return NULL;
}

static void use_egagraph(struct cfs_layer *layer, size_t plane, const struct cfs_ted5_files *art)
{
    /* Tile 0 of the background is a picture like any other. An erased cell gets it. */
    static const struct cfs_coding background = {UINT16_MAX, .may_be_empty = true,
                                                 .tile_of = same_tile, .put = put_or_zero};
    layer->tileset.paint = paint_from_egagraph;
    layer->tileset.columns = KEEN_COLUMNS;
    if (plane != CFS_KEEN_INFO_PLANE) {
        layer->tileset.count = art->layout.counts[plane];
    }
    if (plane == CFS_EGAGRAPH_BACKGROUND) {
        layer->coding = &background;
    }
}

struct cfs_layer cfs_ted5_layer(const cfs_catalog *catalog, uint32_t slot, size_t plane,
                                const struct cfs_ted5_files *art)
{
    static const char *const names[CFS_TED5_STOCK_PLANES] = {"plane0", "plane1", "plane2"};
    static const struct cfs_coding zero_is_empty = {UINT16_MAX, .may_be_empty = true};
    const struct cfs_ted5 *ted5 = cfs_ted5_of(catalog);
    bool is_wolfenstein = ted5->engine->is_wolfenstein_family;
    struct cfs_layer layer = {names[plane], ted5->planes[slot][plane], &zero_is_empty,
                              cfs_diagram_tileset(names[plane], is_wolfenstein
                                                                    ? WOLFENSTEIN_SHEET
                                                                    : CFS_DIAGRAM_SHEET_LIMIT)};
    struct cfs_tileset *tileset = &layer.tileset;
    tileset->context.catalog = catalog;
    tileset->context.asset = layer.grid;
    tileset->detail = art;
    tileset->paint = paint_diagram;
    tileset->tile_name = name_tile;
    tileset->set_colours = art ? set_art_colours : tileset->set_colours;
    if (is_keen_info(tileset)) {
        layer.coding = cfs_keen_info_coding(slot);
        tileset->count = cfs_keen_info_tiles(slot);
        tileset->columns = KEEN_COLUMNS;
    }
    if (is_wolfenstein) {
        tileset->tile_width = tileset->tile_height = art ? CFS_VSWAP_SIDE : CFS_DIAGRAM_SIDE;
        tileset->other_side = art ? CFS_DIAGRAM_SIDE : CFS_VSWAP_SIDE;
        tileset->paint = art ? paint_from_vswap : paint_diagram;
    } else if (art) {
        use_egagraph(&layer, plane, art);
    }
    return layer;
}
