/* Each map's header, placement list and trigger list. */
#include "cartfs/games/review.h"
#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/som.h"

/* The low 12 bits of a trigger are an event, a door, or a move within the map. */
enum {
    TRIGGER_MASK = 0xFFF,
    FIRST_DOOR = 0x800,
    FIRST_MOVE = 0xC00,
};

enum {
    OBJECT_SIZE = 8,
    OBJECT_LIMIT = 48, /* with more, the game's loader never finishes */
};

#define LIST_PATH "maps/%03u/%s.bin"

static const struct cfs_field header_fields[CFS_SOM_HEADER_SIZE] = {
    {.name = "graphics", .width = 1}, {.name = "palette", .width = 1},
    {.name = "tileset", .width = 1},  {.name = "triggers", .width = 1},
    {.name = "byte4", .width = 1},    {.name = "display", .width = 1},
    {.name = "byte6", .width = 1},    {.name = "object-palette", .width = 1},
};

/* The layout of the 8-byte object records is not known, so their bytes are the one row's tail. */
static const struct cfs_field objects_field = {.name = "objects", .width = 1};

static void split_header(const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                         cfs_rows *rows)
{
    size_t count = MAX(content.size, CFS_SOM_HEADER_SIZE);
    g_autofree uint32_t *values = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = cfs_span_u8(content, i);
    }
    cfs_rows_add(rows, values, count);
}

static GBytes *join_header(const struct cfs_asset *asset G_GNUC_UNUSED, const cfs_rows *rows,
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

static bool is_stock_palette(uint32_t set)
{
    return set >= CFS_SOM_FIRST_PALETTE && set < CFS_SOM_FIRST_PALETTE + CFS_SOM_PALETTE_COUNT;
}

static bool validate_header(const cfs_catalog *catalog, const struct cfs_asset *asset,
                            struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct cfs_som *som = catalog->detail;
    uint32_t tileset = cfs_som_header_tileset(content);
    const struct cfs_review review = {warnings, error,
                                      tileset == cfs_som_header_tileset(cfs_asset_content(asset))};
    if (tileset >= som->tileset_count &&
        !cfs_review_reject(&review, "byte 2 names tileset %u; the game has 0 to %u", tileset,
                           som->tileset_count - 1)) {
        return false;
    }
    if (!is_stock_palette(cfs_som_header_palette(content))) {
        cfs_warn(warnings,
                 "byte 1 names palette set %u; in the stock game "
                 "only 24 to 119 hold colours",
                 cfs_som_header_palette(content));
    }
    size_t objects = cfs_span_from(content, CFS_SOM_HEADER_SIZE).size / OBJECT_SIZE;
    if (objects > OBJECT_LIMIT) {
        cfs_warn(warnings, "it has %zu objects; the stock game hangs on a map with more than %d",
                 objects, OBJECT_LIMIT);
    }
    return true;
}

static const struct cfs_kind header_kind = {
    .noun = "map header",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = header_fields,
                          .field_count = G_N_ELEMENTS(header_fields),
                          .tail = &objects_field,
                          .split = split_header,
                          .join = join_header}},
    .placement = {.why_immovable = "a map's header and objects end where the next map's begin"},
    .validate = validate_header,
};

static const char *label_trigger(uint32_t trigger)
{
    if ((trigger & TRIGGER_MASK) >= FIRST_MOVE) {
        return "move";
    }
    return (trigger & TRIGGER_MASK) < FIRST_DOOR ? "event" : "door";
}

static bool validate_triggers(const cfs_catalog *catalog G_GNUC_UNUSED,
                              const struct cfs_asset *asset, struct cfs_span content,
                              GPtrArray *warnings, GError **error G_GNUC_UNUSED)
{
    for (size_t at = 0; at < content.size; at += 2) {
        uint16_t trigger = cfs_span_le16(content, at);
        if (trigger > TRIGGER_MASK && trigger != cfs_span_le16(cfs_asset_content(asset), at)) {
            cfs_warn(warnings,
                     "trigger %04x at offset %zu acts as %04x; the game ignores the first digit",
                     trigger, at, trigger & TRIGGER_MASK);
        }
    }
    return true;
}

static const struct cfs_field trigger_field = {
    .name = "trigger", .width = 2, .label = label_trigger};

static const struct cfs_kind triggers_kind = {
    .noun = "trigger list",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = &trigger_field, .field_count = 1, .size = 2}},
    .placement = {.why_immovable = "a map's list ends where the next map's begins"},
    .validate = validate_triggers,
};

static const struct {
    const char *leaf;
    const struct cfs_kind *kind;
    const char *label;
} types[CFS_SOM_LIST_TYPES] = {
    [CFS_SOM_HEADERS] = {"header", &header_kind, "table of map headers"},
    [CFS_SOM_PLACEMENTS] = {"placements", &cfs_som_placements_kind, "table of placement lists"},
    [CFS_SOM_TRIGGERS] = {"triggers", &triggers_kind, "table of trigger lists"},
};

#define RUNS_ON                                                                                    \
    "the game reads it on through the table or code at 0x%x, and only the bytes before that are "  \
    "shown; correct the next map's word in the %s"

/* A map with a header has all three files. Any other id has a file for each list that is not empty.
 */
static bool has_file(const struct cfs_som_lists *lists, enum cfs_som_list_type type, uint32_t map)
{
    const struct cfs_som_list *list = &lists->tables[type].lists[map];
    return lists->exists[map] ||
           (type != CFS_SOM_HEADERS && list->end == CFS_SOM_END_STATED && list->extent.length > 0);
}

static struct cfs_asset *add_list(cfs_catalog *catalog, const struct cfs_image *image,
                                  const struct cfs_som *som, enum cfs_som_list_type type,
                                  uint32_t map)
{
    const struct cfs_som_list_table *table = &som->lists.tables[type];
    const struct cfs_som_list *list = &table->lists[map];
    const char *path = cfs_scan_text(catalog, LIST_PATH, map, types[type].leaf);
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, types[type].kind);
    asset->slot = map;
    if (table->why_unconfirmed) {
        asset->read_only = table->why_unconfirmed;
    } else if (list->end == CFS_SOM_END_CUT) {
        asset->read_only =
            cfs_scan_text(catalog, RUNS_ON, cfs_extent_end(list->extent), types[type].label);
    } else if (list->is_shared) {
        asset->read_only = "its bytes are another list's too; `cartfs check` names that list";
    }
    if (list->end == CFS_SOM_END_BACKWARD) {
        cfs_scan_damage(asset, cfs_scan_text(catalog, "it starts at 0x%x, after the next map's",
                                             list->extent.offset));
    } else if (type == CFS_SOM_HEADERS && list->extent.length < CFS_SOM_HEADER_SIZE) {
        cfs_scan_damage(asset, cfs_scan_text(catalog, "at 0x%x it runs into a table or code",
                                             list->extent.offset));
    } else {
        cfs_scan_load(catalog, asset, image, list->extent.offset, list->extent.length);
    }
    return asset;
}

static void add_placements(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som,
                           uint32_t map)
{
    struct cfs_asset *placements = add_list(catalog, image, som, CFS_SOM_PLACEMENTS, map);
    /* Whether an id is a file or a symlink depends on whether any map lists it. */
    cfs_scan_link(placements, "pieces/");
    som->maps[map].placements = placements;
    struct cfs_cursor list = {.span = cfs_asset_content(placements)};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        som->slots[at.piece].listed = true;
    }
}

/* The randomizer keeps palettes over the bytes of pieces that it has no use for. */
static void reserve_stray_palettes(cfs_catalog *catalog, const struct cfs_som *som)
{
    bool reserved[CFS_SOM_PALETTE_MASK + 1] = {false};
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        const struct cfs_asset *header = som->maps[map].header;
        uint32_t set =
            header ? cfs_som_header_palette(cfs_asset_content(header)) : CFS_SOM_FIRST_PALETTE;
        if (set < CFS_SOM_FIRST_PALETTE && !reserved[set]) {
            reserved[set] = true;
            struct cfs_extent colours = {cfs_som_palette_offset(set), CFS_SOM_PALETTE_SIZE};
            cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, colours,
                           cfs_scan_text(catalog, "palette set %u, which map %u uses", set, map));
        }
    }
}

void cfs_som_scan_maps(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som)
{
    cfs_som_lists_find(&som->lists, &som->code, image->parts[0]);
    for (size_t type = 0; type < CFS_SOM_LIST_TYPES; type++) {
        struct cfs_extent table = {som->lists.tables[type].offset, CFS_SOM_MAP_TABLE_SIZE};
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, table, types[type].label);
    }
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        if (has_file(&som->lists, CFS_SOM_HEADERS, map)) {
            som->maps[map].header = add_list(catalog, image, som, CFS_SOM_HEADERS, map);
        }
        if (has_file(&som->lists, CFS_SOM_PLACEMENTS, map)) {
            add_placements(catalog, image, som, map);
        }
        if (has_file(&som->lists, CFS_SOM_TRIGGERS, map)) {
            add_list(catalog, image, som, CFS_SOM_TRIGGERS, map);
        }
    }
    reserve_stray_palettes(catalog, som);
}

static void check_list(const struct cfs_som_lists *lists, enum cfs_som_list_type type, uint32_t map,
                       struct cfs_span rom, struct cfs_report *report)
{
    const struct cfs_som_list *list = &lists->tables[type].lists[map];
    struct cfs_extent extent = list->extent;
    struct cfs_span bytes = cfs_span_slice(rom, extent.offset, extent.length);
    g_autofree char *path = g_strdup_printf(LIST_PATH, map, types[type].leaf);
    if (list->end == CFS_SOM_END_CUT) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, path, "read-only: " RUNS_ON,
                           cfs_extent_end(extent), types[type].label);
    } else if (list->end == CFS_SOM_END_GAP &&
               cfs_span_count_leading(bytes, cfs_span_u8(bytes, 0)) < bytes.size) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, path,
                           "not served: map %u has no header, and nothing says how many of the %u "
                           "bytes between 0x%x and the next data are its own",
                           map, extent.length, extent.offset);
    } else if (list->end == CFS_SOM_END_BACKWARD && !has_file(lists, type, map)) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, path,
                           "not served: it starts at 0x%x, after the next map's, so its length is "
                           "unknown",
                           extent.offset);
    }
}

void cfs_som_check_maps(const struct cfs_som *som, struct cfs_span rom, struct cfs_report *report)
{
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        for (enum cfs_som_list_type type = 0; type < CFS_SOM_LIST_TYPES; type++) {
            check_list(&som->lists, type, map, rom, report);
        }
    }
}

void cfs_som_link_maps(cfs_catalog *catalog, const struct cfs_som *som)
{
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        if (!som->maps[map].placements) {
            continue;
        }
        bool linked[CFS_SOM_PIECE_COUNT] = {false};
        struct cfs_cursor list = {.span = cfs_asset_content(som->maps[map].placements)};
        for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
            const struct cfs_asset *piece = som->slots[at.piece].piece;
            if (piece && !linked[at.piece]) {
                linked[at.piece] = true;
                cfs_scan_symlink(catalog, cfs_scan_text(catalog, "maps/%03u/%s", map, piece->path),
                                 piece->path);
            }
        }
    }
}
