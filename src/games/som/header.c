#include "cartfs/games/som/header.h"

#include "cartfs/games/review.h"
#include "cartfs/games/som/layers.h"
#include "cartfs/games/som/shift.h"

enum {
    OBJECT_SIZE = 8,
    OBJECT_LIMIT = 48, /* with more, the game's loader never finishes */
    FIRST_BOSS = 0x57,
    FIRST_PERSON = 0x80,
};

static const struct cfs_field header_fields[CFS_SOM_HEADER_SIZE] = {
    {.name = "graphics", .offset = 0, .width = 1},
    {.name = "palette", .offset = CFS_SOM_HEADER_PALETTE, .width = 1},
    {.name = "tileset", .offset = CFS_SOM_HEADER_TILESET, .width = 1},
    {.name = "triggers", .offset = CFS_SOM_HEADER_TRIGGERS, .width = 1},
    {.name = "byte4", .offset = 4, .width = 1},
    {.name = "display", .offset = 5, .width = 1},
    {.name = "byte6", .offset = 6, .width = 1},
    {.name = "object-palette", .offset = 7, .width = 1},
};

static const struct cfs_record_shape header_record = {.fields = header_fields,
                                                      .field_count = G_N_ELEMENTS(header_fields),
                                                      .size = CFS_SOM_HEADER_SIZE};

static const char *label_kind(uint32_t kind)
{
    if (kind >= FIRST_PERSON) {
        return "person, chest or switch";
    }
    return kind >= FIRST_BOSS ? "boss" : "monster";
}

static const char *label_facing(uint32_t facing)
{
    static const char *const names[] = {"faces up", "faces down", "faces left", "faces right"};
    return facing < G_N_ELEMENTS(names) ? names[facing] : NULL;
}

enum {
    KIND,
    X,
    Y,
    FACING,
    EVENT,
    FLAG,
    RANGE,
    PRIORITY,
    FROZEN,
    BYTE_4,
    BYTE_7,
    FIELD_COUNT
};

/* The last two hold the bits of those bytes whose meaning is not known. */
static const struct cfs_field object_fields[FIELD_COUNT] = {
    [KIND] = {.name = "kind", .offset = 5, .width = 1, .label = label_kind},
    [X] = {.name = "x", .offset = 2, .width = 1, .bits = 7},
    [Y] = {.name = "y", .offset = 3, .width = 1, .bits = 7},
    [FACING] =
        {.name = "facing", .offset = 4, .width = 1, .shift = 6, .bits = 2, .label = label_facing},
    [EVENT] = {.name = "event", .offset = 6, .width = 2, .bits = 12},
    [FLAG] = {.name = "flag", .offset = 0, .width = 1},
    [RANGE] = {.name = "range", .offset = 1, .width = 1, .label = cfs_som_label_range},
    [PRIORITY] = {.name = "priority", .offset = 2, .width = 1, .shift = 7, .bits = 1},
    [FROZEN] = {.name = "frozen", .offset = 3, .width = 1, .shift = 7, .bits = 1},
    [BYTE_4] = {.name = "byte4", .offset = 4, .width = 1, .bits = 6},
    [BYTE_7] = {.name = "byte7", .offset = 7, .width = 1, .shift = 4, .bits = 4},
};

/* The first release wrote the whole file as one row, with the objects' bytes as its tail. */
static void split_former(const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                         cfs_rows *rows)
{
    GArray *row = cfs_rows_add(rows, NULL, 0);
    for (size_t i = 0; i < MAX(content.size, CFS_SOM_HEADER_SIZE); i++) {
        uint32_t value = cfs_span_u8(content, i);
        g_array_append_val(row, value);
    }
}

static GBytes *join_former(const struct cfs_asset *asset G_GNUC_UNUSED, const cfs_rows *rows,
                           GError **error)
{
    if (rows->len != 1) {
        cfs_error_set(error, CFS_ERROR_INVALID, "has %u records; a map's header is one", rows->len);
        return NULL;
    }
    const GArray *row = cfs_rows_at(rows, 0);
    GByteArray *out = g_byte_array_new();
    for (guint i = 0; i < row->len; i++) {
        cfs_append_int(out, 1, CFS_LITTLE_ENDIAN, cfs_row_value(row, i));
    }
    return g_byte_array_free_to_bytes(out);
}

static const struct cfs_record_shape former_shape = {
    .fields = header_fields,
    .field_count = G_N_ELEMENTS(header_fields),
    .tail = &(const struct cfs_field){.name = "objects", .width = 1},
    .split = split_former,
    .join = join_former,
};

static size_t count_objects(struct cfs_span content)
{
    return cfs_span_from(content, CFS_SOM_HEADER_SIZE).size / OBJECT_SIZE;
}

static uint32_t object_value(struct cfs_span content, size_t object, size_t field)
{
    return cfs_field_get(&object_fields[field], content,
                         CFS_SOM_HEADER_SIZE + object * OBJECT_SIZE + object_fields[field].offset);
}

static bool check_length(struct cfs_span content, struct cfs_span old, GPtrArray *warnings,
                         GError **error)
{
    size_t rest = content.size % OBJECT_SIZE;
    if (content.size < CFS_SOM_HEADER_SIZE || (rest != 0 && rest != old.size % OBJECT_SIZE)) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "%zu bytes, but a map has a header of %d and then objects of %d each; write "
            "whole records",
            content.size, CFS_SOM_HEADER_SIZE, OBJECT_SIZE);
    }
    const struct cfs_review review = {warnings, error, content.size <= old.size};
    return count_objects(content) <= OBJECT_LIMIT ||
           cfs_review_reject_as(
               &review, CFS_ERROR_TOO_BIG,
               "it has %zu objects; the stock game hangs on a map with more than %d",
               count_objects(content), OBJECT_LIMIT);
}

static bool has_object_at(struct cfs_span content, uint32_t x, uint32_t y)
{
    for (size_t i = 0; i < count_objects(content); i++) {
        if (object_value(content, i, X) == x && object_value(content, i, Y) == y) {
            return true;
        }
    }
    return false;
}

/* The game's own objects may have reasons for these oddities, so only one at a new position is
 * worth a warning. An object that is added in Tiled with no properties has a flag and a range of 0.
 */
static void warn_of_new_objects(const struct cfs_som *som, const struct cfs_asset *asset,
                                struct cfs_span content, GPtrArray *warnings)
{
    for (size_t i = 0; i < count_objects(content); i++) {
        uint32_t x = object_value(content, i, X);
        uint32_t y = object_value(content, i, Y);
        if (has_object_at(cfs_asset_content(asset), x, y)) {
            continue;
        }
        if (!cfs_som_is_on_map(som, asset->slot, x, y)) {
            cfs_warn(warnings, "the object at %u,%u is outside the map as a new game shows it", x,
                     y);
        }
        if (object_value(content, i, FLAG) == 0 && object_value(content, i, RANGE) == 0) {
            cfs_warn(warnings,
                     "the object at %u,%u appears only while event flag 0 is 0; for always, give "
                     "it the range 0x0f (15)",
                     x, y);
        }
    }
}

static bool is_stock_palette(uint32_t set)
{
    return set >= CFS_SOM_FIRST_PALETTE && set < CFS_SOM_FIRST_PALETTE + CFS_SOM_PALETTE_COUNT;
}

static bool validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                     struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct cfs_som *som = catalog->detail;
    struct cfs_span old = cfs_asset_content(asset);
    if (!check_length(content, old, warnings, error)) {
        return false;
    }
    uint32_t tileset = cfs_som_header_tileset(content);
    const struct cfs_review review = {warnings, error, tileset == cfs_som_header_tileset(old)};
    if (tileset >= som->tileset_count &&
        !cfs_review_reject(&review, "byte 2 names tileset %u; the game has 0 to %u", tileset,
                           som->tileset_count - 1)) {
        return false;
    }
    if (!is_stock_palette(cfs_som_header_palette(content))) {
        cfs_warn(warnings,
                 "byte 1 names palette set %u; in the stock game only 24 to 119 hold colours",
                 cfs_som_header_palette(content));
    }
    if (cfs_som_header_first_door(content) != cfs_som_header_first_door(old)) {
        cfs_warn(warnings,
                 "byte 3 now gives the first door trigger %u, not %u; check the order of "
                 "maps/%03u/triggers.bin",
                 cfs_som_header_first_door(content), cfs_som_header_first_door(old), asset->slot);
    }
    warn_of_new_objects(som, asset, content, warnings);
    return true;
}

const struct cfs_kind cfs_som_header_kind = {
    .noun = "map header",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = object_fields,
                          .field_count = FIELD_COUNT,
                          .size = OBJECT_SIZE,
                          .head = &header_record,
                          .former = &former_shape}},
    .validate = validate,
    CFS_SOM_LIST_KIND,
};

static void split_objects(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    g_autoptr(cfs_rows) all = cfs_rows_split(layer->asset, cfs_asset_content(layer->asset));
    for (guint i = 1; i < all->len; i++) {
        g_ptr_array_add(rows, g_array_ref(all->pdata[i]));
    }
}

static bool join_objects(const struct cfs_object_layer *layer, const cfs_rows *rows,
                         cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_rows) all = cfs_rows_split(layer->asset, cfs_asset_content(layer->asset));
    g_ptr_array_set_size(all, 1);
    for (guint i = 0; i < rows->len; i++) {
        g_ptr_array_add(all, g_array_ref(rows->pdata[i]));
    }
    return cfs_rows_change(layer->asset, all, changes, error);
}

/* Tiled can take a new object's kind from its name, so each name has the number in it. */
static const char *name_kind(const struct cfs_object_layer *layer G_GNUC_UNUSED, uint32_t kind)
{
    g_autofree char *name =
        g_strdup_printf("%s %02x", kind >= FIRST_PERSON ? "person" : label_kind(kind), kind);
    return g_intern_string(name);
}

const struct cfs_object_shape cfs_som_object_shape = {
    .roles = {[CFS_OBJECT_X] = "x", [CFS_OBJECT_Y] = "y", [CFS_OBJECT_KIND] = "kind"},
    .unit = CFS_SOM_TILE_SIDE,
    .target_unit = CFS_SOM_TILE_SIDE,
    .rare_fields = 1U << PRIORITY | 1U << FROZEN | 1U << BYTE_4 | 1U << BYTE_7,
    .colour = {0xFF, 0x60, 0x60, 0xFF},
    .fields = object_fields,
    .field_count = FIELD_COUNT,
    .split = split_objects,
    .join = join_objects,
    .kind_name = name_kind,
};
