/* Each map's header, placement list and trigger list. */
#include "cartfs/games/som/header.h"
#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/som.h"
#include "cartfs/games/som/triggers.h"

#define LIST_PATH "maps/%03u/%s.bin"

static const struct {
    const struct cfs_kind *kind;
    const char *label;
} types[CFS_SOM_LIST_TYPES] = {
    [CFS_SOM_HEADERS] = {&cfs_som_header_kind, "table of map headers"},
    [CFS_SOM_PLACEMENTS] = {&cfs_som_placements_kind, "table of placement lists"},
    [CFS_SOM_TRIGGERS] = {&cfs_som_triggers_kind, "table of trigger lists"},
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
    const char *path = cfs_scan_text(catalog, LIST_PATH, map, cfs_som_list_name(type));
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, types[type].kind);
    asset->slot = map;
    asset->size = list->extent.length;
    asset->detail = som;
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
    if (asset->damage && !asset->read_only) {
        asset->read_only = "it is damaged, so its length is unknown";
    }
    return asset;
}

static void add_placements(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som,
                           uint32_t map)
{
    struct cfs_asset *placements = add_list(catalog, image, som, CFS_SOM_PLACEMENTS, map);
    /* Whether an id is a file or a symlink depends on whether any map lists it. */
    cfs_scan_link(catalog, placements, "pieces/");
    som->maps[map].placements = placements;
    struct cfs_cursor list = {.span = cfs_asset_content(placements)};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        som->slots[at.piece].listed = true;
    }
}

/* An unused id may own fewer bytes than a header has. They are shifted with the lists around them.
 */
static void claim_stub(cfs_catalog *catalog, const struct cfs_som_list *list)
{
    if (list->end == CFS_SOM_END_STATED) {
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, list->extent, "bytes of an unused map id");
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
        const struct cfs_som_list_table *table = &som->lists.tables[type];
        cfs_scan_claim(catalog, table->why_unconfirmed ? CFS_CLAIM_RESERVED : CFS_CLAIM_BOOKKEEPING,
                       (struct cfs_extent){table->offset, CFS_SOM_MAP_TABLE_SIZE},
                       types[type].label);
    }
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        if (has_file(&som->lists, CFS_SOM_HEADERS, map)) {
            som->maps[map].header = add_list(catalog, image, som, CFS_SOM_HEADERS, map);
        } else {
            claim_stub(catalog, &som->lists.tables[CFS_SOM_HEADERS].lists[map]);
        }
        if (has_file(&som->lists, CFS_SOM_PLACEMENTS, map)) {
            add_placements(catalog, image, som, map);
        }
        if (has_file(&som->lists, CFS_SOM_TRIGGERS, map)) {
            som->maps[map].triggers = add_list(catalog, image, som, CFS_SOM_TRIGGERS, map);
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
    g_autofree char *path = g_strdup_printf(LIST_PATH, map, cfs_som_list_name(type));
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
