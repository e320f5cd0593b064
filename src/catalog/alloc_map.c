#include "cartfs/catalog/alloc_map.h"

cfs_alloc_map *cfs_alloc_map_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct cfs_alloc_map_entry));
}

cfs_alloc_map *cfs_alloc_map_copy(const cfs_alloc_map *alloc_map)
{
    return g_array_append_vals(cfs_alloc_map_new(), alloc_map->data, alloc_map->len);
}

const struct cfs_alloc_map_entry *cfs_alloc_map_find(const cfs_alloc_map *alloc_map,
                                                     uint32_t offset)
{
    for (guint i = 0; i < alloc_map->len; i++) {
        if (cfs_extent_holds(cfs_alloc_map_at(alloc_map, i)->extent, offset)) {
            return cfs_alloc_map_at(alloc_map, i);
        }
    }
    return NULL;
}

static void append(cfs_alloc_map *alloc_map, struct cfs_extent extent, bool allocated,
                   const char *owner)
{
    struct cfs_alloc_map_entry entry = {.extent = extent, .allocated = allocated, .owner = owner};
    if (extent.length > 0) {
        g_array_append_val(alloc_map, entry);
    }
}

void cfs_alloc_map_forget(cfs_alloc_map *alloc_map, struct cfs_extent extent)
{
    for (guint i = alloc_map->len; i-- > 0;) {
        struct cfs_alloc_map_entry entry = *cfs_alloc_map_at(alloc_map, i);
        if (!cfs_extent_overlaps(entry.extent, extent)) {
            continue;
        }
        g_array_remove_index(alloc_map, i);
        append(alloc_map, cfs_extent_between(entry.extent.offset, extent.offset), entry.allocated,
               entry.owner);
        append(alloc_map, cfs_extent_between(cfs_extent_end(extent), cfs_extent_end(entry.extent)),
               entry.allocated, entry.owner);
    }
}

void cfs_alloc_map_add_allocated(cfs_alloc_map *alloc_map, struct cfs_extent extent)
{
    cfs_alloc_map_forget(alloc_map, extent);
    append(alloc_map, extent, true, NULL);
}

void cfs_alloc_map_add_vacated(cfs_alloc_map *alloc_map, struct cfs_extent extent,
                               const char *owner)
{
    if (extent.length == 0) {
        return;
    }
    owner = g_intern_string(owner);
    const uint32_t neighbours[] = {extent.offset - 1, cfs_extent_end(extent)};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        const struct cfs_alloc_map_entry *next = cfs_alloc_map_find(alloc_map, neighbours[i]);
        if (next && !next->allocated && next->owner == owner) {
            extent = cfs_extent_between(MIN(extent.offset, next->extent.offset),
                                        MAX(cfs_extent_end(extent), cfs_extent_end(next->extent)));
        }
    }
    cfs_alloc_map_forget(alloc_map, extent);
    append(alloc_map, extent, false, owner);
}

void cfs_alloc_map_reconcile(cfs_alloc_map *alloc_map, const cfs_extents *claimed)
{
    for (guint i = alloc_map->len; i-- > 0;) {
        struct cfs_alloc_map_entry entry = *cfs_alloc_map_at(alloc_map, i);
        if (entry.allocated || !cfs_extents_overlap(claimed, entry.extent)) {
            continue;
        }
        g_autoptr(cfs_extents) rest = cfs_extents_gaps(claimed, entry.extent);
        g_array_remove_index(alloc_map, i);
        for (uint32_t run = 0; run < rest->count; run++) {
            append(alloc_map, rest->runs[run], false, entry.owner);
        }
    }
}

void cfs_alloc_map_rehash(cfs_alloc_map *alloc_map, const struct cfs_image *image)
{
    for (guint i = 0; i < alloc_map->len; i++) {
        struct cfs_alloc_map_entry *entry = cfs_alloc_map_at(alloc_map, i);
        entry->hash = cfs_span_hash(cfs_image_slice(image, entry->extent));
    }
}

void cfs_alloc_map_distrust(cfs_alloc_map *alloc_map, const struct cfs_image *image,
                            bool foreign_change)
{
    for (guint i = alloc_map->len; i-- > 0;) {
        const struct cfs_alloc_map_entry *entry = cfs_alloc_map_at(alloc_map, i);
        struct cfs_span bytes = cfs_image_slice(image, entry->extent);
        if ((foreign_change && !entry->allocated) || bytes.size != entry->extent.length ||
            cfs_span_hash(bytes) != entry->hash) {
            g_array_remove_index(alloc_map, i);
        }
    }
}

GVariant *cfs_alloc_map_pack(const cfs_alloc_map *alloc_map)
{
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE(CFS_ALLOC_MAP_TYPE));
    for (guint i = 0; i < alloc_map->len; i++) {
        const struct cfs_alloc_map_entry *entry = cfs_alloc_map_at(alloc_map, i);
        g_variant_builder_add(&builder, "(uub^ayt)", entry->extent.offset, entry->extent.length,
                              entry->allocated, entry->owner ? entry->owner : "", entry->hash);
    }
    return g_variant_builder_end(&builder);
}

cfs_alloc_map *cfs_alloc_map_unpack(GVariant *packed)
{
    cfs_alloc_map *alloc_map = cfs_alloc_map_new();
    GVariantIter iterator;
    g_variant_iter_init(&iterator, packed);
    struct cfs_alloc_map_entry entry;
    gboolean allocated = FALSE;
    const char *owner = NULL;
    while (g_variant_iter_next(&iterator, "(uub^&ayt)", &entry.extent.offset, &entry.extent.length,
                               &allocated, &owner, &entry.hash)) {
        entry.allocated = allocated;
        entry.owner = *owner ? g_intern_string(owner) : NULL;
        g_array_append_val(alloc_map, entry);
    }
    return alloc_map;
}
