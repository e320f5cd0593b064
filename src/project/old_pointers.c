#include "cartfs/project/old_pointers.h"

void cfs_old_pointers_note(GArray *keys, const cfs_catalog *before, const cfs_catalog *after,
                           const cfs_changes *changes)
{
    for (guint i = 0; i < before->pointers->len; i++) {
        const struct cfs_asset *pointer = g_ptr_array_index(before->pointers, i);
        if (pointer->content &&
            !cfs_asset_holds(cfs_catalog_twin(after, pointer), pointer->content) &&
            !(changes && changes->len == 1 && cfs_changes_content(changes, pointer->path))) {
            uint64_t key = cfs_content_key(pointer->path, pointer->content);
            g_array_append_val(keys, key);
        }
    }
}

void cfs_old_pointers_drop_held(GArray *keys, const cfs_catalog *catalog)
{
    g_autoptr(GHashTable) stale = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; i < keys->len; i++) {
        g_hash_table_add(stale, g_memdup2(&g_array_index(keys, uint64_t, i), sizeof(uint64_t)));
    }
    for (guint i = 0; keys->len > 0 && i < catalog->pointers->len; i++) {
        const struct cfs_asset *pointer = g_ptr_array_index(catalog->pointers, i);
        if (pointer->content) {
            uint64_t key = cfs_content_key(pointer->path, pointer->content);
            g_hash_table_remove(stale, &key);
        }
    }
    for (guint i = keys->len; i-- > 0;) {
        if (!g_hash_table_contains(stale, &g_array_index(keys, uint64_t, i))) {
            g_array_remove_index(keys, i);
        }
    }
}

bool cfs_old_pointers_check(const GArray *keys, const cfs_catalog *catalog,
                            const struct cfs_change *change, GError **error)
{
    const struct cfs_asset *pointer = cfs_catalog_find(catalog, change->path);
    if (!pointer || !pointer->kind->is_pointer || !change->content ||
        cfs_asset_holds(pointer, change->content)) {
        return true;
    }
    uint64_t key = cfs_content_key(change->path, change->content);
    for (guint i = 0; i < keys->len; i++) {
        if (g_array_index(keys, uint64_t, i) == key) {
            return cfs_fail(error, CFS_ERROR_STALE,
                            "cartfs moved this slot away from that value, so it looks like a stale "
                            "copy; if you mean it, use `cartfs put`");
        }
    }
    return true;
}
