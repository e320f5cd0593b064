#include "cartfs/games/som/triggers.h"

#include "cartfs/games/review.h"
#include "cartfs/games/som/doors.h"
#include "cartfs/games/som/layers.h"
#include "cartfs/games/som/shift.h"

/* The low 12 bits of a trigger are an event, a door, or a move within the map. */
enum {
    TRIGGER_MASK = 0xFFF,
    FIRST_DOOR = 0x800,
    FIRST_MOVE = 0xC00,
};

static bool is_door(uint32_t trigger)
{
    return (trigger & TRIGGER_MASK) >= FIRST_DOOR && (trigger & TRIGGER_MASK) < FIRST_MOVE;
}

static const char *label_trigger(uint32_t trigger)
{
    if (is_door(trigger)) {
        return "door";
    }
    return (trigger & TRIGGER_MASK) < FIRST_DOOR ? "event" : "move";
}

static char *describe_effect(const struct cfs_som *som, uint32_t trigger)
{
    uint32_t number = trigger & TRIGGER_MASK;
    return is_door(trigger) ? cfs_som_describe_door(som, number - FIRST_DOOR)
                            : g_strdup_printf("%s %03x", label_trigger(trigger), number);
}

/* Says what sets the trigger off, and then what it does. */
static char *describe_row(const struct cfs_asset *asset, const GArray *row, size_t index)
{
    const struct cfs_som *som = asset->detail;
    const struct cfs_asset *header = som->maps[asset->slot].header;
    g_autofree char *effect = describe_effect(som, cfs_row_value(row, 0));
    if (!header) {
        return g_steal_pointer(&effect);
    }
    size_t first_door = cfs_som_header_first_door(cfs_asset_content(header));
    if (index >= first_door) {
        return g_strdup_printf("door tile %zu: %s", index - first_door + 1, effect);
    }
    if (first_door - index > cfs_som_header_trigger_tiles(cfs_asset_content(header))) {
        return g_strdup_printf("on entry: %s", effect);
    }
    return g_strdup_printf("tile %02zx: %s", CFS_SOM_HALF_TILES - (first_door - index), effect);
}

static bool has_word(struct cfs_span list, uint16_t word)
{
    for (size_t at = 0; at < list.size; at += CFS_SOM_WORD_SIZE) {
        if (cfs_span_le16(list, at) == word) {
            return true;
        }
    }
    return false;
}

static uint16_t last_word(struct cfs_span list)
{
    return cfs_span_le16(list, list.size - MIN(list.size, CFS_SOM_WORD_SIZE));
}

static bool check_length(const struct cfs_som *som, const struct cfs_asset *asset,
                         struct cfs_span content, GError **error)
{
    struct cfs_span old = cfs_asset_content(asset);
    if (content.size % CFS_SOM_WORD_SIZE != 0 && old.size % CFS_SOM_WORD_SIZE == 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%zu bytes, but each trigger has 2; write whole words", content.size);
    }
    if (content.size > MAX(old.size, CFS_SOM_TRIGGER_REACH)) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG, "it has %zu triggers; a map can use only %d",
                        content.size / CFS_SOM_WORD_SIZE,
                        CFS_SOM_TRIGGER_REACH / CFS_SOM_WORD_SIZE);
    }
    if (content.size == 0 && !som->lists.exists[asset->slot]) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "map %u has no header, so an empty list would be no file; keep one trigger",
                        asset->slot);
    }
    bool is_open = som->lists.tables[CFS_SOM_TRIGGERS].lists[asset->slot].end == CFS_SOM_END_OPEN;
    return !is_open ||
           !(has_word(content, CFS_SOM_FILLER_WORD) ||
             (last_word(content) == UINT16_MAX && last_word(old) != UINT16_MAX)) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "this list has no stated end, so fafa or a last ffff would read as the filler "
                    "after it; write 0afa or 0fff, which act the same");
}

/* Some of the game's own lists are short, so this is only for a list that an edit shortens. */
static void warn_of_lost_triggers(const struct cfs_som *som, uint32_t map, size_t count,
                                  GPtrArray *warnings)
{
    g_autoptr(GArray) exits = cfs_som_list_exits(som, map);
    for (guint i = 0; i < exits->len; i++) {
        const struct cfs_som_exit *exit = &g_array_index(exits, struct cfs_som_exit, i);
        if (exit->trigger >= count) {
            cfs_warn(warnings,
                     "the tile at %u,%u uses trigger %u, counting from 0, which the game now takes "
                     "from the bytes after this list",
                     exit->x, exit->y, exit->trigger);
            return;
        }
    }
}

static bool validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                     struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct cfs_som *som = catalog->detail;
    struct cfs_span old = cfs_asset_content(asset);
    if (!check_length(som, asset, content, error)) {
        return false;
    }
    for (size_t at = 0; at < content.size; at += CFS_SOM_WORD_SIZE) {
        uint16_t trigger = cfs_span_le16(content, at);
        if (has_word(old, trigger)) {
            continue;
        }
        if (trigger > TRIGGER_MASK) {
            cfs_warn(warnings,
                     "trigger %04x at offset %zu acts as %04x; the game ignores the first digit",
                     trigger, at, trigger & TRIGGER_MASK);
        }
        if (is_door(trigger)) {
            cfs_som_check_door(som, (trigger & TRIGGER_MASK) - FIRST_DOOR, warnings);
        }
    }
    if (content.size < old.size) {
        warn_of_lost_triggers(som, asset->slot, content.size / CFS_SOM_WORD_SIZE, warnings);
    }
    return true;
}

static const struct cfs_field trigger_field = {
    .name = "trigger", .width = CFS_SOM_WORD_SIZE, .label = label_trigger};

const struct cfs_kind cfs_som_triggers_kind = {
    .noun = "trigger list",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = &trigger_field,
                          .field_count = 1,
                          .size = CFS_SOM_WORD_SIZE,
                          .describe = describe_row}},
    .validate = validate,
    CFS_SOM_LIST_KIND,
};

enum {
    EXIT_X,
    EXIT_Y,
    EXIT_TRIGGER,
    EXIT_FIELDS
};

static const struct cfs_field exit_fields[EXIT_FIELDS] = {
    [EXIT_X] = {.name = "x", .width = 1},
    [EXIT_Y] = {.name = "y", .width = 1},
    [EXIT_TRIGGER] = {.name = "trigger", .width = 1},
};

static void split_exits(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    g_autoptr(GArray) exits = cfs_som_list_exits(layer->asset->detail, layer->asset->slot);
    for (guint i = 0; i < exits->len; i++) {
        const struct cfs_som_exit *exit = &g_array_index(exits, struct cfs_som_exit, i);
        cfs_rows_add(rows, (uint32_t[]){exit->x, exit->y, exit->trigger}, EXIT_FIELDS);
    }
}

static char *caption_exit(const struct cfs_object_layer *layer, const GArray *row,
                          size_t index G_GNUC_UNUSED)
{
    struct cfs_span list = cfs_asset_content(layer->asset);
    size_t at = (size_t)cfs_row_value(row, EXIT_TRIGGER) * CFS_SOM_WORD_SIZE;
    return cfs_span_holds(list, at, CFS_SOM_WORD_SIZE)
               ? describe_effect(layer->asset->detail, cfs_span_le16(list, at))
               : g_strdup("past the end of triggers.bin");
}

const struct cfs_object_shape cfs_som_exit_shape = {
    .roles = {[CFS_OBJECT_X] = "x", [CFS_OBJECT_Y] = "y"},
    .unit = CFS_SOM_TILE_SIDE,
    .target_unit = CFS_SOM_TILE_SIDE,
    .colour = {0x40, 0xE0, 0xFF, 0xFF},
    .fields = exit_fields,
    .field_count = EXIT_FIELDS,
    .split = split_exits,
    .caption = caption_exit,
};
