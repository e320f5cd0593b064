/* Validating a list of map changes: what the game cannot use is refused, and oddities warn. */
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/layout.h"
#include "cartfs/games/review.h"

static bool lies_inside(const struct cfs_fe_change *change, struct cfs_span map)
{
    return change->x + change->width <= cfs_span_u8(map, 0) &&
           change->y + change->height <= cfs_span_u8(map, 1);
}

static char *describe_outside(const struct cfs_fe_change *change, struct cfs_span map,
                              const char *map_path)
{
    return g_strdup_printf("map change 0x%02x (%ux%u at %u,%u) reaches outside the %ux%u of %s",
                           change->id, change->width, change->height, change->x, change->y,
                           cfs_span_u8(map, 0), cfs_span_u8(map, 1), map_path);
}

void cfs_fe_changes_cross_check(const cfs_catalog *catalog, const struct cfs_asset *asset,
                                GPtrArray *warnings)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    for (uint32_t chapter = 0; chapter < layout->chapter_count; chapter++) {
        const struct cfs_asset *map = cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_MAP);
        const struct cfs_asset *file = cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_CHANGES);
        if (!map || !map->content || !file ||
            (asset != map && asset != file && asset != layout->entries[chapter])) {
            continue;
        }
        struct cfs_fe_changes list;
        cfs_fe_changes_parse(cfs_asset_content(file), &list);
        for (uint32_t i = 0; i < list.count; i++) {
            if (!lies_inside(&list.records[i], cfs_asset_content(map))) {
                g_autofree char *problem =
                    describe_outside(&list.records[i], cfs_asset_content(map), map->path);
                cfs_warn(warnings, "%s; move it in %s", problem, file->path);
            }
        }
    }
}

/* Whether one of the list's first `count` records has this id. */
static bool has_id(const struct cfs_fe_changes *list, uint32_t count, uint8_t id)
{
    for (uint32_t i = 0; i < count; i++) {
        if (list->records[i].id == id) {
            return true;
        }
    }
    return false;
}

static bool check_cells(const struct cfs_fe_change *change, const struct cfs_fe_changes *old,
                        GPtrArray *warnings, GError **error)
{
    bool warned = false;
    for (uint32_t at = 0; at < change->cells.size; at += CFS_FE_CELL_SIZE) {
        unsigned cell = cfs_span_le16(change->cells, at);
        if (cfs_fe_is_cell(cell)) {
            continue;
        }
        struct cfs_review review = {warnings, error, false};
        for (uint32_t i = 0; i < old->count && !review.known; i++) {
            review.known = old->records[i].id == change->id &&
                           cfs_span_le16(old->records[i].cells, at) == cell;
        }
        if (review.known && warned) {
            continue;
        }
        if (!cfs_review_reject(&review,
                               "cell %u of change 0x%02x (offset 0x%x) is 0x%04x, which names no "
                               "metatile; " CFS_FE_CELL_ADVICE,
                               at / CFS_FE_CELL_SIZE, change->id, change->offset + at, cell)) {
            return false;
        }
        warned = true;
    }
    return true;
}

/* The game applies a rectangle unchecked, so a new one must fit a map that it is used with. */
static bool check_position(const struct cfs_fe_change *change, const struct cfs_fe_changes *old,
                           const GPtrArray *maps, GError **error)
{
    for (uint32_t i = 0; i < old->count; i++) {
        const struct cfs_fe_change *was = &old->records[i];
        if (was->id == change->id && was->x == change->x && was->y == change->y &&
            was->width == change->width && was->height == change->height) {
            return true;
        }
    }
    const struct cfs_asset *map = NULL;
    for (guint i = 0; i < maps->len; i++) {
        map = g_ptr_array_index(maps, i);
        if (lies_inside(change, cfs_asset_content(map))) {
            return true;
        }
    }
    g_autofree char *problem =
        map ? describe_outside(change, cfs_asset_content(map), map->path) : NULL;
    return !map ||
           cfs_fail(error, CFS_ERROR_INVALID, "%s; move it, or enlarge the map first", problem);
}

static void warn_of_ids(const struct cfs_fe_changes *list, const struct cfs_fe_changes *old,
                        GPtrArray *warnings)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (has_id(list, i, list->records[i].id)) {
            cfs_warn(warnings,
                     "id 0x%02x is used again at offset 0x%x; events find a change by its id",
                     list->records[i].id, i * CFS_FE_CHANGE_SIZE);
        }
    }
    for (uint32_t i = 0; i < old->count; i++) {
        if (!has_id(list, list->count, old->records[i].id)) {
            cfs_warn(warnings, "change 0x%02x is gone; see that no event still uses it",
                     old->records[i].id);
        }
    }
}

static bool overlap(const struct cfs_fe_change *a, const struct cfs_fe_change *b)
{
    return MAX(a->x, b->x) < MIN(a->x + a->width, b->x + b->width) &&
           MAX(a->y, b->y) < MIN(a->y + a->height, b->y + b->height);
}

/* Where rectangles overlap, the game's look-up by position takes the last record. */
static void warn_of_null_record(const struct cfs_fe_changes *list, uint32_t index,
                                GPtrArray *warnings)
{
    const struct cfs_fe_change *change = &list->records[index];
    for (uint32_t i = 0; i < index; i++) {
        if (!list->records[i].is_null && overlap(change, &list->records[i])) {
            cfs_warn(warnings,
                     "change 0x%02x has a null pointer, and a look-up by position finds it instead "
                     "of change 0x%02x; move it or remove it",
                     change->id, list->records[i].id);
            return;
        }
    }
    cfs_warn(warnings, "change 0x%02x has a null pointer; give it cells before an event uses it",
             change->id);
}

bool cfs_fe_changes_validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                             struct cfs_span content, GPtrArray *warnings, GError **error)
{
    struct cfs_fe_changes list;
    struct cfs_fe_changes old;
    cfs_fe_changes_parse(content, &list);
    cfs_fe_changes_parse(cfs_asset_content(asset), &old);
    g_autoptr(GPtrArray) maps =
        cfs_fe_partners(catalog->detail, asset, CFS_FE_ROLE_CHANGES, CFS_FE_ROLE_MAP);
    for (uint32_t i = 0; i < list.count; i++) {
        if (!check_cells(&list.records[i], &old, warnings, error) ||
            !check_position(&list.records[i], &old, maps, error)) {
            return false;
        }
        if (list.records[i].is_null) {
            warn_of_null_record(&list, i, warnings);
        }
    }
    warn_of_ids(&list, &old, warnings);
    return true;
}
