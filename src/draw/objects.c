#include "cartfs/draw/objects.h"

cfs_objects *cfs_objects_read(const struct cfs_object_layer *layer)
{
    const struct cfs_object_shape *shape = layer->shape;
    const struct cfs_record_shape *records = &layer->asset->kind->shape.records;
    cfs_objects *objects = g_new(cfs_objects, 1);
    objects->layer = layer;
    objects->fields = shape->split ? shape->fields : records->fields;
    objects->field_count = shape->split ? shape->field_count : records->field_count;
    for (size_t role = 0; role < CFS_OBJECT_ROLES; role++) {
        objects->columns[role] =
            cfs_field_index(objects->fields, objects->field_count, shape->roles[role]);
    }
    if (shape->split) {
        objects->rows = cfs_rows_new();
        shape->split(layer, objects->rows);
    } else {
        objects->rows = cfs_rows_split(layer->asset, cfs_asset_content(layer->asset));
    }
    return objects;
}

void cfs_objects_free(cfs_objects *objects)
{
    g_ptr_array_unref(objects->rows);
    g_free(objects);
}

bool cfs_objects_is_property(const cfs_objects *objects, size_t column)
{
    for (size_t role = 0; role < CFS_OBJECT_ROLES; role++) {
        if (objects->columns[role] == column) {
            return false;
        }
    }
    return true;
}

const char *cfs_objects_kind_name(const cfs_objects *objects, uint32_t kind)
{
    if (objects->layer->shape->kind_name) {
        return objects->layer->shape->kind_name(objects->layer, kind);
    }
    const struct cfs_field *field = &objects->fields[objects->columns[CFS_OBJECT_KIND]];
    return cfs_objects_have(objects, CFS_OBJECT_KIND) && field->label ? field->label(kind) : NULL;
}

/* Where a path is set twice, the later change takes the place of the earlier one. */
static void drop_replaced(cfs_changes *changes, guint first_new)
{
    for (guint i = changes->len; i-- > first_new;) {
        for (guint earlier = 0; earlier < first_new; earlier++) {
            struct cfs_change *old = changes->pdata[earlier];
            if (g_str_equal(old->path, cfs_changes_at(changes, i)->path)) {
                changes->pdata[earlier] = changes->pdata[i];
                changes->pdata[i] = old;
                g_ptr_array_remove_index(changes, i);
                break;
            }
        }
    }
}

bool cfs_object_layer_change(const struct cfs_object_layer *layer, const cfs_rows *rows,
                             cfs_changes *changes, GError **error)
{
    guint first_new = changes->len;
    bool joined = layer->shape->join ? layer->shape->join(layer, rows, changes, error)
                                     : cfs_rows_change(layer->asset, rows, changes, error);
    drop_replaced(changes, first_new);
    return joined;
}

/* The values of `role` and the role after it, times `unit`. */
static struct cfs_point pair_of(const cfs_objects *objects, const GArray *row,
                                enum cfs_object_role role, int64_t unit)
{
    return (struct cfs_point){(int32_t)cfs_objects_value(objects, row, role) * unit,
                              (int32_t)cfs_objects_value(objects, row, role + 1) * unit};
}

struct cfs_figure cfs_objects_figure(const cfs_objects *objects, const GArray *row)
{
    const struct cfs_object_shape *shape = objects->layer->shape;
    struct cfs_figure figure = {
        .outline = MIN(cfs_objects_value(objects, row, CFS_OBJECT_OUTLINE), CFS_OUTLINE_POINT),
        .origin = pair_of(objects, row, CFS_OBJECT_X, shape->unit),
        .size = pair_of(objects, row, CFS_OBJECT_WIDTH, shape->unit),
        .target = pair_of(objects, row, CFS_OBJECT_TARGET_X, shape->target_unit),
    };
    figure.target.x += shape->target_unit / 2;
    figure.target.y += shape->target_unit / 2;
    if (!cfs_objects_have(objects, CFS_OBJECT_WIDTH) && shape->unit == 1) {
        figure.outline = CFS_OUTLINE_POINT;
    } else if (!cfs_objects_have(objects, CFS_OBJECT_WIDTH)) {
        figure.size = (struct cfs_point){shape->unit, shape->unit};
    }
    return figure;
}

size_t cfs_figure_corners(const struct cfs_figure *figure, struct cfs_point corners[4])
{
    size_t count = 0;
    /* These count clockwise from the top left, as the triangles do. */
    for (uint32_t corner = 0; corner < 4; corner++) {
        bool is_cut = figure->outline == CFS_OUTLINE_TOP_LEFT + (corner + 2) % 4;
        if (!is_cut) {
            corners[count++] = (struct cfs_point){
                figure->origin.x + (corner == 1 || corner == 2 ? figure->size.x : 0),
                figure->origin.y + (corner >= 2 ? figure->size.y : 0),
            };
        }
    }
    return count;
}
