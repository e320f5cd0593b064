#include "cartfs/compare/spare.h"

#include "cartfs/compare/own.h"
#include "cartfs/compare/versions.h"

/* Each trial is a scan. Past so many, a differing byte counts as spare untried. */
enum {
    TRIAL_LIMIT = 64
};

static const struct cfs_claim *claim_at(const cfs_catalog *catalog, guint index)
{
    return &g_array_index(catalog->claims, struct cfs_claim, index);
}

static bool is_same_claim(const struct cfs_claim *a, const struct cfs_claim *b)
{
    return a->extent.offset == b->extent.offset && a->extent.length == b->extent.length &&
           g_str_equal(a->label, b->label);
}

static bool has_claim(const cfs_catalog *catalog, const struct cfs_claim *claim)
{
    for (guint i = 0; i < catalog->claims->len; i++) {
        if (is_same_claim(claim_at(catalog, i), claim)) {
            return true;
        }
    }
    return false;
}

const struct cfs_claim *cfs_claim_in_both(const cfs_catalog *catalog, const cfs_catalog *other,
                                          struct cfs_extent bytes)
{
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = claim_at(catalog, i);
        if (claim->asset && claim->asset->content && cfs_extent_contains(claim->extent, bytes) &&
            has_claim(other, claim)) {
            return claim;
        }
    }
    return NULL;
}

/* Whether `asset` and the files linked to it hold the same in `other`. Of a pointer file, only the
 * assets that lie in it count, and it must have some. */
static bool is_unchanged(const cfs_catalog *catalog, const cfs_catalog *other,
                         const struct cfs_asset *asset)
{
    bool is_content = !asset->kind->is_pointer;
    if (is_content && !cfs_versions_agree(asset, cfs_catalog_find(other, asset->path))) {
        return false;
    }
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *linked = cfs_catalog_at(catalog, i);
        is_content = is_content || linked->host == asset;
        if (!linked->kind->is_pointer && cfs_asset_is_linked(asset, linked->path) &&
            !cfs_versions_agree(linked, cfs_catalog_find(other, linked->path))) {
            return false;
        }
    }
    return is_content;
}

static bool reads_alike(const cfs_catalog *catalog, const cfs_catalog *other)
{
    bool is_alike = catalog->claims->len == other->claims->len;
    for (guint i = 0; is_alike && i < catalog->claims->len; i++) {
        is_alike = is_same_claim(claim_at(catalog, i), claim_at(other, i));
    }
    for (guint i = 0; is_alike && i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        is_alike = asset->kind->is_pointer ||
                   cfs_versions_agree(asset, cfs_catalog_find(other, asset->path));
    }
    return is_alike;
}

/* Inner pointers and a game's own packing differ too, but a scan notices when those are spoilt. */
static bool is_spare(const cfs_snapshot *snapshot, struct cfs_extent bytes)
{
    size_t part = cfs_part_of(bytes.offset);
    struct cfs_span whole = snapshot->image.parts[part];
    uint8_t *copy = g_memdup2(whole.data, whole.size);
    for (uint32_t at = bytes.offset; at < cfs_extent_end(bytes); at++) {
        copy[at - cfs_part_start(part)] ^= UINT8_MAX;
    }
    g_autoptr(GBytes) spoilt = g_bytes_new_take(copy, whole.size);
    GBytes *parts[CFS_PART_COUNT] = {NULL};
    parts[part] = spoilt;
    g_autoptr(cfs_snapshot) trial = cfs_snapshot_derive(snapshot, parts, NULL, NULL);
    return trial && reads_alike(snapshot->catalog, trial->catalog);
}

cfs_extents *cfs_spare_changes(const cfs_snapshot *before, const cfs_snapshot *after)
{
    g_autoptr(cfs_extents) changed = cfs_extents_new();
    for (guint i = 0; i < after->catalog->claims->len; i++) {
        const struct cfs_claim *claim = claim_at(after->catalog, i);
        const struct cfs_asset *asset = claim->asset;
        if (asset && asset->content && !asset->kind->chain.outer &&
            !cfs_span_equal(cfs_image_slice(&before->image, claim->extent),
                            cfs_image_slice(&after->image, claim->extent)) &&
            has_claim(before->catalog, claim) &&
            is_unchanged(after->catalog, before->catalog, asset)) {
            cfs_add_differences(changed, &after->image, &before->image, claim->extent);
        }
    }
    cfs_extents *spare = cfs_extents_new();
    for (uint32_t i = 0; i < changed->count; i++) {
        if (i >= TRIAL_LIMIT || is_spare(after, changed->runs[i])) {
            cfs_extents_add(spare, changed->runs[i]);
        }
    }
    return spare;
}
