#include "cartfs/catalog/scan.h"
#include "cartfs/games/ted5/art/scenes.h"
#include "cartfs/games/ted5/compact.h"
#include "cartfs/games/ted5/folder.h"
#include "cartfs/games/ted5/new_files.h"
#include "cartfs/games/ted5/play/playable.h"
#include "cartfs/games/ted5/scripted.h"
#include "cartfs/games/ted5/scripted_tileinfo.h"
#include "cartfs/games/ted5/ted5.h"
#include "cartfs/games/ted5/wdc.h"

struct map_scan {
    cfs_catalog *catalog;
    const struct cfs_image *image;
    struct cfs_ted5 *ted5;
    uint32_t slot;
    const struct cfs_ted5_map *map;
    const char *number;
    const char *folder; /* with its slash */
    const char *damage; /* of the header; NULL if it is sound */
    const char *size_path;
    const struct cfs_asset *header;
};

/* A junk offset must not be taken for one in another file of the set. */
static struct cfs_extent in_data_file(struct cfs_extent extent)
{
    return extent.offset < CFS_IMAGE_LIMIT ? extent : (struct cfs_extent){0, 0};
}

static struct cfs_asset *add_asset(const struct map_scan *scan, const char *path,
                                   const struct cfs_kind *kind, GBytes *content, const char *damage)
{
    struct cfs_asset *asset = cfs_scan_asset(scan->catalog, path, kind);
    asset->slot = scan->slot;
    if (content) {
        cfs_scan_content(scan->catalog, asset, content);
    } else {
        cfs_scan_damage(asset, damage);
    }
    if (!content && scan->damage) {
        asset->read_only = "its map's header is damaged";
    }
    return asset;
}

static const struct cfs_asset *add_header(const struct map_scan *scan)
{
    const struct cfs_ted5_format *format = &scan->ted5->set.format;
    GBytes *bytes =
        scan->map->has_header ? cfs_ted5_format_header(format, &scan->map->header) : NULL;
    struct cfs_asset *header =
        add_asset(scan, cfs_scan_text(scan->catalog, "pointers/headers/%s.bin", scan->number),
                  &scan->ted5->header_kind, bytes, scan->damage);
    header->stored = in_data_file(scan->map->stored);
    cfs_scan_link(scan->catalog, header, scan->folder);
    return header;
}

static void add_name_and_size(struct map_scan *scan, const struct cfs_asset *host)
{
    cfs_catalog *catalog = scan->catalog;
    const struct cfs_ted5_header *header = &scan->map->header;
    struct cfs_span name = cfs_ted5_name_in(CFS_SPAN(header->name));
    add_asset(scan, cfs_scan_text(catalog, "%sname.txt", scan->folder), &cfs_ted5_name_kind,
              scan->damage ? NULL : cfs_ted5_name_text(name), scan->damage)
        ->host = host;
    if (!scan->damage) {
        cfs_scan_name(catalog, scan->number, name, cfs_scan_text(catalog, "maps/%s", scan->number));
    }

    scan->size_path = cfs_scan_text(catalog, "%ssize.txt", scan->folder);
    struct cfs_asset *size = add_asset(
        scan, scan->size_path, &cfs_ted5_size_kind,
        scan->damage ? NULL : cfs_size_file_text(header->width, header->height), scan->damage);
    size->host = host;
    cfs_scan_link(catalog, size, cfs_scan_text(catalog, "%splane", scan->folder));
}

static void add_plane(const struct map_scan *scan, size_t number)
{
    cfs_catalog *catalog = scan->catalog;
    const struct cfs_ted5_header *header = &scan->map->header;
    struct cfs_extent stored = header->planes[number];
    const char *damage = scan->damage;
    GBytes *cells = NULL;
    if (!damage) {
        g_autoptr(GError) error = NULL;
        size_t used = 0;
        cells = cfs_ted5_read_plane(scan->image, &scan->ted5->set.format, header, number, &used,
                                    &error);
        damage =
            cells ? NULL
                  : cfs_scan_text(catalog, "no plane at 0x%x: %s", stored.offset, error->message);
    }
    /* ChaosEdit gives the plane that it does not store the offset of plane 1. */
    if (!cells && number == 2 && stored.offset == header->planes[1].offset) {
        return;
    }
    struct cfs_asset *plane =
        add_asset(scan, cfs_scan_text(catalog, "%splane%zu.bin", scan->folder, number),
                  &scan->ted5->plane_kind, cells, damage);
    plane->stored = scan->map->has_header ? in_data_file(stored) : (struct cfs_extent){0, 0};
    plane->detail = scan->ted5;
    plane->size_path = scan->size_path;
    plane->header = scan->header;
    if (!scan->damage) {
        plane->width = header->width;
        plane->height = header->height;
        plane->size = 2U * header->width * header->height;
        plane->read_only = NULL;
    }
    scan->ted5->planes[scan->slot][number] = plane;
    const char *slot = cfs_scan_text(catalog, "%s/plane%zu", scan->number, number);
    cfs_scan_row(catalog, (struct cfs_pointer_row){
                              "headers", slot, {stored.offset}, true, stored.offset, plane});
}

static const struct cfs_asset *add_map(struct map_scan *scan)
{
    const struct cfs_ted5_map *map = scan->map;
    if (!map->has_header) {
        scan->damage = cfs_scan_text(
            scan->catalog, "the map's header at 0x%x is cut off or missing", map->stored.offset);
    } else if (!cfs_ted5_has_legal_size(&map->header)) {
        scan->damage = cfs_scan_text(scan->catalog, "the map's header at 0x%x gives it %ux%u cells",
                                     map->stored.offset, map->header.width, map->header.height);
    }
    const struct cfs_asset *header = scan->header = add_header(scan);
    add_name_and_size(scan, header);
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (map->has_header ? map->header.planes[plane].length > 0 : plane == 0) {
            add_plane(scan, plane);
        }
    }
    cfs_scan_claim(scan->catalog, CFS_CLAIM_BOOKKEEPING,
                   cfs_ted5_find_mark(scan->image, &scan->ted5->set.format, map),
                   "a map's !ID! mark");
    return header;
}

static void add_slot(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_ted5 *ted5,
                     uint32_t slot)
{
    const struct cfs_ted5_head *head = &ted5->set.heads[0];
    struct map_scan scan = {
        .catalog = catalog,
        .image = image,
        .ted5 = ted5,
        .slot = slot,
        .map = &ted5->set.maps[slot],
        .number = cfs_scan_text(catalog, "%02u", slot),
        .folder = cfs_scan_text(catalog, "maps/%02u/", slot),
    };
    const struct cfs_asset *header = scan.map->exists ? add_map(&scan) : NULL;
    if (slot < head->slot_count) {
        const char *path = cfs_scan_text(catalog, "pointers/maps/%s.bin", scan.number);
        cfs_scan_pointer(catalog, image, path, &cfs_ted5_slot_kind,
                         (struct cfs_extent){head->slots + 4 * slot, 4}, scan.folder)
            ->slot = slot;
        uint32_t value = cfs_ted5_slot_value(image, head, slot);
        cfs_scan_row(catalog, (struct cfs_pointer_row){
                                  "maps", scan.number, {value}, header != NULL, value, header});
    }
}

/* Where the heads disagree, the maps that only the second leads to must stay as they are. */
static void claim_second_head(cfs_catalog *catalog, const struct cfs_image *image,
                              const struct cfs_ted5_set *set)
{
    const struct cfs_ted5_head *head = &set->heads[1];
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                   (struct cfs_extent){head->slots, 4 * head->slot_count},
                   "the second head's slots");
    for (uint32_t slot = 0; slot < head->slot_count; slot++) {
        uint32_t value = cfs_ted5_slot_value(image, head, slot);
        if (!cfs_ted5_is_offset(value) || cfs_ted5_map_at(set, value)) {
            continue;
        }
        const char *label = cfs_scan_text(catalog, "map %u of the second head", slot);
        struct cfs_ted5_map map = cfs_ted5_map_in_slot(image, &set->format, head, slot);
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, in_data_file(map.stored), label);
        for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
            cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, in_data_file(map.header.planes[plane]),
                           label);
        }
    }
}

static void claim_heads(cfs_catalog *catalog, const struct cfs_image *image,
                        const struct cfs_ted5_set *set)
{
    for (size_t i = 0; i < G_N_ELEMENTS(set->heads); i++) {
        const struct cfs_ted5_head *head = &set->heads[i];
        uint32_t size =
            head->header_sizes ? head->slot_count * (head->type == CFS_TED5_MAPTHEAD ? 4 : 1) : 0;
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                       (struct cfs_extent){head->header_sizes, size},
                       "the sizes of the map headers");
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED,
                       (struct cfs_extent){head->tag, head->slot_count ? 2 : 0}, "the RLEW tag");
    }
    claim_second_head(catalog, image, set);
}

static bool has_whole_map(const struct cfs_ted5 *ted5)
{
    for (uint32_t slot = 0; slot < ted5->set.slot_count; slot++) {
        bool is_whole = true;
        for (size_t i = 0; i < CFS_TED5_MAX_PLANES; i++) {
            is_whole = is_whole && (!ted5->planes[slot][i] || ted5->planes[slot][i]->content);
        }
        if (is_whole) {
            return true;
        }
    }
    return false;
}

/* NULL if the set may be written. */
static const char *why_read_only(cfs_catalog *catalog, const struct cfs_ted5 *ted5)
{
    const struct cfs_ted5_set *set = &ted5->set;
    if (set->has_unread_slots) {
        return cfs_scan_text(catalog, "it has more than the %d slots that cartfs reads",
                             CFS_TED5_MAX_SLOTS);
    }
    if (set->numbering == CFS_TED5_BY_WALK && !ted5->engine->walks_maptemp) {
        return "a save would move maps, and no head that fits is here to follow them; put its "
               "MAPHEAD or MAPTHEAD beside it, or name that with --head";
    }
    if (set->first_gap) {
        return cfs_scan_text(catalog,
                             "it has no head, and at 0x%x its maps stop following one another, so "
                             "some may be missing or misnumbered",
                             set->first_gap);
    }
    if (set->numbering != CFS_TED5_BY_HEAD && !set->fit.is_empty && !has_whole_map(ted5)) {
        return "with no head its RLEW tag and number of planes are guesses, and no map decodes "
               "whole with them; put its head beside it, or name that with --head";
    }
    return NULL;
}

/* Reads the set into memory that lasts as long as the catalog. */
static struct cfs_ted5 *read_detail(const struct cfs_image *image, cfs_catalog *catalog)
{
    struct cfs_ted5_set set;
    cfs_ted5_read_set(image, &set);
    struct cfs_ted5 *ted5 = cfs_scan_new(catalog, struct cfs_ted5, 1);
    ted5->exe_head = cfs_ted5_read_with_exe(image, &set);
    ted5->set = set;
    ted5->set.maps = cfs_scan_new(catalog, struct cfs_ted5_map, set.slot_count);
    for (uint32_t slot = 0; slot < set.slot_count; slot++) {
        ted5->set.maps[slot] = set.maps[slot];
    }
    ted5->planes = cfs_arena_allocate(catalog->arena, set.slot_count * sizeof *ted5->planes);
    cfs_ted5_set_clear(&set);
    return ted5;
}

static bool scan(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                 cfs_catalog *catalog, GError **error)
{
    struct cfs_ted5 *ted5 = read_detail(image, catalog);
    if (ted5->set.fit.score == 0 &&
        (!ted5->set.fit.is_empty || cfs_ted5_foreign_format(image->parts[CFS_TED5_DATA]))) {
        return cfs_ted5_fail_unreadable(image, error);
    }
    const struct cfs_ted5_format *format = &ted5->set.format;
    const char *name = image->names[CFS_TED5_DATA] ? image->names[CFS_TED5_DATA] : "";
    ted5->engine = cfs_ted5_engine_for(name);
    ted5->keeps_blocks = format->packing == CFS_TED5_RLEW &&
                         g_ascii_strncasecmp(name, "gamemaps", strlen("gamemaps")) != 0;
    ted5->plane_kind = cfs_ted5_plane_kind;
    ted5->plane_kind.chain = format->chain;
    ted5->plane_kind.exchanges = cfs_ted5_wdc_exchanges;
    ted5->header_kind = cfs_ted5_header_kind;
    ted5->header_kind.size = cfs_ted5_header_size(format);
    catalog->detail = ted5;
    catalog->growth.limit = CFS_IMAGE_LIMIT;

    for (uint32_t slot = 0; slot < ted5->set.slot_count; slot++) {
        add_slot(catalog, image, ted5, slot);
    }
    catalog->read_only = why_read_only(catalog, ted5);
    claim_heads(catalog, image, &ted5->set);
    cfs_ted5_scan_tileinfo(catalog, image, &ted5->set);
    if (cfs_span_matches(image->parts[CFS_TED5_DATA], 0, CFS_TED5_SIGNATURE)) {
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED,
                       (struct cfs_extent){0, (uint32_t)CFS_TED5_SIGNATURE.size}, "the signature");
    }
    return true;
}

static void inspect_folder(const char *const paths[CFS_PART_COUNT], struct cfs_report *report)
{
    cfs_ted5_inspect_folder(paths, report);
    cfs_ted5_inspect_scripts(paths, report);
    cfs_ted5_inspect_scripted_tileinfo(paths, report);
}

const struct cfs_game cfs_game_ted5 = {
    .id = "ted5",
    .name = "TED5 map set",
    .platform = CFS_PLATFORM_FLAT,
    .holds_only_assets = true,
    .locate = cfs_ted5_locate,
    .list_new_files = cfs_ted5_list_new_set,
    .scan = scan,
    .expand_beside = cfs_ted5_list_expansion,
    .warn_of_shipping = cfs_ted5_warn_of_shipping,
    .compact = cfs_ted5_compact,
    .continue_compact = cfs_ted5_continue_compact,
    .inspect = cfs_ted5_inspect,
    .warn_of_play = cfs_ted5_warn_of_play,
    .levels = &cfs_ted5_levels,
    .inspect_folder = inspect_folder,
    .art = &cfs_ted5_art,
};
