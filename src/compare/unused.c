#include "cartfs/compare/unused.h"

#include "cartfs/compare/versions.h"

/* Whether nothing but unused bytes can account for a difference in the stored bytes of `holder`.
 * Those may also hold hosted assets, and pointers to linked assets or to further runs of its own.
 */
static bool is_otherwise_same(const cfs_snapshot *version, const cfs_snapshot *other,
                              const struct cfs_asset *holder)
{
    const cfs_catalog *catalog = version->catalog;
    bool holds_content = false;
    for (guint i = 0; i < catalog->data->len; i++) {
        const struct cfs_asset *asset = g_ptr_array_index(catalog->data, i);
        bool is_held = asset == holder || asset->host == holder;
        if (!is_held && !cfs_asset_is_linked(holder, asset->path)) {
            continue;
        }
        const struct cfs_asset *twin = cfs_catalog_find(other->catalog, asset->path);
        if (!cfs_versions_same_place(asset, twin) || !cfs_versions_agree(asset, twin)) {
            return false;
        }
        holds_content = holds_content || is_held;
    }
    for (guint i = 0; holds_content && i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->asset == holder && claim->extent.offset != holder->stored.offset &&
            !cfs_versions_match(version, other, claim->extent)) {
            return false;
        }
    }
    return holds_content;
}

cfs_extents *cfs_unused_changes(const cfs_snapshot *before, const cfs_snapshot *after)
{
    g_autoptr(cfs_extents) holders = cfs_extents_new();
    for (guint i = 0; i < after->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(after->catalog, i);
        const struct cfs_asset *old = cfs_catalog_find(before->catalog, asset->path);
        if (asset->content && !asset->kind->chain.outer && cfs_versions_same_place(asset, old) &&
            !cfs_versions_match(before, after, asset->stored) &&
            is_otherwise_same(after, before, asset) && is_otherwise_same(before, after, old)) {
            cfs_extents_add(holders, asset->stored);
        }
    }
    return cfs_versions_differences(after, before, holders);
}
