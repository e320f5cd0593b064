/* Lists a profile's pictures, Tiled maps and paintable assets. */
#include "cartfs/draw/diagram.h"
#include "cartfs/games/profile/drawing.h"

enum {
    /* A larger picture leaves out the empty cells at its right and bottom. */
    UNTRIMMED_LIMIT = 2048 * 2048
};

static void trim(const struct cfs_grid *grid, uint32_t *width, uint32_t *height)
{
    *width = *height = 1;
    for (uint32_t y = 0; y < grid->height; y++) {
        for (uint32_t x = 0; x < grid->width; x++) {
            if (cfs_grid_cell(grid, x, y) != 0) {
                *width = MAX(*width, x + 1);
                *height = y + 1;
            }
        }
    }
}

/* Draws only the first layer: a second one holds flags, which would hide the art. */
static cfs_picture *draw_map(const struct cfs_scene *scene, GError **error)
{
    const struct cfs_layer *layer = &scene->layers[0];
    const struct cfs_tileset *tileset = &layer->tileset;
    struct cfs_grid grid = cfs_layer_grid(layer);
    uint32_t width = grid.width;
    uint32_t height = grid.height;
    if ((uint64_t)width * height * tileset->tile_width * tileset->tile_height > UNTRIMMED_LIMIT) {
        trim(&grid, &width, &height);
    }
    cfs_picture *picture = cfs_tileset_new_picture(tileset, width, height, error);
    if (!picture) {
        return NULL;
    }
    g_autofree uint32_t *tiles = g_new(uint32_t, width * height);
    for (uint32_t i = 0; i < width * height; i++) {
        tiles[i] = cfs_layer_tile(layer, cfs_grid_cell(&grid, i % width, i / width));
    }
    cfs_tileset_draw(tileset, tiles, width, height, picture->canvas);
    return picture;
}

/* A small number in the corner, so that the art below stays visible. */
static void paint_flags(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t value,
                        struct cfs_canvas canvas)
{
    cfs_diagram_label(cfs_canvas_part(canvas, 0, 0, 11, 7), value,
                      cfs_diagram_colour(cfs_diagram_hue(value), CFS_DIM), CFS_WHITE);
}

static bool have_one_size(const struct cfs_asset *a, const struct cfs_asset *b)
{
    struct cfs_grid left = cfs_asset_grid(a);
    struct cfs_grid right = cfs_asset_grid(b);
    return left.width == right.width && left.height == right.height;
}

static void add_flags(struct cfs_scene *scene, const struct cfs_profile_art *art,
                      const struct cfs_asset *grid)
{
    struct cfs_layer flags = {
        .name = art->flags_name,
        .grid = grid,
        .coding = &art->flags_coding,
        .tileset = cfs_diagram_tileset(art->flags_name, art->flags_coding.last_tile + 1),
    };
    flags.tileset.tile_width = scene->layers[0].tileset.tile_width;
    flags.tileset.tile_height = scene->layers[0].tileset.tile_height;
    flags.tileset.paint = paint_flags;
    scene->layers[scene->layer_count++] = flags;
}

/* A layer is named after its table. A .tmx tells layers apart only by name, so a second list of one
 * table is named after its file. A list that is named twice gets one layer, or the second would
 * undo edits to the first. */
static void add_objects(const cfs_catalog *catalog, struct cfs_scene *scene,
                        const struct cfs_asset *list)
{
    const struct cfs_profile_table *table = cfs_profile_entry_of(list)->table;
    const char *name = table->name;
    for (size_t i = 0; i < scene->object_layer_count; i++) {
        if (scene->objects[i].asset == list) {
            return;
        }
        name = scene->objects[i].detail == table ? list->path : name;
    }
    cfs_scene_add_objects(scene,
                          (struct cfs_object_layer){name, &table->objects, list, catalog, table});
}

static void add_map(const cfs_catalog *catalog, cfs_scenes *scenes, const struct cfs_asset *grid,
                    const struct cfs_profile_drawing *drawing)
{
    const struct cfs_profile_art *art = drawing->art;
    struct cfs_scene *scene = cfs_scenes_add_map(scenes, grid, cfs_profile_map_tileset(drawing));
    scene->layers[0].coding = art->coding.mask ? &art->coding : NULL;
    scene->draw = draw_map;
    scene->names_sheets = true;
    const struct cfs_asset *flags = art->flags_table ? drawing->flags : grid;
    if (art->flags_name && flags && have_one_size(grid, flags)) {
        add_flags(scene, art, flags);
    }
    for (size_t i = 0; i < drawing->counts[CFS_ART_OBJECTS]; i++) {
        add_objects(catalog, scene, drawing->pieces[CFS_ART_OBJECTS][i].asset);
    }
}

void cfs_profile_list_scenes(const cfs_catalog *catalog, cfs_scenes *scenes)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        const struct cfs_profile_entry *entry = cfs_profile_entry_of(asset);
        if (!entry || !cfs_scenes_want(scenes, asset)) {
            continue;
        }
        enum cfs_profile_content holds = entry->table->holds;
        if (holds == CFS_HOLDS_COLOURS) {
            cfs_scenes_add_palette(scenes, (struct cfs_palette){asset, entry->table->colours},
                                   CFS_PALETTE_ROW);
        } else if (holds == CFS_HOLDS_TILES) {
            cfs_scenes_add_sheet(scenes, asset, cfs_profile_sheet_tileset(asset));
            cfs_scenes_add_tiles(scenes, asset, cfs_profile_sheet_tileset(asset));
        } else if (holds == CFS_HOLDS_BLOCKS && entry->drawing) {
            cfs_scenes_add_sheet(scenes, asset, cfs_profile_sheet_tileset(asset));
        } else if (asset->kind->shape.type == CFS_SHAPE_GRID && entry->drawing) {
            add_map(catalog, scenes, asset, entry->drawing);
        }
    }
}
