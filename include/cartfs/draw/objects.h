/* Objects are the things that stand on a map: enemies, items, starts, areas and links. Each is a
 * row of numbers. A game says which of its fields are the position, size and kind, and in what
 * units. The views do the rest, and show every other field as a property of the object. */
#pragma once

#include "cartfs/catalog/catalog.h"
#include "cartfs/draw/picture.h"

enum {
    CFS_OBJECT_LAYER_LIMIT = 6 /* on one map */
};

/* A triangle is half of the object's rectangle, and is named after the corner with its right angle.
 */
enum cfs_outline {
    CFS_OUTLINE_RECTANGLE,
    CFS_OUTLINE_TOP_LEFT,
    CFS_OUTLINE_TOP_RIGHT,
    CFS_OUTLINE_BOTTOM_RIGHT,
    CFS_OUTLINE_BOTTOM_LEFT,
    CFS_OUTLINE_POINT,
};

/* The fields that have a meaning to the views. Only x and y are required. Any field that is four
 * bytes wide is signed. */
enum cfs_object_role {
    CFS_OBJECT_X, /* of the top left corner */
    CFS_OBJECT_Y,
    CFS_OBJECT_WIDTH, /* without a size an object is one unit square, or a point if that is 1 */
    CFS_OBJECT_HEIGHT,
    CFS_OBJECT_OUTLINE, /* an enum cfs_outline; needs a size */
    CFS_OBJECT_KIND,
    CFS_OBJECT_TARGET_X, /* the place that the object points at, which is dragged separately */
    CFS_OBJECT_TARGET_Y,
    CFS_OBJECT_ROLES,
};

struct cfs_object_layer;

struct cfs_object_shape {
    const char *roles[CFS_OBJECT_ROLES]; /* the name of the field that has each; or NULL */
    uint16_t unit, target_unit;          /* the pixels in one step of a position or size; not 0 */
    uint32_t rare_fields;     /* a bit for each field whose property is left out while it is 0 */
    struct cfs_colour colour; /* of its marks. With an alpha of 0, pictures do not mark it */

    /* Without these four, the rows are the asset's own records. Those must have no tail, and their
     * fields should cover every bit: what is not in a row stays at its offset when the rows move.
     *
     * `split` must take any content. `join` gets values that fit their widths, with 0 for a missing
     * property. `changes` already holds what the map's tiles and earlier layers say; setting one of
     * those paths again replaces it. Without `join` the layer is only a guide: it is locked, and
     * never read back. */
    const struct cfs_field *fields;
    size_t field_count;
    void (*split)(const struct cfs_object_layer *layer, cfs_rows *rows);
    bool (*join)(const struct cfs_object_layer *layer, const cfs_rows *rows, cfs_changes *changes,
                 GError **error);

    /* The rest is optional. */

    /* Replaces the kind field's `label`, for names that depend on the image. */
    const char *(*kind_name)(const struct cfs_object_layer *layer, uint32_t kind);

    /* Text to show on row `index` in place of its kind's name, such as where a door leads; or NULL.
     * The caller frees it. */
    char *(*caption)(const struct cfs_object_layer *layer, const GArray *row, size_t index);

    /* Refuses a row, such as one of an unknown kind; the view adds the object's coordinates to the
     * message. It is not asked about a row that the list has already. */
    bool (*check)(const struct cfs_object_layer *layer, const GArray *row, GError **error);
};

struct cfs_object_layer {
    const char *name; /* a literal, or a string that the catalog outlives */
    const struct cfs_object_shape *shape;
    const struct cfs_asset *asset; /* that holds the list */

    /* For the shape's functions. */
    const cfs_catalog *catalog;
    const void *detail;
};

/* A layer's rows, with its shape's roles looked up. */
typedef struct cfs_objects {
    const struct cfs_object_layer *layer;
    const struct cfs_field *fields;
    size_t field_count;
    size_t columns[CFS_OBJECT_ROLES]; /* each role's index in a row; `field_count` if it has none */
    cfs_rows *rows;
} cfs_objects;

cfs_objects *cfs_objects_read(const struct cfs_object_layer *layer);
void cfs_objects_free(cfs_objects *objects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_objects, cfs_objects_free)

static inline bool cfs_objects_have(const cfs_objects *objects, enum cfs_object_role role)
{
    return objects->columns[role] < objects->field_count;
}

/* The row's value for a role; 0 if no field has that role. */
static inline uint32_t cfs_objects_value(const cfs_objects *objects, const GArray *row,
                                         enum cfs_object_role role)
{
    return cfs_objects_have(objects, role) ? cfs_row_value(row, objects->columns[role]) : 0;
}

/* Whether the field at `column` has no role. */
bool cfs_objects_is_property(const cfs_objects *objects, size_t column);

/* NULL if the kind has no name. */
const char *cfs_objects_kind_name(const cfs_objects *objects, uint32_t kind);

static inline bool cfs_object_layer_is_guide(const struct cfs_object_layer *layer)
{
    return layer->shape->split && !layer->shape->join;
}

/* Adds to `changes` what makes `rows` the layer's list. The layer must not be a guide. */
bool cfs_object_layer_change(const struct cfs_object_layer *layer, const cfs_rows *rows,
                             cfs_changes *changes, GError **error);

struct cfs_point {
    int64_t x, y;
};

/* Where an object is, in pixels. */
struct cfs_figure {
    enum cfs_outline outline;
    struct cfs_point origin, size;
    struct cfs_point target; /* the middle of the target's unit square */
};

struct cfs_figure cfs_objects_figure(const cfs_objects *objects, const GArray *row);

/* Fills in the corners of a rectangle or triangle, clockwise, and returns their number. */
size_t cfs_figure_corners(const struct cfs_figure *figure, struct cfs_point corners[4]);
