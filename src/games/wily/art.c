#include "cartfs/games/wily/art.h"

#include "cartfs/draw/diagram.h"
#include "cartfs/games/wily/enemies.h"
#include "cartfs/games/wily/layout.h"
#include "cartfs/games/wily/stage_kinds.h"
#include "cartfs/games/wily/survey.h"

enum {
    BLOCKS = 256,
    STAGE_BLOCK_SIDE = 8, /* a whole stage is drawn at half size */
    STAGE_COLUMNS = 8,
    MARK_SIDE = 11,
    TILE_COLUMNS = 16,

    FLAGS_SHIFT = 8,
    FLAG_RIGHT = 0x10,
    FLAG_LEFT = 0x20,
    FLAG_DOWN = 0x40,
    FLAG_UP = 0x80,
};

/* The context of each tileset here is the stage's map, with the stage's block properties as its
 * bytes. */

/* The file `folder`/NN.bin beside the stage's map. */
static struct cfs_span member_of(const struct cfs_tileset *tileset, const char *folder,
                                 uint32_t number)
{
    g_autofree char *stage = g_path_get_dirname(tileset->context.asset->path);
    return cfs_asset_content(
        cfs_art_find(tileset->context.catalog, "%s/%s/%02x.bin", stage, folder, number));
}

/* Blocks with the same property byte get the same hue. Those with block 0's property are dark. */
static uint8_t block_colour(const struct cfs_tileset *tileset, uint32_t block, bool ink)
{
    struct cfs_span properties = tileset->context.bytes;
    uint32_t property = block < properties.size ? properties.data[block] : block;
    if (property == cfs_span_u8(properties, 0)) {
        return ink ? CFS_SLATE : cfs_diagram_colour(cfs_diagram_hue(block), CFS_DARK);
    }
    return cfs_diagram_colour(cfs_diagram_hue(property), ink ? CFS_DIM : CFS_MUTED);
}

static void paint_block(const struct cfs_tileset *tileset, uint32_t block, struct cfs_canvas canvas)
{
    cfs_diagram_label(canvas, block, block_colour(tileset, block, false),
                      block_colour(tileset, block, true));
}

/* Draws each object's id on a screen of any scale: on yellow for an item, and on red otherwise. */
static void mark_objects(struct cfs_span list, struct cfs_canvas screen)
{
    uint32_t scale = CFS_WILY_SCREEN_WIDTH * CFS_WILY_BLOCK_SIDE / screen.width;
    for (; list.size >= CFS_WILY_OBJECT_SIZE; list = cfs_span_from(list, CFS_WILY_OBJECT_SIZE)) {
        uint32_t x = CLAMP(list.data[CFS_WILY_OBJECT_X] / scale, MARK_SIDE / 2,
                           screen.width - 1 - MARK_SIDE / 2);
        uint32_t y = CLAMP(list.data[CFS_WILY_OBJECT_Y] / scale, MARK_SIDE / 2,
                           screen.height - 1 - MARK_SIDE / 2);
        struct cfs_canvas mark =
            cfs_canvas_part(screen, x - MARK_SIDE / 2, y - MARK_SIDE / 2, MARK_SIDE, MARK_SIDE);
        bool is_item = list.data[CFS_WILY_OBJECT_MODE] == CFS_WILY_MODE_ITEM;
        cfs_canvas_fill(mark, CFS_WHITE);
        cfs_diagram_label(cfs_canvas_inset(mark, 1), list.data[CFS_WILY_OBJECT_ID],
                          cfs_diagram_colour(is_item ? CFS_YELLOW : CFS_RED, CFS_VIVID),
                          is_item ? CFS_BLACK : CFS_WHITE);
    }
}

static cfs_picture *draw_screen(const struct cfs_scene *scene, GError **error)
{
    cfs_picture *picture = cfs_scene_draw_layers(scene, error);
    if (picture) {
        mark_objects(member_of(&scene->layers[0].tileset, "enemies", scene->asset->slot),
                     picture->canvas);
    }
    return picture;
}

static void paint_screen(const struct cfs_tileset *tileset, uint32_t number,
                         struct cfs_canvas canvas)
{
    struct cfs_span blocks = member_of(tileset, "screens", number);
    cfs_canvas_fill(canvas, CFS_CHARCOAL);
    for (uint32_t i = 0; i < blocks.size; i++) {
        cfs_canvas_fill(
            cfs_canvas_cell(canvas, i, CFS_WILY_SCREEN_WIDTH, STAGE_BLOCK_SIDE, STAGE_BLOCK_SIDE),
            block_colour(tileset, blocks.data[i], false));
    }
    mark_objects(member_of(tileset, "enemies", number), canvas);
    cfs_diagram_label(cfs_canvas_part(canvas, 0, 0, MARK_SIDE, MARK_SIDE), number, CFS_BLACK,
                      CFS_WHITE);
}

/* The ways in which a map's cell lets its screen scroll. The vertical ones are not certain. */
static const struct {
    const char *name;
    uint8_t flag;
    enum cfs_direction direction;
    uint32_t x, y; /* of its arrow: 0, 1 or 2 halves of the way across */
} arrows[] = {
    {"right", FLAG_RIGHT, CFS_RIGHT, 2, 1},
    {"left", FLAG_LEFT, CFS_LEFT, 0, 1},
    {"down", FLAG_DOWN, CFS_DOWN, 1, 2},
    {"up", FLAG_UP, CFS_UP, 1, 0},
};

static char *name_flags(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t flags)
{
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(arrows); i++) {
        if (flags & arrows[i].flag) {
            g_string_append_printf(name, "%s%s", name->len ? ", " : "scrolls ", arrows[i].name);
        }
    }
    return g_string_free(name, name->len == 0);
}

/* Draws the flags' value beside the screen's number, and an arrow for each way that the screen may
 * scroll. */
static void paint_flags(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t flags,
                        struct cfs_canvas canvas)
{
    uint8_t ink = cfs_diagram_colour(CFS_GREEN, CFS_VIVID);
    for (size_t i = 0; i < G_N_ELEMENTS(arrows); i++) {
        if (flags & arrows[i].flag) {
            cfs_diagram_arrow(cfs_canvas_part(canvas, arrows[i].x * (canvas.width - MARK_SIDE) / 2,
                                              arrows[i].y * (canvas.height - MARK_SIDE) / 2,
                                              MARK_SIDE, MARK_SIDE),
                              arrows[i].direction, ink);
        }
    }
    cfs_diagram_label(cfs_canvas_part(canvas, MARK_SIDE, 0, MARK_SIDE, MARK_SIDE), flags, CFS_BLACK,
                      ink);
}

static uint32_t screen_of(uint32_t cell)
{
    return cell == CFS_WILY_EMPTY_CELL ? CFS_NO_TILE : cell & UINT8_MAX;
}

static const char *put_screen(uint32_t *cell, uint32_t screen)
{
    uint32_t flags = *cell == CFS_WILY_EMPTY_CELL ? 0 : *cell & ~(uint32_t)UINT8_MAX;
    *cell = screen == CFS_NO_TILE ? CFS_WILY_EMPTY_CELL : flags | screen;
    return NULL;
}

static uint32_t flags_of(uint32_t cell)
{
    return cell == CFS_WILY_EMPTY_CELL || cell >> FLAGS_SHIFT == 0 ? CFS_NO_TILE
                                                                   : cell >> FLAGS_SHIFT;
}

static const char *put_flags(uint32_t *cell, uint32_t flags)
{
    if (*cell == CFS_WILY_EMPTY_CELL) {
        return "there are flags but no screen; erase them, or paint a screen there";
    }
    *cell = (flags == CFS_NO_TILE ? 0 : flags << FLAGS_SHIFT) | (*cell & UINT8_MAX);
    return NULL;
}

static const struct cfs_coding screen_coding = {
    .last_tile = UINT8_MAX, .may_be_empty = true, .tile_of = screen_of, .put = put_screen};
static const struct cfs_coding flags_coding = {
    .last_tile = UINT8_MAX, .may_be_empty = true, .tile_of = flags_of, .put = put_flags};

static struct cfs_tileset of_screens(struct cfs_tileset tileset, const char *name, uint32_t count)
{
    g_strlcpy(tileset.name, name, sizeof tileset.name);
    tileset.tile_width = CFS_WILY_SCREEN_WIDTH * STAGE_BLOCK_SIDE;
    tileset.tile_height = CFS_WILY_SCREEN_HEIGHT * STAGE_BLOCK_SIDE;
    tileset.count = count;
    return tileset;
}

static void add_stage(const cfs_catalog *catalog, const struct cfs_asset *map, cfs_scenes *scenes)
{
    g_autofree char *folder = g_path_get_dirname(map->path);
    g_autofree char *name = g_strdup_printf("blocks-%02x", map->slot);
    struct cfs_tileset blocks = cfs_diagram_tileset(name, BLOCKS);
    blocks.paint = paint_block;
    blocks.context.bytes =
        cfs_asset_content(cfs_art_find(catalog, "%s/tsa-properties.bin", folder));
    blocks.context.catalog = catalog;
    blocks.context.asset = map;

    const struct cfs_wily_stage *stage = map->detail;
    for (uint32_t number = 0; number < stage->screens.count; number++) {
        g_autofree char *path = g_strdup_printf("%s/screens/%02x.bin", folder, number);
        const struct cfs_asset *screen = cfs_catalog_find(catalog, path);
        if (cfs_scenes_want(scenes, screen)) {
            struct cfs_scene *scene = cfs_scenes_add_map(scenes, screen, blocks);
            const struct cfs_asset *list =
                cfs_art_find(catalog, "%s/enemies/%02x.bin", folder, number);
            scene->draw = draw_screen;
            cfs_scene_add_objects(scene, (struct cfs_object_layer){.name = "objects",
                                                                   .shape = &cfs_wily_object_shape,
                                                                   .asset = list,
                                                                   .catalog = catalog});
        }
    }

    g_autofree char *screens_name = g_strdup_printf("screens-%02x", map->slot);
    struct cfs_tileset screens = of_screens(blocks, screens_name, MAX(stage->screens.count, 1));
    screens.columns = STAGE_COLUMNS;
    screens.paint = paint_screen;
    struct cfs_tileset flags = of_screens(blocks, "flags", UINT8_MAX + 1);
    flags.paint = paint_flags;
    flags.tile_name = name_flags;
    struct cfs_scene *scene = cfs_scenes_add(scenes, map, NULL);
    scene->layers[0] = (struct cfs_layer){"screens", map, &screen_coding, screens};
    scene->layers[1] = (struct cfs_layer){"flags", map, &flags_coding, flags};
    scene->layer_count = 2;
}

/* Their palette is not known, so they are shown in grey. */
static void add_shot_tiles(const cfs_catalog *catalog, cfs_scenes *scenes)
{
    const struct cfs_asset *asset = cfs_catalog_find(catalog, CFS_WILY_SHOT_TILES_PATH);
    struct cfs_tileset tiles = {
        .name = "shots",
        .tile_width = CFS_TILE_SIDE,
        .tile_height = CFS_TILE_SIDE,
        .columns = TILE_COLUMNS,
        .pixels = {.layout = CFS_PIXELS_PACKED_HIGH, .depth = 4},
    };
    tiles.count = CFS_WILY_SHOT_TILES_SIZE / cfs_tile_size(&tiles.pixels);
    tiles.sources[0] = (struct cfs_tile_source){asset, 0, tiles.count};
    cfs_scenes_add_sheet(scenes, asset, tiles);
    cfs_scenes_add_tiles(scenes, asset, tiles);
}

static void list(const struct cfs_image *image G_GNUC_UNUSED, const cfs_catalog *catalog,
                 cfs_scenes *scenes)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind == &cfs_wily_map_kind) {
            add_stage(catalog, asset, scenes);
        } else if (g_str_has_prefix(asset->path, "palettes/")) {
            struct cfs_palette palette = {asset, CFS_COLOURS_MEGA_DRIVE};
            cfs_scenes_add_palette(scenes, palette, CFS_PALETTE_ROW);
        }
    }
    add_shot_tiles(catalog, scenes);
}

const struct cfs_art cfs_wily_art = {list};
