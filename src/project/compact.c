#include "cartfs/project/compact.h"

#include "cartfs/catalog/place.h"

/* Raw bytes get no shorter, so they are worth storing only if their place would become free. */
static bool could_gain(const cfs_edit *edit, const struct cfs_asset *asset)
{
    const struct cfs_alloc_map_entry *entry =
        cfs_alloc_map_find(edit->space->alloc_map, asset->stored.offset);
    return asset->kind->chain.outer || asset->placement->reuse == CFS_REUSE_POOL ||
           (entry && entry->allocated);
}

static bool can_store_again(const cfs_catalog *catalog, const struct cfs_asset *asset)
{
    if (asset->read_only || asset->host || asset->placement->why_immovable ||
        cfs_catalog_exclusive_bytes(catalog, asset, 1).length == 0) {
        return false;
    }
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) accepted = cfs_asset_accept(catalog, asset, asset->content, warnings, NULL);
    return accepted && cfs_asset_holds(asset, accepted);
}

/* The assets are listed from the end that their free space is filled from, so that each can close
 * up to those before it. */
static void list_assets(const cfs_edit *edit, bool is_top_down, cfs_changes *changes)
{
    const cfs_catalog *catalog = edit->catalog;
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim =
            cfs_catalog_claim(catalog, is_top_down ? catalog->claims->len - 1 - i : i);
        const struct cfs_asset *asset = claim->asset;
        if (claim->type == CFS_CLAIM_ASSET && cfs_extent_equal(claim->extent, asset->stored) &&
            cfs_extent_holds(catalog->growth.top_down, asset->stored.offset) == is_top_down &&
            could_gain(edit, asset) && can_store_again(catalog, asset)) {
            cfs_changes_set(changes, asset->path, asset->content);
        }
    }
}

bool cfs_compact(struct cfs_batch *batch, GError **error)
{
    cfs_edit *edit = batch->edit;
    if (!batch->game->compact && !edit->catalog->read_only) {
        g_autoptr(cfs_changes) changes = cfs_changes_new();
        list_assets(edit, true, changes);
        list_assets(edit, false, changes);
        edit->is_compacting = true;
        if (!cfs_batch_apply(batch, changes)) {
            return cfs_notes_check(batch->outcome->failures, error);
        }
        /* The warnings are about content that has not changed, and `cartfs check` lists them. */
        g_ptr_array_set_size(batch->outcome->warnings, 0);
    }
    return cfs_batch_run(batch, batch->game->compact ? batch->game->compact : cfs_wipe_free_space,
                         error);
}
