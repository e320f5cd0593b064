#include "cartfs/games/wily/enemies.h"

#include "cartfs/games/review.h"
#include "cartfs/games/wily/layout.h"
#include "cartfs/games/wily/names.h"
#include "cartfs/games/wily/store.h"

enum {
    /* The game's own limit is unknown. This only bounds what a stray pointer can make us read. */
    MOST_OBJECTS = 256,
    SCREEN_BOTTOM = CFS_WILY_SCREEN_HEIGHT * CFS_WILY_BLOCK_SIDE,
};

/* Each field is one byte, so its offset is also its index in a row. */
enum {
    FLIP = 4,
    BYTE_5 = 5,
    BYTE_6 = 6,
    BOSS_FIGHTS = 1, /* in byte 5 */
};

static size_t measure_list(struct cfs_span list)
{
    size_t at = 0;
    while (cfs_span_u8(list, at + CFS_WILY_OBJECT_ID) != 0) {
        at += CFS_WILY_OBJECT_SIZE;
    }
    return at + CFS_WILY_LIST_END_SIZE;
}

static const char *flip_name(uint32_t value)
{
    static const char *const names[] = {NULL, "mirrored", "upside down"};
    return value < G_N_ELEMENTS(names) ? names[value] : NULL;
}

static const struct cfs_field object_fields[] = {
    {.name = "number", .offset = 0, .width = 1},
    {.name = "id", .offset = CFS_WILY_OBJECT_ID, .width = 1, .label = cfs_wily_enemy_name},
    {.name = "x", .offset = CFS_WILY_OBJECT_X, .width = 1},
    {.name = "y", .offset = CFS_WILY_OBJECT_Y, .width = 1},
    {.name = "flip", .offset = FLIP, .width = 1, .label = flip_name},
    {.name = "byte5", .offset = BYTE_5, .width = 1},
    {.name = "byte6", .offset = BYTE_6, .width = 1},
    {.name = "mode", .offset = CFS_WILY_OBJECT_MODE, .width = 1},
};

/* Items are numbered apart from enemies, so the label of the id would be wrong. NULL for an enemy.
 */
static char *name_item(const GArray *row)
{
    if (cfs_row_value(row, CFS_WILY_OBJECT_MODE) != CFS_WILY_MODE_ITEM) {
        return NULL;
    }
    uint32_t id = cfs_row_value(row, CFS_WILY_OBJECT_ID);
    const char *name = cfs_wily_item_name(id);
    return name ? g_strconcat("item: ", name, NULL) : g_strdup_printf("item %02x", id);
}

static char *describe(const struct cfs_asset *asset G_GNUC_UNUSED, const GArray *row,
                      size_t index G_GNUC_UNUSED)
{
    return name_item(row);
}

static bool has_record(struct cfs_span list, struct cfs_span record)
{
    for (size_t at = 0; at < list.size; at += CFS_WILY_OBJECT_SIZE) {
        if (cfs_span_matches(list, at, record)) {
            return true;
        }
    }
    return false;
}

/* The game may have its own use for a boss that poses or an object out of sight, so only records
 * that the list does not have yet are checked. */
static bool validate(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                     struct cfs_span content, GPtrArray *warnings, GError **error G_GNUC_UNUSED)
{
    for (size_t at = 0; at + CFS_WILY_OBJECT_SIZE <= content.size; at += CFS_WILY_OBJECT_SIZE) {
        struct cfs_span record = cfs_span_slice(content, at, CFS_WILY_OBJECT_SIZE);
        if (has_record(cfs_asset_content(asset), record)) {
            continue;
        }
        uint8_t id = record.data[CFS_WILY_OBJECT_ID];
        uint8_t x = record.data[CFS_WILY_OBJECT_X];
        uint8_t y = record.data[CFS_WILY_OBJECT_Y];
        if (y >= SCREEN_BOTTOM) {
            cfs_warn(warnings, "the object at %u,%u is below the screen, which has %d rows", x, y,
                     SCREEN_BOTTOM);
        }
        if (cfs_wily_is_boss(id) && record.data[CFS_WILY_OBJECT_MODE] != CFS_WILY_MODE_ITEM &&
            record.data[BYTE_5] != BOSS_FIGHTS) {
            cfs_warn(warnings, "%s at %u,%u only poses unless its byte5 is 01",
                     cfs_wily_enemy_name(id), x, y);
        }
    }
    return true;
}

const struct cfs_kind cfs_wily_enemy_list_kind = {
    .noun = "enemy list",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {object_fields, G_N_ELEMENTS(object_fields), .size = CFS_WILY_OBJECT_SIZE,
                          .trailer = CFS_WILY_LIST_END_SIZE, .describe = describe}},
    .placement = CFS_WILY_MOVABLE,
    .length = CFS_LENGTH_STATED,
    .max_size = MOST_OBJECTS * CFS_WILY_OBJECT_SIZE + CFS_WILY_LIST_END_SIZE,
    .measure = measure_list,
    .validate = validate,
    .store = cfs_wily_store_member,
};

static char *caption(const struct cfs_object_layer *layer G_GNUC_UNUSED, const GArray *row,
                     size_t index G_GNUC_UNUSED)
{
    return name_item(row);
}

static bool check(const struct cfs_object_layer *layer G_GNUC_UNUSED, const GArray *row,
                  GError **error)
{
    return cfs_row_value(row, CFS_WILY_OBJECT_ID) != 0 ||
           cfs_fail(
               error, CFS_ERROR_INVALID,
               "its id is 0, which would end the list; give it a property \"id\" from 1 to 255");
}

const struct cfs_object_shape cfs_wily_object_shape = {
    .roles = {[CFS_OBJECT_X] = "x", [CFS_OBJECT_Y] = "y", [CFS_OBJECT_KIND] = "id"},
    .unit = 1,
    .target_unit = 1,
    .rare_fields = 1U << BYTE_6,
    .colour = {.red = 0xFF, .green = 0x33, .blue = 0x33},
    .caption = caption,
    .check = check,
};
