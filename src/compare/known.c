#include "cartfs/compare/known.h"

struct cfs_extent cfs_tag_before(const cfs_snapshot *snapshot, uint32_t offset)
{
    const struct cfs_tag_format *tags = snapshot->catalog->growth.tags;
    struct cfs_extent tag = cfs_extent_between(offset - MIN(offset, tags ? tags->size : 0), offset);
    bool is_there = tags && tags->find(cfs_image_slice(&snapshot->image, tag), 0).length > 0;
    return is_there ? tag : (struct cfs_extent){offset, 0};
}

/* Adds the pointer files that lead to an asset or nowhere. Some of these are no asset's pointer
 * location: an empty slot, or one of the two pointers to an asset that is stored in two lists. */
static void add_slots(cfs_extents *known, const cfs_catalog *catalog)
{
    for (guint i = 0; i < catalog->rows->len; i++) {
        const struct cfs_pointer_row *row =
            &g_array_index(catalog->rows, struct cfs_pointer_row, i);
        g_autofree char *path = g_strconcat("pointers/", row->list, "/", row->slot, ".bin", NULL);
        const struct cfs_asset *file = cfs_catalog_find(catalog, path);
        if (file && file->links && (row->target ? !row->target->damage : !row->has_target)) {
            cfs_extents_add(known, file->stored);
        }
    }
}

/* A table of pointers is bookkeeping and may move, so the pointers to it are known too. They have
 * the same format as the pointers to assets. */
static void add_table_pointers(cfs_extents *known, const cfs_snapshot *snapshot,
                               struct cfs_pointer_format format, GHashTable *tables)
{
    for (guint i = 0; format.width > 0 && i < snapshot->catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(snapshot->catalog, i);
        struct cfs_extent word = {claim->extent.offset, format.width};
        for (; claim->type == CFS_CLAIM_POINTER && cfs_extent_contains(claim->extent, word);
             word.offset += word.length) {
            struct cfs_address address = {cfs_span_int(cfs_image_slice(&snapshot->image, word), 0,
                                                       format.width, format.order)};
            uint32_t target = 0;
            if (cfs_pointer_resolve(format, address, &target) &&
                g_hash_table_contains(tables, &target)) {
                cfs_extents_add(known, word);
            }
        }
    }
}

cfs_extents *cfs_known_bytes(const cfs_snapshot *snapshot)
{
    const cfs_catalog *catalog = snapshot->catalog;
    cfs_extents *known = cfs_extents_new();
    g_autoptr(GHashTable) tables = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->type == CFS_CLAIM_BOOKKEEPING) {
            cfs_extents_add(known, claim->extent);
            g_hash_table_add(tables, (gpointer)&claim->extent.offset);
        } else if (claim->type == CFS_CLAIM_ASSET && claim->asset->content) {
            cfs_extents_add(known, claim->extent);
            cfs_extents_add(known, cfs_tag_before(snapshot, claim->extent.offset));
        }
    }
    struct cfs_pointer_format format = {0};
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        for (uint32_t j = 0; asset->content && j < asset->location_count; j++) {
            const struct cfs_pointer_location *location = &asset->locations[j];
            cfs_pointer_add_pieces(location, known);
            format = location->format.width > format.width ? location->format : format;
        }
        if (asset->content && asset->host) {
            cfs_extents_add(known, asset->host->stored);
        }
    }
    add_slots(known, catalog);
    add_table_pointers(known, snapshot, format, tables);
    return known;
}
