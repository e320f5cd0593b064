/* `repack = yes`: makes space for an asset by laying out its whole table afresh. */
#include "cartfs/base/order.h"
#include "cartfs/catalog/place.h"
#include "cartfs/catalog/run.h"
#include "cartfs/games/profile/entry.h"

static int by_offset(gconstpointer a, gconstpointer b)
{
    return cfs_compare((*(const struct cfs_asset *const *)a)->stored.offset,
                       (*(const struct cfs_asset *const *)b)->stored.offset);
}

/* The table's assets that may be written, in the order in which they lie. */
static GPtrArray *list_assets(const cfs_catalog *catalog, const struct cfs_kind *kind)
{
    GPtrArray *assets = g_ptr_array_new();
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind == kind && asset->content && !asset->read_only) {
            g_ptr_array_add(assets, (gpointer)asset);
        }
    }
    g_ptr_array_sort(assets, by_offset);
    return assets;
}

/* Games rarely shipped their streams as short as they can be. */
static void recompress(cfs_run *run)
{
    for (guint i = 0; i < run->len; i++) {
        struct cfs_member *member = cfs_run_at(run, i);
        const struct cfs_asset *asset = member->asset;
        g_autoptr(GBytes) packed =
            member->is_changed || member->stays
                ? NULL
                : cfs_chain_encode(&asset->kind->chain, cfs_asset_content(asset), NULL, NULL);
        if (packed && g_bytes_get_size(packed) < cfs_member_size(member)) {
            g_bytes_unref(member->bytes);
            member->bytes = g_steal_pointer(&packed);
        }
    }
}

static bool lay_out(cfs_edit *edit, cfs_run *run, struct cfs_placement rules)
{
    g_autoptr(cfs_extents) ranges = cfs_usable_ranges(edit);
    return cfs_run_lay_out(cfs_edit_catalog(edit), run, 0, run->len, rules, true, ranges) ==
           run->len;
}

/* Always returns false. It sets an error only if the free bytes are too few in all. If they are
 * merely scattered, the caller keeps the error that made it try a repack. */
static bool fail_if_short(cfs_edit *edit, const cfs_run *run, struct cfs_extent allowed,
                          GError **error)
{
    g_autoptr(cfs_extents) ranges = cfs_usable_ranges(edit);
    g_autoptr(cfs_extents) within = cfs_extents_within(ranges, allowed);
    size_t reached = cfs_extents_total(within);
    size_t needed = 0;
    for (guint i = 0; i < run->len; i++) {
        const struct cfs_member *member = cfs_run_at(run, i);
        needed += member->stays || member->twin ? 0 : cfs_member_size(member);
    }
    if (needed > reached) {
        cfs_error_set(error, CFS_ERROR_NO_SPACE,
                      "its table needs %zu bytes, but its pointers reach only %zu: %zu bytes "
                      "missing; make it, or another of the table, smaller or simpler",
                      needed, reached, needed - reached);
    }
    return false;
}

bool cfs_profile_repack(cfs_edit *edit, const cfs_writes *writes, GError **error)
{
    g_autoptr(GList) written = g_hash_table_get_keys((cfs_writes *)writes);
    const struct cfs_kind *kind = ((const struct cfs_asset *)written->data)->kind;
    g_autoptr(GPtrArray) assets = list_assets(cfs_edit_catalog(edit), kind);
    g_autoptr(cfs_run) run = cfs_run_new(edit, assets, writes, error);
    if (!run) {
        return false;
    }
    struct cfs_placement rules = kind->placement;
    rules.allowed = (struct cfs_extent){0, CFS_PART_SPAN};
    for (guint i = 0; i < assets->len; i++) {
        const struct cfs_asset *asset = assets->pdata[i];
        rules.allowed =
            cfs_extent_clip(rules.allowed, cfs_profile_entry_placement(asset->detail).allowed);
    }
    cfs_run_release(edit, run, 0, run->len);
    if (!lay_out(edit, run, rules)) {
        recompress(run);
    }
    if (!lay_out(edit, run, rules)) {
        g_ptr_array_sort(run, cfs_members_longest_first);
    }
    if (!lay_out(edit, run, rules)) {
        return fail_if_short(edit, run, rules.allowed, error);
    }
    cfs_run_write(edit, run, 0, run->len);
    for (guint i = 0; i < run->len; i++) {
        const struct cfs_member *member = cfs_run_at(run, i);
        cfs_edit_repoint_all(edit, member->asset, member->offset);
    }
    return true;
}
