/* AI areas as objects that point at their targets. */
#include "cartfs/games/smk/ai.h"
#include "cartfs/games/smk/layers.h"

enum {
    SPEED_MASK = 0x03,
    CROSSING_BIT = 0x80,
};

enum column {
    OUTLINE,
    X, /* of the top left corner, whatever the shape */
    Y,
    WIDTH,
    HEIGHT,
    TARGET_X,
    TARGET_Y,
    SPEED,
    CROSSING,
    OTHER_FLAGS,
    ODD_SHAPE, /* the stored shape of an area that no outline can show, which is then a rectangle */
    COLUMNS
};

static const struct cfs_field fields[COLUMNS] = {
    [OUTLINE] = {.name = "outline", .width = 1},
    [X] = {.name = "x", .width = 4},
    [Y] = {.name = "y", .width = 4},
    [WIDTH] = {.name = "width", .width = 1},
    [HEIGHT] = {.name = "height", .width = 1},
    [TARGET_X] = {.name = "target-x", .width = 1},
    [TARGET_Y] = {.name = "target-y", .width = 1},
    [SPEED] = {.name = "speed", .width = 1},
    [CROSSING] = {.name = "crossing", .width = 1},
    [OTHER_FLAGS] = {.name = "other-flags", .width = 1},
    [ODD_SHAPE] = {.name = "shape", .width = 1},
};

G_STATIC_ASSERT(CFS_SMK_TOP_LEFT == 2 * CFS_OUTLINE_TOP_LEFT &&
                CFS_SMK_BOTTOM_LEFT == 2 * CFS_OUTLINE_BOTTOM_LEFT);

static void split(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    g_autoptr(cfs_rows) records = cfs_rows_split(layer->asset, cfs_asset_content(layer->asset));
    for (guint i = 0; i < records->len; i++) {
        const uint32_t *record = cfs_row_values(cfs_rows_at(records, i));
        uint32_t shape = record[CFS_SMK_AI_SHAPE];
        uint32_t width = record[CFS_SMK_AI_WIDTH];
        uint32_t flags = record[CFS_SMK_AI_FLAGS];
        bool has_outline = cfs_smk_is_triangle(shape) && shape % 2 == 0 && width > 0;
        const uint32_t values[COLUMNS] = {
            [OUTLINE] = has_outline ? shape / 2 : CFS_OUTLINE_RECTANGLE,
            [X] = record[CFS_SMK_AI_X] - (cfs_smk_runs_left(shape) ? width - 1 : 0),
            [Y] = record[CFS_SMK_AI_Y] - (cfs_smk_runs_up(shape) ? width - 1 : 0),
            [WIDTH] = width,
            [HEIGHT] = record[CFS_SMK_AI_HEIGHT],
            [TARGET_X] = record[CFS_SMK_AI_TARGET_X],
            [TARGET_Y] = record[CFS_SMK_AI_TARGET_Y],
            [SPEED] = flags & SPEED_MASK,
            [CROSSING] = (flags & CROSSING_BIT) != 0,
            [OTHER_FLAGS] = flags & ~(uint32_t)(SPEED_MASK | CROSSING_BIT),
            [ODD_SHAPE] = has_outline ? 0 : shape,
        };
        cfs_rows_add(rows, values, COLUMNS);
    }
}

static void to_record(const uint32_t *values, uint32_t record[CFS_SMK_AI_FIELDS])
{
    uint32_t shape = values[ODD_SHAPE] ? values[ODD_SHAPE] : 2 * values[OUTLINE];
    record[CFS_SMK_AI_SHAPE] = shape;
    record[CFS_SMK_AI_X] = values[X] + (cfs_smk_runs_left(shape) ? values[WIDTH] - 1 : 0);
    record[CFS_SMK_AI_Y] = values[Y] + (cfs_smk_runs_up(shape) ? values[HEIGHT] - 1 : 0);
    record[CFS_SMK_AI_WIDTH] = values[WIDTH];
    record[CFS_SMK_AI_HEIGHT] = values[HEIGHT];
    record[CFS_SMK_AI_TARGET_X] = values[TARGET_X];
    record[CFS_SMK_AI_TARGET_Y] = values[TARGET_Y];
    record[CFS_SMK_AI_FLAGS] =
        values[SPEED] | (values[CROSSING] ? CROSSING_BIT : 0) | values[OTHER_FLAGS];
}

static bool join(const struct cfs_object_layer *layer, const cfs_rows *rows, cfs_changes *changes,
                 GError **error)
{
    g_autoptr(cfs_rows) records = cfs_rows_new();
    for (guint i = 0; i < rows->len; i++) {
        uint32_t record[CFS_SMK_AI_FIELDS];
        to_record(cfs_row_values(cfs_rows_at(rows, i)), record);
        cfs_rows_add(records, record, CFS_SMK_AI_FIELDS);
    }
    return cfs_rows_change(layer->asset, records, changes, error);
}

static bool check(const struct cfs_object_layer *layer G_GNUC_UNUSED, const GArray *row,
                  GError **error)
{
    const uint32_t *values = cfs_row_values(row);
    uint32_t record[CFS_SMK_AI_FIELDS];
    to_record(values, record);
    if (MIN(values[WIDTH], values[HEIGHT]) == 0 ||
        MAX(values[WIDTH], values[HEIGHT]) > CFS_SMK_CELLS) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "it is %ux%u cells of %d pixels; give it sides of 1 to %d", values[WIDTH],
                        values[HEIGHT], CFS_SMK_CELL_PIXELS, CFS_SMK_CELLS);
    }
    if (cfs_smk_is_triangle(record[CFS_SMK_AI_SHAPE]) && values[WIDTH] != values[HEIGHT]) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "it is %ux%u cells; give a triangle the same width and height",
                        values[WIDTH], values[HEIGHT]);
    }
    if (MAX(record[CFS_SMK_AI_X], record[CFS_SMK_AI_Y]) >= CFS_SMK_CELLS) {
        return cfs_fail(error, CFS_ERROR_INVALID, "its %s is off the map; move it back",
                        values[OUTLINE] ? "right angle" : "top left corner");
    }
    return (values[SPEED] <= SPEED_MASK && values[CROSSING] <= 1 &&
            !(values[OTHER_FLAGS] & (SPEED_MASK | CROSSING_BIT))) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "its flags do not fit; use a speed of 0 to 3, a crossing of 0 or 1, and bits 2 "
                    "to 6 for other flags");
}

/* Zones refer to areas by these numbers. */
static char *caption(const struct cfs_object_layer *layer G_GNUC_UNUSED,
                     const GArray *row G_GNUC_UNUSED, size_t index)
{
    return g_strdup_printf("%zu", index);
}

const struct cfs_object_shape cfs_smk_ai_objects = {
    .roles =
        {
            [CFS_OBJECT_X] = "x",
            [CFS_OBJECT_Y] = "y",
            [CFS_OBJECT_WIDTH] = "width",
            [CFS_OBJECT_HEIGHT] = "height",
            [CFS_OBJECT_OUTLINE] = "outline",
            [CFS_OBJECT_TARGET_X] = "target-x",
            [CFS_OBJECT_TARGET_Y] = "target-y",
        },
    .unit = CFS_SMK_CELL_PIXELS,
    .target_unit = CFS_SMK_PIXELS / CFS_SMK_MAP_SIDE,
    .rare_fields = 1U << OTHER_FLAGS | 1U << ODD_SHAPE,
    .colour = {0x40, 0xE0, 0xFF, 0xFF},
    .fields = fields,
    .field_count = COLUMNS,
    .split = split,
    .join = join,
    .caption = caption,
    .check = check,
};
