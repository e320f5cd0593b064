#include "cartfs/views/tiled/object_row.h"

#include <inttypes.h>

#include "cartfs/views/tiled/box.h"
#include "cartfs/views/tiled/objects.h"

enum {
    NAMED_KIND_LIMIT = 0x400 /* later kinds are not looked for by name */
};

static int64_t divide_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static struct cfs_point divided(struct cfs_point point, int64_t rounding, int64_t divisor)
{
    return (struct cfs_point){divide_down(point.x + rounding, divisor),
                              divide_down(point.y + rounding, divisor)};
}

static struct cfs_point nearest_step(struct cfs_point point, int64_t unit)
{
    return divided(point, unit * CFS_SUBPIXELS / 2, unit * CFS_SUBPIXELS);
}

/* The unit square that holds the box's middle, or the nearest pixel if the unit is one pixel. */
static struct cfs_point square_of(const struct cfs_tiled_box *box, int64_t unit)
{
    struct cfs_point middle = {(box->low.x + box->high.x) / 2, (box->low.y + box->high.y) / 2};
    return unit == 1 ? nearest_step(middle, unit) : divided(middle, 0, unit * CFS_SUBPIXELS);
}

/* Sets the fields of `role` and of the role after it. */
static bool put_pair(const cfs_objects *objects, enum cfs_object_role role, struct cfs_point pair,
                     GArray *row, GError **error)
{
    for (size_t i = 0; i < 2; i++) {
        size_t column = objects->columns[role + i];
        const struct cfs_field *field = &objects->fields[column];
        int64_t value = i ? pair.y : pair.x;
        int64_t least = cfs_tiled_is_signed(field) ? INT32_MIN : 0;
        int64_t most = cfs_tiled_is_signed(field) ? INT32_MAX : cfs_field_largest(field);
        if (value < least || value > most) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "its %s would be %" PRId64
                            ", which is off the map or past what the game can store; move it back",
                            field->name, value);
        }
        g_array_index(row, uint32_t, column) = (uint32_t)value;
    }
    return true;
}

/* The size snaps by itself, so that dragging an object never resizes it. */
static bool read_place(const cfs_objects *objects, const struct cfs_tmx_object *object, GArray *row,
                       GError **error)
{
    struct cfs_tiled_box box;
    if (!cfs_tiled_box_of(object, &box, error)) {
        return false;
    }
    if (cfs_objects_have(objects, CFS_OBJECT_OUTLINE)) {
        g_array_index(row, uint32_t, objects->columns[CFS_OBJECT_OUTLINE]) = box.outline;
    } else if (box.outline != CFS_OUTLINE_RECTANGLE && box.outline != CFS_OUTLINE_POINT) {
        return cfs_fail(error, CFS_ERROR_INVALID, "this layer has no triangles; draw a rectangle");
    }
    int64_t unit = objects->layer->shape->unit;
    if (!cfs_objects_have(objects, CFS_OBJECT_WIDTH) || box.outline == CFS_OUTLINE_POINT) {
        return put_pair(objects, CFS_OBJECT_X, square_of(&box, unit), row, error);
    }
    struct cfs_point size = {box.high.x - box.low.x, box.high.y - box.low.y};
    return put_pair(objects, CFS_OBJECT_X, nearest_step(box.low, unit), row, error) &&
           put_pair(objects, CFS_OBJECT_WIDTH, nearest_step(size, unit), row, error);
}

static bool read_target(const cfs_objects *objects, const struct cfs_tmx_object *target,
                        GArray *row, GError **error)
{
    struct cfs_tiled_box box;
    return cfs_tiled_box_of(target, &box, error) &&
           put_pair(objects, CFS_OBJECT_TARGET_X,
                    square_of(&box, objects->layer->shape->target_unit), row, error);
}

/* A profile stores a space in a name as a hyphen, so either may be typed. */
static bool is_same_name(const char *a, const char *b)
{
    g_autofree char *left = g_strdelimit(g_strdup(a), " ", '-');
    g_autofree char *right = g_strdelimit(g_strdup(b), " ", '-');
    return g_ascii_strcasecmp(left, right) == 0;
}

bool cfs_tiled_find_kind(const cfs_objects *objects, const char *name, uint32_t *kind)
{
    const struct cfs_field *field = &objects->fields[objects->columns[CFS_OBJECT_KIND]];
    for (*kind = 0; *name && *kind <= MIN(cfs_field_largest(field), NAMED_KIND_LIMIT); ++*kind) {
        const char *known = cfs_objects_kind_name(objects, *kind);
        if (known && is_same_name(known, name)) {
            return true;
        }
    }
    return false;
}

/* A property may be of Tiled's type int, bool or string. */
static bool read_value(const struct cfs_field *field, const char *text, uint32_t *value,
                       GError **error)
{
    gint64 number = 0;
    if (g_str_equal(text, "true") || g_str_equal(text, "false")) {
        *value = g_str_equal(text, "true");
        return true;
    }
    if (cfs_tiled_is_signed(field) &&
        g_ascii_string_to_signed(text, 10, INT32_MIN, -1, &number, NULL)) {
        *value = (uint32_t)number;
        return true;
    }
    return cfs_tmx_number(field->name, text, cfs_field_largest(field), value, error);
}

/* The column of a property's field; `field_count` if it has none. */
static size_t column_of(const cfs_objects *objects, const char *name)
{
    size_t column = 0;
    while (column < objects->field_count &&
           !(cfs_tiled_is_property(objects, column) &&
             g_ascii_strcasecmp(objects->fields[column].name, name) == 0)) {
        column++;
    }
    return column;
}

/* An unknown property is refused, since it is most likely a known one that is misspelt. */
static bool read_properties(const cfs_objects *objects, const struct cfs_tmx_object *object,
                            GArray *row, GError **error)
{
    for (guint i = 0; i < object->properties->len; i++) {
        const struct cfs_tmx_property *property =
            &g_array_index(object->properties, struct cfs_tmx_property, i);
        if (cfs_tmx_property(object->properties, property->name) != property->value) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the property \"%s\" is there twice; keep one", property->name);
        }
        if (cfs_objects_have(objects, CFS_OBJECT_TARGET_X) &&
            g_ascii_strcasecmp(property->name, CFS_TILED_TARGET) == 0) {
            continue;
        }
        size_t column = column_of(objects, property->name);
        if (column == objects->field_count) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the game cannot store the property \"%s\"; correct or remove it",
                            property->name);
        }
        if (!read_value(&objects->fields[column], property->value,
                        &g_array_index(row, uint32_t, column), error)) {
            return false;
        }
    }
    return true;
}

/* An object without the property for its kind may have the kind as its name. */
static bool read_kind(const cfs_objects *objects, const struct cfs_tmx_object *object, GArray *row,
                      GError **error)
{
    size_t column = objects->columns[CFS_OBJECT_KIND];
    if (column == objects->field_count ||
        cfs_tmx_property(object->properties, objects->fields[column].name)) {
        return true;
    }
    return cfs_tiled_find_kind(objects, object->name, &g_array_index(row, uint32_t, column)) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "\"%s\" is no kind that cartfs knows; give it the property \"%s\", or copy an "
                    "object that has one",
                    object->name, objects->fields[column].name);
}

bool cfs_tiled_read_row(const cfs_objects *objects, const struct cfs_tmx_object *object,
                        const struct cfs_tmx_object *target, GArray *row, GError **error)
{
    return read_place(objects, object, row, error) &&
           (!target || read_target(objects, target, row, error)) &&
           read_properties(objects, object, row, error) && read_kind(objects, object, row, error);
}
