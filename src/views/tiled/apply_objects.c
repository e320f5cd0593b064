/* Turns the object layers of a .tmx file into the scene's lists. */
#include "cartfs/views/rows.h"
#include "cartfs/views/tiled/object_row.h"
#include "cartfs/views/tiled/objects.h"
#include "cartfs/views/tiled/review.h"

struct reading {
    const struct cfs_scene *scene;
    const cfs_tmx *tmx;
    const struct cfs_tmx_layer *layer;
    const cfs_objects *old;
    GHashTable *by_id;      /* the layer's objects; NULL for an id that two of them have */
    GHashTable *pointed_at; /* a set of objects */
    GPtrArray *warnings;
};

static const struct cfs_tmx_object *object_at(const struct cfs_tmx_layer *layer, guint index)
{
    return &g_array_index(layer->objects, struct cfs_tmx_object, index);
}

static char *describe(const struct reading *reading, const struct cfs_tmx_object *object)
{
    return g_strdup_printf("layer \"%s\", object %u at %.0f,%.0f", reading->layer->name, object->id,
                           object->x, object->y);
}

/* NULL if it has none, or one that is not in its layer. */
static const struct cfs_tmx_object *target_of(const struct reading *reading,
                                              const struct cfs_tmx_object *object)
{
    const char *text = cfs_tmx_property(object->properties, CFS_TILED_TARGET);
    uint32_t id = 0;
    return text && cfs_tmx_number(CFS_TILED_TARGET, text, UINT32_MAX, &id, NULL) && id != 0
               ? g_hash_table_lookup(reading->by_id, GUINT_TO_POINTER(id))
               : NULL;
}

static void index_objects(const struct reading *reading)
{
    for (guint i = 0; i < reading->layer->objects->len; i++) {
        const struct cfs_tmx_object *object = object_at(reading->layer, i);
        gpointer id = GUINT_TO_POINTER(object->id);
        g_hash_table_insert(reading->by_id, id,
                            g_hash_table_contains(reading->by_id, id) ? NULL : (gpointer)object);
    }
    for (guint i = 0; i < reading->layer->objects->len; i++) {
        g_hash_table_add(reading->pointed_at,
                         (gpointer)target_of(reading, object_at(reading->layer, i)));
    }
}

/* Whether the object only marks a place. Such a point stays behind when its owner is deleted. */
static bool is_mark(const struct reading *reading, const struct cfs_tmx_object *object)
{
    return cfs_objects_have(reading->old, CFS_OBJECT_TARGET_X) &&
           !cfs_tmx_property(object->properties, CFS_TILED_TARGET) &&
           (g_ascii_strcasecmp(object->class_name, CFS_TILED_TARGET) == 0 ||
            g_hash_table_contains(reading->pointed_at, object));
}

static bool is_known(const struct reading *reading, const GArray *row)
{
    for (guint i = 0; i < reading->old->rows->len; i++) {
        if (memcmp(cfs_rows_at(reading->old->rows, i)->data, row->data,
                   row->len * sizeof(uint32_t)) == 0) {
            return true;
        }
    }
    return false;
}

/* "it" if no part of the object is on a map of that many tiles, "its target" if that is not, and
 * otherwise NULL. */
static const char *find_stray(const struct reading *reading, const GArray *row, uint32_t width,
                              uint32_t height)
{
    const struct cfs_tileset *tileset = &reading->scene->layers[0].tileset;
    struct cfs_point end = {(int64_t)width * tileset->tile_width,
                            (int64_t)height * tileset->tile_height};
    struct cfs_figure figure = cfs_objects_figure(reading->old, row);
    if (figure.origin.x >= end.x || figure.origin.x + MAX(figure.size.x, 1) <= 0 ||
        figure.origin.y >= end.y || figure.origin.y + MAX(figure.size.y, 1) <= 0) {
        return "it";
    }
    bool has_stray_target = figure.target.x < 0 || figure.target.x >= end.x ||
                            figure.target.y < 0 || figure.target.y >= end.y;
    return cfs_objects_have(reading->old, CFS_OBJECT_TARGET_X) && has_stray_target ? "its target"
                                                                                   : NULL;
}

/* A flaw that the list has already is let through, so that it does not block other edits. */
static bool check_row(const struct reading *reading, const GArray *row, GError **error)
{
    const struct cfs_object_layer *layer = reading->old->layer;
    uint32_t old_width = 0, old_height = 0;
    cfs_scene_measure(reading->scene, &old_width, &old_height);
    bool known = is_known(reading, row);
    const char *stray = find_stray(reading, row, reading->tmx->width, reading->tmx->height);
    if (stray && !(known && find_stray(reading, row, old_width, old_height))) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s is off the map; move it back, or delete the object", stray);
    }
    return known || !layer->shape->check || layer->shape->check(layer, row, error);
}

/* The property decides an object's kind, so renaming alone would silently do nothing. */
static void warn_of_other_name(const struct reading *reading, const struct cfs_tmx_object *object,
                               const GArray *row)
{
    const cfs_objects *old = reading->old;
    uint32_t kind = cfs_objects_value(old, row, CFS_OBJECT_KIND);
    const char *own = cfs_objects_kind_name(old, kind);
    uint32_t named = 0;
    if (cfs_objects_have(old, CFS_OBJECT_KIND) &&
        g_ascii_strcasecmp(own ? own : "", object->name) != 0 && is_known(reading, row) &&
        cfs_tiled_find_kind(old, object->name, &named) && named != kind) {
        g_autofree char *where = describe(reading, object);
        g_ptr_array_add(
            reading->warnings,
            g_strdup_printf(
                "%s: its name does not make it a \"%s\"; for that, set its property \"%s\" to %u",
                where, object->name, old->fields[old->columns[CFS_OBJECT_KIND]].name, named));
    }
}

static bool read_object(const struct reading *reading, const struct cfs_tmx_object *object,
                        cfs_rows *rows, GError **error)
{
    bool needs_target = cfs_objects_have(reading->old, CFS_OBJECT_TARGET_X);
    const struct cfs_tmx_object *target = needs_target ? target_of(reading, object) : NULL;
    if (needs_target && !target) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "it has no target; add a point to this layer, and give the object a "
                        "property \"" CFS_TILED_TARGET "\" of type object that refers to it");
    }
    g_autofree uint32_t *zeros = g_new0(uint32_t, reading->old->field_count);
    GArray *row = cfs_rows_add(rows, zeros, reading->old->field_count);
    if (!cfs_tiled_read_row(reading->old, object, target, row, error) ||
        !check_row(reading, row, error)) {
        return false;
    }
    warn_of_other_name(reading, object, row);
    return true;
}

static cfs_rows *read_rows(const struct reading *reading, GError **error)
{
    g_autoptr(cfs_rows) rows = cfs_rows_new();
    index_objects(reading);
    for (guint i = 0; i < reading->layer->objects->len; i++) {
        const struct cfs_tmx_object *object = object_at(reading->layer, i);
        if (!is_mark(reading, object) && !read_object(reading, object, rows, error)) {
            g_autofree char *where = describe(reading, object);
            g_prefix_error(error, "%s: ", where);
            return NULL;
        }
    }
    return g_steal_pointer(&rows);
}

/* A list that is too flawed to be joined again must not block the rest of the map while it is
 * unchanged. One that is kept in a grid has no content of its own to fall back on. */
static bool change_list(const cfs_objects *old, const cfs_rows *rows, cfs_changes *changes,
                        GError **error)
{
    bool may_be_left =
        old->layer->asset->kind->shape.type != CFS_SHAPE_GRID && cfs_rows_equal(rows, old->rows);
    return cfs_object_layer_change(old->layer, rows, changes, may_be_left ? NULL : error) ||
           may_be_left;
}

static bool apply_layer(const struct cfs_scene *scene, const cfs_tmx *tmx,
                        const struct cfs_tmx_layer *layer, const struct cfs_object_layer *list,
                        cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_objects) old = cfs_objects_read(list);
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) pointed_at = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const struct reading reading = {scene, tmx, layer, old, by_id, pointed_at, warnings};
    g_autoptr(cfs_rows) rows = read_rows(&reading, error);
    if (!rows) {
        return false;
    }
    guint first = changes->len;
    if (!change_list(old, rows, changes, error)) {
        g_prefix_error(error, "layer \"%s\": ", layer->name);
        return false;
    }
    g_autofree char *sum = cfs_tiled_sum_rows(rows);
    for (guint i = first; i < changes->len; i++) {
        ((struct cfs_change *)changes->pdata[i])->yields =
            g_strcmp0(cfs_tmx_property(layer->properties, CFS_TILED_SUM), sum) == 0;
    }
    for (guint i = 0; i < warnings->len; i++) {
        cfs_changes_warn(changes, "%s", (const char *)warnings->pdata[i]);
    }
    static const char *const known[] = {CFS_TILED_SUM, NULL};
    return cfs_tiled_review_properties(tmx, layer, known, changes, error);
}

bool cfs_tiled_apply_objects(const struct cfs_scene *scene, const cfs_tmx *tmx,
                             cfs_changes *changes, GError **error)
{
    const struct cfs_tmx_layer *found[CFS_OBJECT_LAYER_LIMIT] = {0};
    for (guint i = 0; i < tmx->object_layers->len; i++) {
        const struct cfs_tmx_layer *layer =
            &g_array_index(tmx->object_layers, struct cfs_tmx_layer, i);
        size_t list = 0;
        while (list < scene->object_layer_count &&
               (found[list] || g_ascii_strcasecmp(scene->objects[list].name, layer->name) != 0)) {
            list++;
        }
        if (list == scene->object_layer_count) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the game cannot store the object layer \"%s\"; keep to the layers "
                            "that this map came with",
                            layer->name);
        }
        found[list] = layer;
    }
    for (size_t i = 0; i < scene->object_layer_count; i++) {
        if (found[i] && !cfs_object_layer_is_guide(&scene->objects[i]) &&
            !apply_layer(scene, tmx, found[i], &scene->objects[i], changes, error)) {
            return false;
        }
    }
    return true;
}
