/* Starts and the lap line as objects. Each is one record, so its objects can be moved, but not
 * added or deleted. */
#include "cartfs/games/smk/layers.h"
#include "cartfs/games/smk/layout.h"

enum {
    RECORD_FIELDS = 4,  /* in any of the three records, at most */
    LINE_THICKNESS = 4, /* pixels; Tiled cannot pick up a rectangle with no height */
};

enum column {
    X,
    Y,
    DETAIL, /* a race start's second column, or else which of the record's two objects it is */
    WIDTH,
    HEIGHT,
    COLUMNS
};

#define START_COLOUR                                                                               \
    {                                                                                              \
        0x50, 0xFF, 0x50, 0xFF                                                                     \
    }

static void read_record(const struct cfs_object_layer *layer, uint32_t record[RECORD_FIELDS])
{
    g_autoptr(cfs_rows) records = cfs_rows_split(layer->asset, cfs_asset_content(layer->asset));
    const GArray *row = cfs_rows_at(records, 0);
    memcpy(record, cfs_row_values(row), row->len * sizeof *record);
}

static bool write_record(const struct cfs_object_layer *layer, const uint32_t record[RECORD_FIELDS],
                         cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_rows) records = cfs_rows_new();
    cfs_rows_add(records, record, layer->asset->kind->shape.records.field_count);
    return cfs_rows_change(layer->asset, records, changes, error);
}

/* Finds the rows whose DETAIL is 1 and 2, which must be the only ones. */
static bool find_pair(const struct cfs_object_layer *layer, const cfs_rows *rows,
                      const uint32_t *pair[2], GError **error)
{
    pair[0] = pair[1] = NULL;
    for (guint i = 0; i < rows->len; i++) {
        const uint32_t *values = cfs_row_values(cfs_rows_at(rows, i));
        if (values[DETAIL] == 1 || values[DETAIL] == 2) {
            pair[values[DETAIL] - 1] = values;
        }
    }
    const struct cfs_field *field = &layer->shape->fields[DETAIL];
    if (rows->len != 2 || !pair[0] || !pair[1]) {
        cfs_error_set(
            error, CFS_ERROR_INVALID,
            "it needs one \"%s\", one \"%s\" and nothing else; move those, and add or delete none",
            field->label(1), field->label(2));
        return false;
    }
    return true;
}

static void split_race(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    uint32_t record[RECORD_FIELDS] = {0};
    read_record(layer, record);
    record[DETAIL] = (uint32_t)(int32_t)(int16_t)record[DETAIL];
    cfs_rows_add(rows, record, DETAIL + 1);
}

static bool join_race(const struct cfs_object_layer *layer, const cfs_rows *rows,
                      cfs_changes *changes, GError **error)
{
    if (rows->len != 1) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "it has %u objects, but a race has one pole position; move that, and add "
                        "or delete none",
                        rows->len);
    }
    const uint32_t *values = cfs_row_values(cfs_rows_at(rows, 0));
    const uint32_t record[RECORD_FIELDS] = {values[X], values[Y], (uint16_t)values[DETAIL]};
    return write_record(layer, record, changes, error);
}

static bool check_race(const struct cfs_object_layer *layer G_GNUC_UNUSED, const GArray *row,
                       GError **error)
{
    int32_t distance = (int32_t)cfs_row_value(row, DETAIL);
    return distance == (int16_t)distance ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "its second column is %d pixels away; keep that on the map", distance);
}

static const char *name_pole(const struct cfs_object_layer *layer G_GNUC_UNUSED,
                             uint32_t kind G_GNUC_UNUSED)
{
    return "pole position";
}

static const struct cfs_field race_fields[] = {
    [X] = {.name = "x", .width = 2},
    [Y] = {.name = "y", .width = 2},
    [DETAIL] = {.name = "second-column", .width = 4},
};

const struct cfs_object_shape cfs_smk_race_start_objects = {
    .roles = {[CFS_OBJECT_X] = "x", [CFS_OBJECT_Y] = "y"},
    .unit = 1,
    .colour = START_COLOUR,
    .fields = race_fields,
    .field_count = G_N_ELEMENTS(race_fields),
    .split = split_race,
    .join = join_race,
    .kind_name = name_pole,
    .check = check_race,
};

/* The record's fields are x and y of player 1, then of player 2, in whatever order they are stored.
 */
static void split_battle(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    uint32_t record[RECORD_FIELDS] = {0};
    read_record(layer, record);
    cfs_rows_add(rows, (const uint32_t[]){record[0], record[1], 1}, DETAIL + 1);
    cfs_rows_add(rows, (const uint32_t[]){record[2], record[3], 2}, DETAIL + 1);
}

static bool join_battle(const struct cfs_object_layer *layer, const cfs_rows *rows,
                        cfs_changes *changes, GError **error)
{
    const uint32_t *players[2];
    if (!find_pair(layer, rows, players, error)) {
        return false;
    }
    const uint32_t record[RECORD_FIELDS] = {players[0][X], players[0][Y], players[1][X],
                                            players[1][Y]};
    return write_record(layer, record, changes, error);
}

static const char *player_label(uint32_t player)
{
    return player == 1 ? "player 1" : player == 2 ? "player 2" : NULL;
}

static const struct cfs_field battle_fields[] = {
    [X] = {.name = "x", .width = 2},
    [Y] = {.name = "y", .width = 2},
    [DETAIL] = {.name = "player", .width = 1, .label = player_label},
};

const struct cfs_object_shape cfs_smk_battle_start_objects = {
    .roles = {[CFS_OBJECT_X] = "x", [CFS_OBJECT_Y] = "y", [CFS_OBJECT_KIND] = "player"},
    .unit = 1,
    .colour = START_COLOUR,
    .fields = battle_fields,
    .field_count = G_N_ELEMENTS(battle_fields),
    .split = split_battle,
    .join = join_battle,
};

/* The record is the line's y in pixels, then its area's first cell, width and height. The line has
 * no x of its own, and is shown as wide as the area. */
static void split_lap_line(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    uint32_t record[RECORD_FIELDS] = {0};
    read_record(layer, record);
    uint32_t left = record[1] % CFS_SMK_CELLS * CFS_SMK_CELL_PIXELS;
    uint32_t top = record[1] / CFS_SMK_CELLS * CFS_SMK_CELL_PIXELS;
    uint32_t width = record[2] * CFS_SMK_CELL_PIXELS;
    cfs_rows_add(rows, (const uint32_t[]){left, top, 1, width, record[3] * CFS_SMK_CELL_PIXELS},
                 COLUMNS);
    cfs_rows_add(rows, (const uint32_t[]){left, record[0], 2, width, LINE_THICKNESS}, COLUMNS);
}

/* A position that is negative by more than half a cell gives a cell far off the map. */
static uint32_t nearest_cell(uint32_t pixels)
{
    return (pixels + CFS_SMK_CELL_PIXELS / 2) / CFS_SMK_CELL_PIXELS;
}

static bool join_lap_line(const struct cfs_object_layer *layer, const cfs_rows *rows,
                          cfs_changes *changes, GError **error)
{
    const uint32_t *parts[2];
    if (!find_pair(layer, rows, parts, error)) {
        return false;
    }
    const uint32_t *area = parts[0];
    const uint32_t record[RECORD_FIELDS] = {
        parts[1][Y], nearest_cell(area[Y]) * CFS_SMK_CELLS + nearest_cell(area[X]),
        nearest_cell(area[WIDTH]), nearest_cell(area[HEIGHT])};
    return write_record(layer, record, changes, error);
}

static bool check_lap_line(const struct cfs_object_layer *layer G_GNUC_UNUSED, const GArray *row,
                           GError **error)
{
    const uint32_t *values = cfs_row_values(row);
    if (values[DETAIL] != 1) {
        return values[Y] < CFS_SMK_PIXELS ||
               cfs_fail(error, CFS_ERROR_INVALID, "its top edge is off the map; move it back");
    }
    if (MAX(nearest_cell(values[X]), nearest_cell(values[Y])) >= CFS_SMK_CELLS) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "its top left corner is off the map; move it back");
    }
    uint32_t width = nearest_cell(values[WIDTH]), height = nearest_cell(values[HEIGHT]);
    return (MIN(width, height) > 0 && MAX(width, height) <= CFS_SMK_CELLS) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "it is %ux%u cells of %d pixels; give it sides of 1 to %d", width, height,
                    CFS_SMK_CELL_PIXELS, CFS_SMK_CELLS);
}

static const char *part_label(uint32_t part)
{
    return part == 1 ? "lap area" : part == 2 ? "lap line" : NULL;
}

static const struct cfs_field lap_line_fields[COLUMNS] = {
    [X] = {.name = "x", .width = 4},
    [Y] = {.name = "y", .width = 4},
    [DETAIL] = {.name = "part", .width = 1, .label = part_label},
    [WIDTH] = {.name = "width", .width = 2},
    [HEIGHT] = {.name = "height", .width = 2},
};

const struct cfs_object_shape cfs_smk_lap_line_objects = {
    .roles =
        {
            [CFS_OBJECT_X] = "x",
            [CFS_OBJECT_Y] = "y",
            [CFS_OBJECT_WIDTH] = "width",
            [CFS_OBJECT_HEIGHT] = "height",
            [CFS_OBJECT_KIND] = "part",
        },
    .unit = 1,
    .colour = {0xFF, 0x30, 0x30, 0xFF},
    .fields = lap_line_fields,
    .field_count = COLUMNS,
    .split = split_lap_line,
    .join = join_lap_line,
    .check = check_lap_line,
};
