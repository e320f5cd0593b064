#include "cartfs/games/som/doors.h"

#include "cartfs/games/review.h"
#include "cartfs/games/som/layers.h"

enum {
    MAP,
    X,
    Y,
    LAYER_2,
    ARRIVAL,
    BYTE_3,
    FIELD_COUNT
};

static const char *label_arrival(uint32_t arrival)
{
    static const char *const names[] = {"stands", "walks up", "walks down", "walks right",
                                        "walks left"};
    return arrival < G_N_ELEMENTS(names) ? names[arrival] : NULL;
}

/* The last holds the bits of that byte whose meaning is not known. */
static const struct cfs_field fields[FIELD_COUNT] = {
    [MAP] = {.name = "map", .offset = 0, .width = 2, .bits = 9},
    [X] = {.name = "x", .offset = 1, .width = 1, .shift = 1, .bits = 7},
    [Y] = {.name = "y", .offset = 2, .width = 1, .shift = 1, .bits = 7},
    [LAYER_2] = {.name = "on-layer-2", .offset = 2, .width = 1, .bits = 1},
    [ARRIVAL] = {.name = "arrival", .offset = 3, .width = 1, .bits = 5, .label = label_arrival},
    [BYTE_3] = {.name = "byte3", .offset = 3, .width = 1, .shift = 5, .bits = 3},
};

static uint32_t value_of(struct cfs_span table, uint32_t door, size_t field)
{
    return cfs_field_get(&fields[field], table, door * CFS_SOM_DOOR_SIZE + fields[field].offset);
}

static char *describe_in(struct cfs_span table, uint32_t door)
{
    return g_strdup_printf("door %03x to maps/%03u at %u,%u", door, value_of(table, door, MAP),
                           value_of(table, door, X), value_of(table, door, Y));
}

/* A table that the code does not confirm may not be the one that the game reads. */
static bool is_known(const struct cfs_som *som)
{
    return !som->door_table->read_only;
}

char *cfs_som_describe_door(const struct cfs_som *som, uint32_t door)
{
    return is_known(som) ? describe_in(cfs_asset_content(som->door_table), door)
                         : g_strdup_printf("door %03x", door);
}

static char *describe_row(const struct cfs_asset *asset, const GArray *row, size_t index)
{
    g_autofree char *door = describe_in(cfs_asset_content(asset), (uint32_t)index);
    return g_strjoin(", ", door, label_arrival(cfs_row_value(row, ARRIVAL)), NULL);
}

static void check_in(const struct cfs_som *som, struct cfs_span table, uint32_t door,
                     GPtrArray *warnings)
{
    uint32_t map = value_of(table, door, MAP);
    uint32_t x = value_of(table, door, X);
    uint32_t y = value_of(table, door, Y);
    if (map >= CFS_SOM_MAP_COUNT || !som->lists.exists[map]) {
        cfs_warn(warnings, "door %03x leads to map %u, which has no header", door, map);
    } else if (!cfs_som_is_on_map(som, map, x, y)) {
        cfs_warn(warnings, "door %03x leads to %u,%u, outside map %u as a new game shows it", door,
                 x, y, map);
    }
}

void cfs_som_check_door(const struct cfs_som *som, uint32_t door, GPtrArray *warnings)
{
    if (is_known(som)) {
        check_in(som, cfs_asset_content(som->door_table), door, warnings);
    }
}

/* Events use doors too, so nothing says which are unused and may hold anything. Only those that an
 * edit changes are checked. */
static bool validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                     struct cfs_span content, GPtrArray *warnings, GError **error G_GNUC_UNUSED)
{
    for (uint32_t door = 0; door < CFS_SOM_DOOR_COUNT; door++) {
        size_t at = (size_t)door * CFS_SOM_DOOR_SIZE;
        if (cfs_span_le32(content, at) != cfs_span_le32(cfs_asset_content(asset), at)) {
            check_in(catalog->detail, content, door, warnings);
        }
    }
    return true;
}

static const struct cfs_kind kind = {
    .noun = "table of doors",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = fields,
                          .field_count = FIELD_COUNT,
                          .size = CFS_SOM_DOOR_SIZE,
                          .describe = describe_row}},
    .placement = {.why_immovable = "the game's code holds its address"},
    .size = CFS_SOM_DOOR_COUNT * CFS_SOM_DOOR_SIZE,
    .validate = validate,
};

void cfs_som_scan_doors(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som)
{
    struct cfs_asset *table = cfs_scan_asset(catalog, "doors.bin", &kind);
    table->read_only = som->code.why_unconfirmed[CFS_SOM_DOOR_TABLE];
    cfs_scan_load(catalog, table, image, som->code.offsets[CFS_SOM_DOOR_TABLE], kind.size);
    som->door_table = table;
}
