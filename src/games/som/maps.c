/* Each map's header, placement list and trigger list. */
#include "cartfs/games/review.h"
#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/som.h"

/* A trigger word is an event below the first door, and nothing known past the last. */
enum {
    FIRST_DOOR = 0x800,
    LAST_DOOR = 0xBFF,
};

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

static bool is_served_palette(uint32_t set)
{
    return set >= CFS_SOM_FIRST_PALETTE && set < CFS_SOM_FIRST_PALETTE + CFS_SOM_PALETTE_COUNT;
}

static bool validate_header(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                            struct cfs_span content, GPtrArray *warnings, GError **error)
{
    uint32_t tileset = cfs_som_header_tileset(content);
    const struct cfs_review review = {warnings, error,
                                      tileset == cfs_som_header_tileset(cfs_asset_content(asset))};
    if (tileset >= CFS_SOM_TILESET_COUNT &&
        !cfs_review_reject(&review, "byte 2 names tileset %u; the game has 0 to 31", tileset)) {
        return false;
    }
    if (!is_served_palette(cfs_som_header_palette(content))) {
        cfs_warn(warnings,
                 "byte 1 names palette set %u; in the stock game "
                 "only 24 to 119 hold colours",
                 cfs_som_header_palette(content));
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
    .placement = {.pinned = "a map's header and objects end where the next map's begin"},
    .validate = validate_header,
};

static const char *label_trigger(uint32_t trigger)
{
    if (trigger > LAST_DOOR) {
        return NULL;
    }
    return trigger < FIRST_DOOR ? "event" : "door";
}

static bool validate_triggers(const cfs_catalog *catalog G_GNUC_UNUSED,
                              const struct cfs_asset *asset, struct cfs_span content,
                              GPtrArray *warnings, GError **error G_GNUC_UNUSED)
{
    for (size_t at = 0; at < content.size; at += 2) {
        uint16_t trigger = cfs_span_le16(content, at);
        if (trigger > LAST_DOOR && trigger != cfs_span_le16(cfs_asset_content(asset), at)) {
            cfs_warn(warnings,
                     "trigger %04x at offset %zu is neither an event (below "
                     "0800) nor a door (0800 to 0bff)",
                     trigger, at);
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
    .placement = {.pinned = "a map's list ends where the next map's begins"},
    .validate = validate_triggers,
};

enum {
    HEADERS,
    PLACEMENTS,
    TRIGGERS
};

static const struct list {
    const char *leaf;
    const struct cfs_kind *kind;
    uint32_t table;
    const char *label;
} lists[] = {
    [HEADERS] = {"header", &header_kind, CFS_SOM_HEADER_TABLE, "table of map headers"},
    [PLACEMENTS] = {"placements", &cfs_som_placements_kind, CFS_SOM_PLACEMENT_TABLE,
                    "table of placement lists"},
    [TRIGGERS] = {"triggers", &triggers_kind, CFS_SOM_TRIGGER_TABLE, "table of trigger lists"},
};

static uint32_t start_of(const struct cfs_image *image, const struct list *list, uint32_t map)
{
    return CFS_SOM_MAP_BANK + cfs_span_le16(image->parts[0], list->table + 2 * map);
}

static struct cfs_extent range_of(const struct cfs_image *image, const struct list *list,
                                  uint32_t map)
{
    return cfs_extent_between(start_of(image, list, map), start_of(image, list, map + 1));
}

static struct cfs_asset *add_list(cfs_catalog *catalog, const struct cfs_image *image,
                                  const struct list *list, uint32_t map)
{
    const char *path = cfs_scan_text(catalog, "maps/%03u/%s.bin", map, list->leaf);
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, list->kind);
    asset->slot = map;
    struct cfs_extent range = range_of(image, list, map);
    uint32_t end = start_of(image, list, map + 1);
    if (end < range.offset) {
        cfs_scan_damage(asset,
                        cfs_scan_text(catalog, "it starts at 0x%x, after the next map's at 0x%x",
                                      range.offset, end));
    } else {
        cfs_scan_load(catalog, asset, image, range.offset, range.length);
    }
    return asset;
}

static void add_placements(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som,
                           uint32_t map)
{
    struct cfs_asset *placements = add_list(catalog, image, &lists[PLACEMENTS], map);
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
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        struct cfs_extent table = {lists[i].table, CFS_SOM_MAP_TABLE_SIZE};
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, table, lists[i].label);
    }
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        bool exists = range_of(image, &lists[HEADERS], map).length >= CFS_SOM_HEADER_SIZE;
        if (exists) {
            som->maps[map].header = add_list(catalog, image, &lists[HEADERS], map);
        }
        if (exists || range_of(image, &lists[PLACEMENTS], map).length > 0) {
            add_placements(catalog, image, som, map);
        }
        if (exists || range_of(image, &lists[TRIGGERS], map).length > 0) {
            add_list(catalog, image, &lists[TRIGGERS], map);
        }
    }
    reserve_stray_palettes(catalog, som);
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
