#include "cartfs/catalog/ledger.h"

cfs_ledger *cfs_ledger_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct cfs_ledger_entry));
}

cfs_ledger *cfs_ledger_copy(const cfs_ledger *ledger)
{
    return g_array_append_vals(cfs_ledger_new(), ledger->data, ledger->len);
}

const struct cfs_ledger_entry *cfs_ledger_find(const cfs_ledger *ledger, uint32_t offset)
{
    for (guint i = 0; i < ledger->len; i++) {
        if (cfs_extent_holds(cfs_ledger_at(ledger, i)->extent, offset)) {
            return cfs_ledger_at(ledger, i);
        }
    }
    return NULL;
}

static void append(cfs_ledger *ledger, struct cfs_extent extent, bool allocated, const char *owner)
{
    struct cfs_ledger_entry entry = {.extent = extent, .allocated = allocated, .owner = owner};
    if (extent.length > 0) {
        g_array_append_val(ledger, entry);
    }
}

void cfs_ledger_forget(cfs_ledger *ledger, struct cfs_extent extent)
{
    for (guint i = ledger->len; i-- > 0;) {
        struct cfs_ledger_entry entry = *cfs_ledger_at(ledger, i);
        if (!cfs_extent_overlaps(entry.extent, extent)) {
            continue;
        }
        g_array_remove_index(ledger, i);
        append(ledger, cfs_extent_between(entry.extent.offset, extent.offset), entry.allocated,
               entry.owner);
        append(ledger, cfs_extent_between(cfs_extent_end(extent), cfs_extent_end(entry.extent)),
               entry.allocated, entry.owner);
    }
}

void cfs_ledger_add_allocated(cfs_ledger *ledger, struct cfs_extent extent)
{
    cfs_ledger_forget(ledger, extent);
    append(ledger, extent, true, NULL);
}

void cfs_ledger_add_vacated(cfs_ledger *ledger, struct cfs_extent extent, const char *owner)
{
    if (extent.length == 0) {
        return;
    }
    owner = g_intern_string(owner);
    const uint32_t neighbours[] = {extent.offset - 1, cfs_extent_end(extent)};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        const struct cfs_ledger_entry *next = cfs_ledger_find(ledger, neighbours[i]);
        if (next && !next->allocated && next->owner == owner) {
            extent = cfs_extent_between(MIN(extent.offset, next->extent.offset),
                                        MAX(cfs_extent_end(extent), cfs_extent_end(next->extent)));
        }
    }
    cfs_ledger_forget(ledger, extent);
    append(ledger, extent, false, owner);
}

void cfs_ledger_reconcile(cfs_ledger *ledger, const cfs_extents *claimed)
{
    for (guint i = ledger->len; i-- > 0;) {
        struct cfs_ledger_entry entry = *cfs_ledger_at(ledger, i);
        if (entry.allocated || !cfs_extents_overlap(claimed, entry.extent)) {
            continue;
        }
        g_autoptr(cfs_extents) rest = cfs_extents_new();
        cfs_extents_add(rest, entry.extent);
        cfs_extents_remove_all(rest, claimed);
        g_array_remove_index(ledger, i);
        for (uint32_t run = 0; run < rest->count; run++) {
            append(ledger, rest->runs[run], false, entry.owner);
        }
    }
}

void cfs_ledger_rehash(cfs_ledger *ledger, const struct cfs_image *image)
{
    for (guint i = 0; i < ledger->len; i++) {
        struct cfs_ledger_entry *entry = cfs_ledger_at(ledger, i);
        entry->hash = cfs_span_hash(cfs_image_slice(image, entry->extent));
    }
}

void cfs_ledger_distrust(cfs_ledger *ledger, const struct cfs_image *image, bool foreign_change)
{
    for (guint i = ledger->len; i-- > 0;) {
        const struct cfs_ledger_entry *entry = cfs_ledger_at(ledger, i);
        struct cfs_span bytes = cfs_image_slice(image, entry->extent);
        if ((foreign_change && !entry->allocated) || bytes.size != entry->extent.length ||
            cfs_span_hash(bytes) != entry->hash) {
            g_array_remove_index(ledger, i);
        }
    }
}

GVariant *cfs_ledger_pack(const cfs_ledger *ledger)
{
    GVariantBuilder builder;
    g_variant_builder_init(&builder, G_VARIANT_TYPE(CFS_LEDGER_TYPE));
    for (guint i = 0; i < ledger->len; i++) {
        const struct cfs_ledger_entry *entry = cfs_ledger_at(ledger, i);
        g_variant_builder_add(&builder, "(uub^ayt)", entry->extent.offset, entry->extent.length,
                              entry->allocated, entry->owner ? entry->owner : "", entry->hash);
    }
    return g_variant_builder_end(&builder);
}

cfs_ledger *cfs_ledger_unpack(GVariant *packed)
{
    cfs_ledger *ledger = cfs_ledger_new();
    GVariantIter iterator;
    g_variant_iter_init(&iterator, packed);
    struct cfs_ledger_entry entry;
    gboolean allocated = FALSE;
    const char *owner = NULL;
    while (g_variant_iter_next(&iterator, "(uub^&ayt)", &entry.extent.offset, &entry.extent.length,
                               &allocated, &owner, &entry.hash)) {
        entry.allocated = allocated;
        entry.owner = *owner ? g_intern_string(owner) : NULL;
        g_array_append_val(ledger, entry);
    }
    return ledger;
}
