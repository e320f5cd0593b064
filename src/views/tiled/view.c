/* The Tiled view: a .tmx for each scene that has layers, with a PNG sheet of each tileset beside
 * it. */
#include "cartfs/views/view.h"

#include "cartfs/draw/png.h"
#include "cartfs/views/scenes.h"
#include "cartfs/views/tiled/scene.h"

#define EXTENSION ".tmx"

static void list(const cfs_snapshot *snapshot, GArray *files)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, NULL);
    g_autoptr(GHashTable) sheets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        bool writable = false;
        for (size_t layer = 0; layer < scene->layer_count; layer++) {
            writable |= !scene->layers[layer].grid->read_only;
            if (g_hash_table_add(sheets, cfs_tiled_sheet_path(scene, layer))) {
                struct cfs_view_file sheet = {cfs_tiled_sheet_path(scene, layer), false};
                g_array_append_val(files, sheet);
            }
        }
        for (size_t layer = 0; layer < scene->object_layer_count; layer++) {
            writable |= !scene->objects[layer].asset->read_only;
        }
        if (scene->layer_count > 0) {
            struct cfs_view_file map = {g_strconcat(scene->stem, EXTENSION, NULL), writable};
            g_array_append_val(files, map);
        }
    }
}

static const struct cfs_tileset *find_sheet(const cfs_scenes *scenes, const char *path)
{
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        for (size_t layer = 0; layer < scene->layer_count; layer++) {
            g_autofree char *sheet = cfs_tiled_sheet_path(scene, layer);
            if (g_str_equal(sheet, path)) {
                return &scene->layers[layer].tileset;
            }
        }
    }
    return NULL;
}

static const struct cfs_scene *find_map(const cfs_scenes *scenes, const char *path, GError **error)
{
    const struct cfs_scene *scene = cfs_scenes_find(scenes, path, EXTENSION);
    if (!scene || scene->layer_count == 0) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND, "there is no such map; list the folder");
        return NULL;
    }
    return scene;
}

static GBytes *render(const cfs_snapshot *snapshot, const char *path, GError **error)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, path);
    const struct cfs_tileset *tileset =
        g_str_has_suffix(path, EXTENSION) ? NULL : find_sheet(scenes, path);
    if (tileset) {
        g_autoptr(cfs_picture) sheet = cfs_tileset_draw_sheet(tileset, error);
        return sheet ? cfs_png_encode(sheet, error) : NULL;
    }
    const struct cfs_scene *scene = find_map(scenes, path, error);
    return scene ? cfs_tiled_write(scene, error) : NULL;
}

static bool parse(const cfs_snapshot *snapshot, const char *path, struct cfs_span content,
                  cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, path);
    const struct cfs_scene *scene = find_map(scenes, path, error);
    g_autoptr(cfs_tmx) tmx = scene ? cfs_tmx_read(content, error) : NULL;
    return tmx && cfs_tiled_apply(scene, tmx, changes, error);
}

const struct cfs_view cfs_view_tiled = {
    .name = "tiled",
    .list = list,
    .render = render,
    .parse = parse,
};
