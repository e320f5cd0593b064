/* Turns a Tiled map into new content for a scene's assets. */
#include "cartfs/base/text.h"
#include "cartfs/views/tiled/map_changes.h"
#include "cartfs/views/tiled/objects.h"
#include "cartfs/views/tiled/parts.h"
#include "cartfs/views/tiled/review.h"
#include "cartfs/views/tiled/scene.h"

/* Finds the file's layer that corresponds to `target`, and removes it from `layers`. */
static const struct cfs_tmx_layer *take_layer(const struct cfs_scene *scene,
                                              const struct cfs_layer *target, GPtrArray *layers,
                                              GError **error)
{
    for (guint i = 0; scene->main_properties && i < layers->len; i++) {
        const struct cfs_tmx_layer *layer = layers->pdata[i];
        if (cfs_tmx_property(layer->properties, CFS_TILED_MAIN)) {
            return g_ptr_array_steal_index(layers, i);
        }
    }
    for (guint i = 0; i < layers->len; i++) {
        const struct cfs_tmx_layer *layer = layers->pdata[i];
        if (g_ascii_strcasecmp(layer->name, target->name) == 0 ||
            (scene->layer_count == 1 && layers->len == 1)) {
            return g_ptr_array_steal_index(layers, i);
        }
    }
    cfs_error_set(error, CFS_ERROR_INVALID, "there is no layer \"%s\"; give one that name",
                  target->name);
    return NULL;
}

static bool review_layers(const struct cfs_scene *scene, const struct cfs_tiled_source *sources,
                          cfs_changes *changes, GError **error)
{
    static const char *const none[] = {NULL};
    const char *const *known = scene->main_properties ? scene->main_properties : none;
    for (size_t i = 0; i < scene->layer_count; i++) {
        if (!cfs_tiled_review_properties(sources[i].tmx, sources[i].layer, known, changes, error)) {
            return false;
        }
        if (scene->main_properties) {
            cfs_tiled_review_main(scene, sources[i].tmx, sources[i].layer, changes);
        }
    }
    return true;
}

/* Adds the change to one grid, all of whose layers are among the `count` sources. */
static bool apply_grid(const struct cfs_tiled_source *sources, size_t count, cfs_changes *changes,
                       GError **error)
{
    const cfs_tmx *tmx = sources->tmx;
    const struct cfs_asset *asset = sources->target->grid;
    struct cfs_grid old = cfs_layer_grid(sources->target);
    if (!old.shape->size_width && !asset->size_path &&
        (tmx->width != old.width || tmx->height != old.height)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the map is %ux%u, but this %s is always %ux%u; undo the resize",
                        tmx->width, tmx->height, asset->kind->noun, old.width, old.height);
    }
    g_autofree uint32_t *cells = g_new(uint32_t, tmx->width * tmx->height);
    for (uint32_t at = 0; at < tmx->width * tmx->height; at++) {
        uint32_t x = at % tmx->width;
        uint32_t y = at / tmx->width;
        cells[at] = cfs_grid_cell(&old, x, y);
        for (size_t i = 0; i < count; i++) {
            if (!cfs_tiled_read_cell(&sources[i], x, y, &cells[at], error)) {
                return false;
            }
        }
    }
    return cfs_grid_change(asset, tmx->width, tmx->height, cells, changes, error);
}

static bool apply_grids(const struct cfs_scene *scene, const struct cfs_tiled_source *sources,
                        cfs_changes *changes, GError **error)
{
    for (size_t first = 0, end = 1; end <= scene->layer_count; end++) {
        if (end < scene->layer_count && scene->layers[end].grid == scene->layers[first].grid) {
            continue;
        }
        if (!apply_grid(&sources[first], end - first, changes, error)) {
            return false;
        }
        first = end;
    }
    return true;
}

/* The title is compared in its escaped form. If that is unchanged, the stored control characters
 * are kept and are not replaced by the text of their escapes. */
static bool apply_title(const struct cfs_scene *scene, const cfs_tmx *tmx, cfs_changes *changes,
                        GError **error)
{
    g_autofree char *old = scene->title ? cfs_text_show_line(scene->title->content) : NULL;
    const char *const own[] = {CFS_TILED_PARTS, old ? CFS_TILED_TITLE : NULL, NULL};
    /* People also put the main layer's properties on the map itself. */
    const char *const *known = scene->main_properties;
    if (!cfs_tiled_review_properties(tmx, NULL, known ? known : own, changes, error)) {
        return false;
    }
    const char *title = cfs_tmx_property(tmx->properties, CFS_TILED_TITLE);
    if (title && old && !g_str_equal(title, old)) {
        char *line = g_strconcat(title, "\n", NULL);
        g_autoptr(GBytes) content = g_bytes_new_take(line, strlen(line));
        cfs_changes_set(changes, scene->title->path, content);
    }
    return true;
}

/* Whatever its tileset is called, a map with tiles of another size was made for something else. */
static bool check_tile_size(const struct cfs_tileset *tileset, const cfs_tmx *tmx, GError **error)
{
    return (tmx->tile_width == 0 && tmx->tile_height == 0) ||
           (tmx->tile_width == tileset->other_side && tmx->tile_height == tileset->other_side) ||
           (tmx->tile_width == tileset->tile_width && tmx->tile_height == tileset->tile_height) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "the map's tiles are %ux%u, but this level's are %ux%u; see that it is the "
                    "right map, and set its tile size",
                    tmx->tile_width, tmx->tile_height, tileset->tile_width, tileset->tile_height);
}

bool cfs_tiled_apply(const struct cfs_scene *scene, const cfs_tmx *tmx, cfs_changes *changes,
                     GError **error)
{
    if (!check_tile_size(&scene->layers[0].tileset, tmx, error)) {
        return false;
    }
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (guint i = 0; i < tmx->layers->len; i++) {
        g_ptr_array_add(rest, cfs_tmx_layer_at(tmx, i));
    }
    struct cfs_tiled_source sources[CFS_LAYER_LIMIT] = {0};
    for (size_t i = 0; i < scene->layer_count; i++) {
        const struct cfs_layer *target = &scene->layers[i];
        sources[i] =
            (struct cfs_tiled_source){tmx, take_layer(scene, target, rest, error), target, scene};
        if (!sources[i].layer) {
            return false;
        }
    }
    if (rest->len > 0 && !scene->main_properties) {
        const struct cfs_tmx_layer *extra = rest->pdata[0];
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "layer \"%s\": the game cannot store another layer; merge it down or remove it",
            extra->name);
    }
    return (scene->list_parts ? cfs_tiled_apply_parts : apply_grids)(scene, sources, changes,
                                                                     error) &&
           cfs_tiled_apply_objects(scene, tmx, changes, error) &&
           review_layers(scene, sources, changes, error) &&
           apply_title(scene, tmx, changes, error) &&
           (!scene->main_properties ||
            cfs_tiled_apply_map_changes(scene, tmx, rest, changes, error));
}
