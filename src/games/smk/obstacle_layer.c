/* A race's obstacles as objects. The list is a fixed run of slots for each group, and a slot that
 * holds 0 is empty. */
#include "cartfs/draw/graphics.h"
#include "cartfs/games/smk/layers.h"

/* The first three are the fields of the list's own records. */
enum column {
    X,
    Y,
    MOTION,
    GROUP,
    SKIP, /* the empty slots between the object and the one before it in its group */
    COLUMNS,
    RECORD_FIELDS = GROUP,
};

enum {
    SLOTS = 32,
    LAST_MOTION = 3,
};

/* Group 0 is the last eight words, which the game is not known to read. */
static const struct group {
    const char *name;
    uint32_t first_slot, slot_count;
} groups[] = {
    {"unused word", 24, 8}, {"obstacle 1", 0, 4},  {"obstacle 2", 4, 4},
    {"obstacle 3", 8, 4},   {"obstacle 4", 12, 4}, {"Match Race object", 16, 8},
};

static const char *group_label(uint32_t group)
{
    return group < G_N_ELEMENTS(groups) ? groups[group].name : NULL;
}

static const struct cfs_field fields[COLUMNS] = {
    [X] = {.name = "x", .width = 1},
    [Y] = {.name = "y", .width = 1},
    [MOTION] = {.name = "motion", .width = 1},
    [GROUP] = {.name = "group", .width = 1, .label = group_label},
    [SKIP] = {.name = "skip", .width = 1},
};

static bool is_empty(const uint32_t *values)
{
    return values[X] == 0 && values[Y] == 0 && values[MOTION] == 0;
}

static void split(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    g_autoptr(cfs_rows) records = cfs_rows_split(layer->asset, cfs_asset_content(layer->asset));
    for (uint32_t group = 0; group < G_N_ELEMENTS(groups); group++) {
        uint32_t skip = 0;
        for (uint32_t i = 0; i < groups[group].slot_count; i++) {
            const uint32_t *record =
                cfs_row_values(cfs_rows_at(records, groups[group].first_slot + i));
            const uint32_t values[COLUMNS] = {record[X], record[Y], record[MOTION], group, skip};
            skip = is_empty(values) ? skip + 1 : 0;
            if (!is_empty(values)) {
                cfs_rows_add(rows, values, COLUMNS);
            }
        }
    }
}

static bool join(const struct cfs_object_layer *layer, const cfs_rows *rows, cfs_changes *changes,
                 GError **error)
{
    uint32_t slots[SLOTS][RECORD_FIELDS] = {0};
    uint32_t used[G_N_ELEMENTS(groups)] = {0};
    for (guint i = 0; i < rows->len; i++) {
        const uint32_t *values = cfs_row_values(cfs_rows_at(rows, i));
        const struct group *group = &groups[values[GROUP]];
        uint32_t slot = used[values[GROUP]] + values[SKIP];
        if (slot >= group->slot_count) {
            return cfs_fail(error, CFS_ERROR_TOO_BIG,
                            "the object at %u,%u is one too many for group %u, which holds %u; "
                            "delete one, or change its group",
                            values[X] * CFS_TILE_SIDE, values[Y] * CFS_TILE_SIDE, values[GROUP],
                            group->slot_count);
        }
        memcpy(slots[group->first_slot + slot], values, sizeof *slots);
        used[values[GROUP]] = slot + 1;
    }
    g_autoptr(cfs_rows) records = cfs_rows_new();
    for (size_t slot = 0; slot < SLOTS; slot++) {
        cfs_rows_add(records, slots[slot], RECORD_FIELDS);
    }
    return cfs_rows_change(layer->asset, records, changes, error);
}

static bool check(const struct cfs_object_layer *layer G_GNUC_UNUSED, const GArray *row,
                  GError **error)
{
    const uint32_t *values = cfs_row_values(row);
    if (!group_label(values[GROUP])) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "there is no group %u; use 1 to 4, or 5 for Match Race", values[GROUP]);
    }
    if (values[MOTION] > LAST_MOTION) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "there is no motion %u; use 0 for across, 1 for up and down, or 2 for still",
            values[MOTION]);
    }
    return !is_empty(values) ||
           cfs_fail(error, CFS_ERROR_INVALID, "the map's first tile stands for no object; move it");
}

const struct cfs_object_shape cfs_smk_obstacle_objects = {
    .roles = {[CFS_OBJECT_X] = "x", [CFS_OBJECT_Y] = "y", [CFS_OBJECT_KIND] = "group"},
    .unit = CFS_TILE_SIDE,
    .rare_fields = 1U << SKIP,
    .colour = {0xFF, 0x50, 0xFF, 0xFF},
    .fields = fields,
    .field_count = COLUMNS,
    .split = split,
    .join = join,
    .check = check,
};
