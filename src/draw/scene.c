#include "cartfs/draw/scene.h"

#include "cartfs/draw/diagram.h"
#include "cartfs/draw/object_marks.h"

static void clear_scene(gpointer scene)
{
    g_free(((struct cfs_scene *)scene)->stem);
}

/* The length of the folder in `path`, with its slash. */
static size_t folder_length(const char *path)
{
    return (size_t)(basename(path) - path);
}

struct cfs_scene *cfs_scenes_add(cfs_scenes *scenes, const struct cfs_asset *asset,
                                 const char *name)
{
    GString *stem = g_string_new(asset->path);
    if (name) {
        g_string_append(g_string_truncate(stem, folder_length(asset->path)), name);
    } else if (g_str_has_suffix(asset->path, ".bin")) {
        g_string_truncate(stem, stem->len - strlen(".bin"));
    }
    struct cfs_scene scene = {.stem = g_string_free(stem, FALSE), .asset = asset};
    g_array_append_val(scenes->items, scene);
    return &g_array_index(scenes->items, struct cfs_scene, scenes->len++);
}

struct cfs_scene *cfs_scenes_add_map(cfs_scenes *scenes, const struct cfs_asset *grid,
                                     struct cfs_tileset tileset)
{
    struct cfs_scene *scene = cfs_scenes_add(scenes, grid, NULL);
    scene->layers[0] = (struct cfs_layer){.name = "map", .grid = grid, .tileset = tileset};
    scene->layer_count = 1;
    return scene;
}

void cfs_scenes_add_sheet(cfs_scenes *scenes, const struct cfs_asset *asset,
                          struct cfs_tileset sheet)
{
    if (asset) {
        cfs_scenes_add(scenes, asset, NULL)->sheet = sheet;
    }
}

void cfs_scene_add_objects(struct cfs_scene *scene, struct cfs_object_layer layer)
{
    if (layer.asset && layer.asset->content) {
        g_assert(scene->object_layer_count < CFS_OBJECT_LAYER_LIMIT);
        scene->objects[scene->object_layer_count++] = layer;
    }
}

void cfs_scenes_add_tiles(cfs_scenes *scenes, const struct cfs_asset *asset,
                          struct cfs_tileset tileset)
{
    struct cfs_paintable tiles = {asset, false, tileset};
    g_array_append_vals(scenes->paintables, &tiles, asset ? 1 : 0);
}

void cfs_scenes_add_palette(cfs_scenes *scenes, struct cfs_palette palette, uint32_t columns)
{
    struct cfs_paintable colours = {palette.asset, true, cfs_tileset_of_swatches(palette, columns)};
    cfs_scenes_add_sheet(scenes, palette.asset, colours.tileset);
    g_array_append_vals(scenes->paintables, &colours, palette.asset ? 1 : 0);
}

static uint32_t largest_cell(const struct cfs_asset *grid)
{
    return UINT32_MAX >> (32 - 8 * grid->kind->shape.grid.cell_width);
}

/* Adds a diagram of each grid that no scene shows yet. Grids in one folder share a sheet, so they
 * all get a tileset that is large enough for the widest cells. */
static void add_diagram_scenes(cfs_scenes *scenes, const cfs_catalog *catalog)
{
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        for (size_t layer = 0; layer < scene->layer_count; layer++) {
            g_hash_table_add(drawn, (gpointer)scene->layers[layer].grid);
        }
    }
    g_autoptr(GPtrArray) grids = g_ptr_array_new();
    uint32_t last_tile = 0;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind->shape.type == CFS_SHAPE_GRID && !g_hash_table_contains(drawn, asset)) {
            g_ptr_array_add(grids, (gpointer)asset);
            last_tile = MAX(last_tile, MIN(largest_cell(asset), UINT16_MAX));
        }
    }
    for (guint i = 0; i < grids->len; i++) {
        if (cfs_scenes_want(scenes, grids->pdata[i])) {
            cfs_scenes_add_map(scenes, grids->pdata[i],
                               cfs_diagram_tileset("cells", last_tile + 1));
        }
    }
}

cfs_scenes *cfs_scenes_list(const struct cfs_art *art, const struct cfs_image *image,
                            const cfs_catalog *catalog, const char *near)
{
    cfs_scenes *scenes = g_new0(cfs_scenes, 1);
    scenes->items = g_array_new(FALSE, FALSE, sizeof(struct cfs_scene));
    g_array_set_clear_func(scenes->items, clear_scene);
    scenes->paintables = g_array_new(FALSE, FALSE, sizeof(struct cfs_paintable));
    /* The slash is left off so that pieces/0004.bin matches pieces/0004/map.png, which is its
     * picture. */
    scenes->wanted = near ? g_strndup(near, MAX(folder_length(near), 1) - 1) : g_strdup("");
    scenes->is_drawn = near != NULL;
    if (art) {
        art->list(image, catalog, scenes);
    }
    add_diagram_scenes(scenes, catalog);
    return scenes;
}

void cfs_scenes_free(cfs_scenes *scenes)
{
    g_array_unref(scenes->items);
    g_array_unref(scenes->paintables);
    g_free(scenes->wanted);
    g_free(scenes);
}

const struct cfs_scene *cfs_scenes_find(const cfs_scenes *scenes, const char *path,
                                        const char *extension)
{
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        if (g_str_has_prefix(path, scene->stem) &&
            g_str_equal(path + strlen(scene->stem), extension)) {
            return scene;
        }
    }
    return NULL;
}

bool cfs_art_check(const struct cfs_asset *asset, GError **error)
{
    return asset->content ||
           cfs_fail(error, CFS_ERROR_DAMAGED, "%s is damaged: %s; restore it from a backup",
                    asset->path, asset->damage);
}

bool cfs_scene_check(const struct cfs_scene *scene, GError **error)
{
    for (size_t i = 0; i < scene->layer_count; i++) {
        if (!cfs_art_check(scene->layers[i].grid, error)) {
            return false;
        }
    }
    return cfs_art_check(scene->asset, error);
}

void cfs_scene_measure(const struct cfs_scene *scene, uint32_t *width, uint32_t *height)
{
    *width = *height = 0;
    for (size_t i = 0; i < scene->layer_count; i++) {
        struct cfs_grid grid = cfs_layer_grid(&scene->layers[i]);
        *width = MAX(*width, grid.width);
        *height = MAX(*height, grid.height);
    }
}

GArray *cfs_scene_parts(const struct cfs_scene *scene, size_t layer)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct cfs_layer_part));
    if (scene->list_parts) {
        scene->list_parts(scene, layer, parts);
    } else {
        struct cfs_layer_part whole = {.grid = scene->layers[layer].grid};
        g_array_append_val(parts, whole);
    }
    return parts;
}

uint32_t *cfs_scene_tiles(const struct cfs_scene *scene, size_t layer)
{
    uint32_t width = 0, height = 0;
    cfs_scene_measure(scene, &width, &height);
    size_t count = (size_t)width * height;
    uint32_t *tiles = g_new(uint32_t, count);
    for (size_t at = 0; at < count; at++) {
        tiles[at] = CFS_NO_TILE;
    }
    struct cfs_grid size = cfs_layer_grid(&scene->layers[layer]);
    g_autoptr(GArray) parts = cfs_scene_parts(scene, layer);
    for (guint i = 0; i < parts->len; i++) {
        const struct cfs_layer_part *part = &g_array_index(parts, struct cfs_layer_part, i);
        struct cfs_grid grid = cfs_asset_grid(part->grid);
        for (uint32_t y = part->y; y < MIN(part->y + grid.height, size.height); y++) {
            for (uint32_t x = part->x; x < MIN(part->x + grid.width, size.width); x++) {
                tiles[(size_t)y * width + x] = cfs_layer_tile(
                    &scene->layers[layer], cfs_grid_cell(&grid, x - part->x, y - part->y));
            }
        }
    }
    return tiles;
}

cfs_picture *cfs_scene_draw_layers(const struct cfs_scene *scene, GError **error)
{
    uint32_t width = 0, height = 0;
    cfs_scene_measure(scene, &width, &height);
    cfs_picture *picture = cfs_tileset_new_picture(&scene->layers[0].tileset, width, height, error);
    for (size_t i = 0; picture && i < scene->layer_count; i++) {
        g_autofree uint32_t *tiles = cfs_scene_tiles(scene, i);
        cfs_tileset_draw(&scene->layers[i].tileset, tiles, width, height, picture->canvas);
    }
    return picture;
}

cfs_picture *cfs_scene_draw(const struct cfs_scene *scene, GError **error)
{
    if (!cfs_scene_check(scene, error)) {
        return NULL;
    }
    cfs_picture *picture = scene->draw              ? scene->draw(scene, error)
                           : scene->layer_count > 0 ? cfs_scene_draw_layers(scene, error)
                                                    : cfs_tileset_draw_sheet(&scene->sheet, error);
    if (picture) {
        cfs_object_layers_draw(scene->objects, scene->object_layer_count, picture);
    }
    return picture;
}

struct cfs_grid cfs_layer_grid(const struct cfs_layer *layer)
{
    return cfs_asset_grid(layer->grid);
}

static uint32_t mask_of(const struct cfs_coding *coding)
{
    return coding->mask ? coding->mask : UINT32_MAX;
}

static int shift_of(const struct cfs_coding *coding)
{
    return g_bit_nth_lsf(mask_of(coding), -1);
}

uint32_t cfs_layer_tile(const struct cfs_layer *layer, uint32_t cell)
{
    const struct cfs_coding *coding = layer->coding;
    if (!coding) {
        return cell;
    }
    if (coding->tile_of) {
        return coding->tile_of(cell);
    }
    cell = (cell & mask_of(coding)) >> shift_of(coding);
    return coding->may_be_empty && cell == coding->empty_cell ? CFS_NO_TILE
                                                              : cell / MAX(coding->step, 1);
}

bool cfs_layer_put(const struct cfs_layer *layer, uint32_t *cell, uint32_t tile, GError **error)
{
    const struct cfs_coding plain = {.last_tile = largest_cell(layer->grid)};
    const struct cfs_coding *coding = layer->coding ? layer->coding : &plain;
    if (tile == cfs_layer_tile(layer, *cell)) {
        return true;
    }
    if (tile == CFS_NO_TILE && !coding->may_be_empty) {
        return cfs_fail(error, CFS_ERROR_INVALID, "a %s has no empty cells; paint a tile there",
                        layer->grid->kind->noun);
    }
    if (tile != CFS_NO_TILE && tile > coding->last_tile) {
        return cfs_fail(error, CFS_ERROR_INVALID, "there is no tile %u; use 0 to %u", tile,
                        coding->last_tile);
    }
    if (!coding->put) {
        uint32_t value = tile == CFS_NO_TILE ? coding->empty_cell : tile * MAX(coding->step, 1);
        *cell = (*cell & ~mask_of(coding)) | (value << shift_of(coding) & mask_of(coding));
        return true;
    }
    const char *refusal = coding->put(cell, tile);
    return !refusal || cfs_fail(error, CFS_ERROR_INVALID, "%s", refusal);
}

const struct cfs_asset *cfs_art_find(const cfs_catalog *catalog, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const struct cfs_asset *asset = cfs_catalog_find(catalog, path);
    for (guint i = 0; !asset && i < catalog->symlinks->len; i++) {
        const struct cfs_symlink *link = cfs_catalog_symlink(catalog, i);
        if (g_str_has_prefix(path, link->path)) {
            g_autofree char *target = g_strconcat(link->target, path + strlen(link->path), NULL);
            asset = cfs_catalog_find(catalog, target);
        }
    }
    return asset;
}
