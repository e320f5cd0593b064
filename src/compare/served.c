#include "cartfs/compare/served.h"

void cfs_add_offers(cfs_extents *set, const cfs_catalog *catalog)
{
    for (guint i = 0; i < catalog->offers->len; i++) {
        cfs_extents_add(set, g_array_index(catalog->offers, struct cfs_offer, i).extent);
    }
}

struct cfs_extent cfs_tagged_block_at(const cfs_snapshot *snapshot, uint32_t offset)
{
    struct cfs_span tag =
        cfs_image_slice(&snapshot->image, (struct cfs_extent){offset, CFS_TAG_SIZE_LIMIT});
    return (struct cfs_extent){offset, cfs_rats.find(tag, 0).length};
}

struct cfs_pointer_format cfs_widest_pointer(const cfs_catalog *catalog)
{
    struct cfs_pointer_format widest = {0};
    for (guint i = 0; i < catalog->assets->len; i++) {
        const GArray *sites = cfs_catalog_at(catalog, i)->sites;
        if (sites && g_array_index(sites, struct cfs_site, 0).format.width > widest.width) {
            widest = g_array_index(sites, struct cfs_site, 0).format;
        }
    }
    return widest;
}

uint32_t cfs_pointer_file_word(const cfs_catalog *catalog, struct cfs_extent file)
{
    uint32_t width = file.length > sizeof(uint32_t) ? cfs_widest_pointer(catalog).width : 0;
    return width > 0 ? width : file.length;
}

static bool starts_bookkeeping(const cfs_catalog *catalog, uint32_t offset)
{
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(catalog->claims, struct cfs_claim, i);
        if (claim->type == CFS_CLAIM_BOOKKEEPING && claim->extent.offset == offset) {
            return true;
        }
    }
    return false;
}

/* A row follows if it leads to an asset, to a table of pointers to assets, or nowhere. */
static void add_following_rows(cfs_extents *served, const cfs_catalog *catalog)
{
    for (guint i = 0; i < catalog->rows->len; i++) {
        const struct cfs_pointer_row *row =
            &g_array_index(catalog->rows, struct cfs_pointer_row, i);
        g_autofree char *path = g_strconcat("pointers/", row->list, "/", row->slot, ".bin", NULL);
        const struct cfs_asset *file = cfs_catalog_find(catalog, path);
        if (file && file->links &&
            (row->target ? row->target->content != NULL
                         : !row->has_target || starts_bookkeeping(catalog, row->offset))) {
            cfs_extents_add(served, file->stored);
        }
    }
}

/* In an entry of several pointers, those that lead to tables of pointers are no asset's site. */
static void add_table_pointers(cfs_extents *served, const cfs_catalog *catalog,
                               const struct cfs_asset *file, struct cfs_pointer_format format)
{
    struct cfs_span entry = cfs_asset_content(file);
    for (uint32_t at = 0; format.width > 0 && at + format.width <= entry.size; at += format.width) {
        struct cfs_address address = {cfs_span_int(entry, at, format.width, format.order)};
        uint32_t target = 0;
        if (cfs_pointer_resolve(format, address, &target) && starts_bookkeeping(catalog, target)) {
            cfs_extents_add(served, (struct cfs_extent){file->stored.offset + at, format.width});
        }
    }
}

static void add_what_follows(cfs_extents *served, const cfs_snapshot *snapshot,
                             const struct cfs_asset *asset)
{
    for (guint i = 0; asset->sites && i < asset->sites->len; i++) {
        const struct cfs_site *site = &g_array_index(asset->sites, struct cfs_site, i);
        uint32_t width = site->format.width - (site->bank_offset ? 1U : 0U);
        cfs_extents_add(served, (struct cfs_extent){site->offset, width});
    }
    if (asset->host) {
        cfs_extents_add(served, asset->host->stored);
    }
    uint32_t tag = asset->stored.offset - CFS_TAG_SIZE_LIMIT;
    if (asset->stored.offset >= CFS_TAG_SIZE_LIMIT && cfs_tagged_block_at(snapshot, tag).length) {
        cfs_extents_add(served, (struct cfs_extent){tag, CFS_TAG_SIZE_LIMIT});
    }
}

cfs_extents *cfs_served_bytes(const cfs_snapshot *snapshot)
{
    const cfs_catalog *catalog = snapshot->catalog;
    cfs_extents *served = cfs_extents_new();
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(catalog->claims, struct cfs_claim, i);
        if (claim->asset ? claim->asset->content && !claim->asset->kind->is_pointer
                         : claim->type == CFS_CLAIM_BOOKKEEPING) {
            cfs_extents_add(served, claim->extent);
        }
    }
    struct cfs_pointer_format widest = cfs_widest_pointer(catalog);
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->content && !asset->kind->is_pointer) {
            add_what_follows(served, snapshot, asset);
        } else if (asset->kind->is_pointer && asset->stored.length > widest.width) {
            add_table_pointers(served, catalog, asset, widest);
        }
    }
    add_following_rows(served, catalog);
    return served;
}
