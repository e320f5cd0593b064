/* A list of map changes in the ROM. Its records are one block and each record's cells another, so
 * an edit rewrites or moves only the blocks that it changes. */
#include "cartfs/catalog/place.h"
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/layout.h"

static struct cfs_extent cells_extent(const struct cfs_fe_change *change)
{
    return (struct cfs_extent){change->offset, cfs_fe_change_bytes(change)};
}

bool cfs_fe_changes_read(struct cfs_span rom, uint32_t offset, struct cfs_fe_changes *list,
                         GError **error)
{
    cfs_fe_changes_parse(cfs_span_from(rom, offset), list);
    if (!list->ended) {
        return cfs_fail(error, CFS_ERROR_DAMAGED, "the list at 0x%x has no end mark in %u records",
                        offset, list->count);
    }
    size_t total = (list->count + 1) * CFS_FE_CHANGE_SIZE;
    for (uint32_t i = 0; i < list->count; i++) {
        struct cfs_fe_change *change = &list->records[i];
        uint32_t location = offset + i * CFS_FE_CHANGE_SIZE + CFS_FE_CHANGE_POINTER;
        uint32_t bytes = cfs_fe_change_bytes(change);
        bool is_blank = bytes == 0 && change->offset == 0;
        if (!is_blank && (!cfs_fe_follow(rom, rom, location, &change->offset) ||
                          !cfs_span_holds(rom, change->offset, bytes) ||
                          change->offset % CFS_FE_CELL_SIZE != 0)) {
            return cfs_fail(error, CFS_ERROR_DAMAGED,
                            "the pointer at 0x%x is 0x%08x, which does not lead to the %u bytes of "
                            "change 0x%02x",
                            location, cfs_span_le32(rom, location), bytes, change->id);
        }
        change->cells = cfs_span_slice(rom, change->offset, bytes);
        total += bytes;
    }
    return total <= CFS_FE_CHANGES_MAX_SIZE ||
           cfs_fail(error, CFS_ERROR_DAMAGED,
                    "the list at 0x%x comes to %zu bytes, and %d is the most", offset, total,
                    CFS_FE_CHANGES_MAX_SIZE);
}

void cfs_fe_changes_load(cfs_catalog *catalog, struct cfs_asset *asset,
                         const struct cfs_image *image, uint32_t offset)
{
    struct cfs_span rom = image->parts[0];
    struct cfs_fe_changes list;
    g_autoptr(GError) error = NULL;
    if (!cfs_fe_changes_read(rom, offset, &list, &error)) {
        asset->stored = (struct cfs_extent){offset, 1};
        cfs_scan_damage(asset, cfs_scan_text(catalog, "%s", error->message));
        return;
    }
    /* The game reads only the first byte of the end mark. Unless the eleven zeros follow it, those
     * bytes may belong to something else. */
    uint32_t mark = offset + list.count * CFS_FE_CHANGE_SIZE;
    bool whole = cfs_span_matches(rom, mark, CFS_SPAN(cfs_fe_end_mark));
    asset->stored = cfs_extent_between(offset, mark + (whole ? CFS_FE_CHANGE_SIZE : 1));
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.records[i].cells.size > 0) {
            cfs_scan_extent(catalog, asset, cells_extent(&list.records[i]));
        }
    }
    cfs_scan_content(catalog, asset, cfs_fe_changes_format(&list));
}

/* What the ROM holds for the record that a new one replaces. It is a copy, since writes invalidate
 * spans of the ROM. */
struct old_record {
    struct cfs_extent cells;
    uint32_t spare;
    bool same_cells;
};

/* A record whose pointer becomes null does not replace the old one, so that the old cells are
 * released. */
static bool replaces(const struct cfs_fe_change *change, const struct cfs_fe_change *old)
{
    return change->id == old->id && (!change->is_null || old->is_null);
}

/* Pairs each new record with the old one of its id, and releases the cells of unpaired old ones. */
static void match_old_records(cfs_edit *edit, const struct cfs_asset *asset,
                              const struct cfs_fe_changes *list, struct old_record *olds)
{
    struct cfs_span rom = cfs_edit_image(edit)->parts[0];
    struct cfs_fe_changes old;
    if (!asset->content || !cfs_fe_changes_read(rom, asset->stored.offset, &old, NULL)) {
        return;
    }
    bool kept[CFS_FE_CHANGE_LIMIT] = {false};
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t j = 0;
        while (j < old.count && (kept[j] || !replaces(&list->records[i], &old.records[j]))) {
            j++;
        }
        if (j < old.count) {
            uint32_t spare_at = asset->stored.offset + j * CFS_FE_CHANGE_SIZE + CFS_FE_CHANGE_SPARE;
            kept[j] = true;
            olds[i] = (struct old_record){
                .cells = cells_extent(&old.records[j]),
                .spare = cfs_span_int(rom, spare_at, CFS_FE_CHANGE_SPARE_SIZE, CFS_LITTLE_ENDIAN),
                .same_cells = cfs_span_equal(old.records[j].cells, list->records[i].cells),
            };
        }
    }
    for (uint32_t j = 0; j < old.count; j++) {
        struct cfs_extent gone = cfs_edit_if_exclusive(edit, cells_extent(&old.records[j]));
        if (!kept[j] && gone.length > 0) {
            cfs_release(edit, asset->path, asset->placement->reuse, gone);
        }
    }
}

static bool place_cells(cfs_edit *edit, const struct cfs_asset *asset, const struct old_record *old,
                        struct cfs_span cells, uint32_t *offset, GError **error)
{
    *offset = old->cells.offset;
    if (old->same_cells || cells.size == 0) {
        return true;
    }
    struct cfs_placement rules = *asset->placement;
    rules.alignment = CFS_FE_CELL_SIZE;
    return cfs_place(edit, asset->path, &rules, cfs_edit_if_exclusive(edit, old->cells), cells,
                     offset, error);
}

bool cfs_fe_changes_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                          GError **error)
{
    struct cfs_fe_changes list;
    struct old_record olds[CFS_FE_CHANGE_LIMIT] = {0};
    cfs_fe_changes_parse(content, &list);
    match_old_records(edit, asset, &list, olds);

    g_autoptr(GByteArray) records = g_byte_array_new();
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t cells = 0;
        if (!place_cells(edit, asset, &olds[i], list.records[i].cells, &cells, error)) {
            return false;
        }
        struct cfs_address pointer = cfs_pointer_encode((struct cfs_pointer_format)CFS_FE_POINTER,
                                                        cells, (struct cfs_address){0});
        cfs_fe_change_append(records, &list.records[i], olds[i].spare, cells ? pointer.value : 0);
    }
    cfs_append(records, CFS_SPAN(cfs_fe_end_mark));
    return cfs_store_packed(edit, asset, cfs_span_of_array(records), error);
}
