#include "cartfs/catalog/catalog.h"

void cfs_catalog_free(cfs_catalog *catalog)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        g_bytes_unref(cfs_catalog_at(catalog, i)->content);
    }
    g_ptr_array_unref(catalog->assets);
    g_ptr_array_unref(catalog->pointers);
    g_ptr_array_unref(catalog->data);
    g_array_unref(catalog->symlinks);
    g_array_unref(catalog->rows);
    g_array_unref(catalog->claims);
    g_array_unref(catalog->free_ranges);
    cfs_extents_free(catalog->claimed);
    g_hash_table_unref(catalog->by_path);
    g_array_unref(catalog->claim_ends);
    cfs_arena_free(catalog->arena);
    g_free(catalog);
}

const struct cfs_asset *cfs_catalog_find(const cfs_catalog *catalog, const char *path)
{
    return g_hash_table_lookup(catalog->by_path, path);
}

const struct cfs_asset *cfs_catalog_twin(const cfs_catalog *catalog, const struct cfs_asset *asset)
{
    const struct cfs_asset *same_place =
        asset->index < catalog->assets->len ? cfs_catalog_at(catalog, asset->index) : NULL;
    return same_place && strcmp(same_place->path, asset->path) == 0
               ? same_place
               : cfs_catalog_find(catalog, asset->path);
}

bool cfs_catalog_has_level(const cfs_catalog *catalog, const char *level)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        if (cfs_level_holds(level, cfs_catalog_at(catalog, i)->path)) {
            return true;
        }
    }
    return false;
}

static uint32_t claim_start(const cfs_catalog *catalog, size_t index)
{
    return g_array_index(catalog->claims, struct cfs_claim, index).extent.offset;
}

static uint32_t claim_end(const cfs_catalog *catalog, size_t index)
{
    return g_array_index(catalog->claim_ends, uint32_t, index);
}

/* How many of the claims' edges, which ascend, are below `offset`. */
static size_t count_below(const cfs_catalog *catalog, uint32_t (*edge)(const cfs_catalog *, size_t),
                          uint32_t offset)
{
    size_t low = 0;
    size_t high = catalog->claims->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (edge(catalog, middle) < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

size_t cfs_catalog_count_claims(const cfs_catalog *catalog, struct cfs_extent extent)
{
    if (extent.length == 0) {
        return 0;
    }
    return count_below(catalog, claim_start, cfs_extent_end(extent)) -
           count_below(catalog, claim_end, extent.offset + 1);
}

bool cfs_catalog_is_exclusive(const cfs_catalog *catalog, const struct cfs_asset *asset)
{
    return asset->content && cfs_catalog_count_claims(catalog, asset->stored) <= 1;
}

struct cfs_extent cfs_catalog_exclusive_bytes(const cfs_catalog *catalog,
                                              const struct cfs_asset *asset, size_t users)
{
    bool is_own = asset->content && !asset->may_be_foreign &&
                  cfs_catalog_count_claims(catalog, asset->stored) <= users;
    return is_own ? asset->stored : (struct cfs_extent){0, 0};
}

static void append_row(GString *text, const cfs_catalog *catalog, const struct cfs_pointer_row *row)
{
    g_string_append_printf(text, "%s\t0x%x\t", row->slot, row->address.value);
    g_string_append_printf(text, row->has_target ? "0x%x\t" : "-\t", row->offset);
    const struct cfs_asset *target = row->target;
    if (!target || !target->content) {
        g_string_append(text, "-\t-\t-\n");
        return;
    }
    g_string_append_printf(text, "%u\t%zu\t%s\n", target->stored.length,
                           g_bytes_get_size(target->content),
                           cfs_catalog_is_exclusive(catalog, target) ? "no" : "yes");
}

GBytes *cfs_catalog_format_list(const cfs_catalog *catalog, const char *list)
{
    GString *text = g_string_new("slot\taddress\toffset\tstored\tplain\tshared\n");
    for (guint i = 0; i < catalog->rows->len; i++) {
        const struct cfs_pointer_row *row =
            &g_array_index(catalog->rows, struct cfs_pointer_row, i);
        if (g_str_equal(row->list, list)) {
            append_row(text, catalog, row);
        }
    }
    return g_string_free_to_bytes(text);
}
