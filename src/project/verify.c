#include "cartfs/project/verify.h"

#define OUR_BUG "; nothing was saved, and this is a bug in cartfs: please report it"

static bool may_write(const struct cfs_claim *claim, const struct cfs_asset *asset)
{
    if (!claim->asset) {
        return claim->type == CFS_CLAIM_BOOKKEEPING;
    }
    return claim->asset->kind->is_pointer ||
           (asset && (claim->asset == asset || claim->asset == asset->host ||
                      cfs_asset_is_linked(asset, claim->asset->path)));
}

static cfs_extents *writable_bytes(const cfs_edit *edit, const struct cfs_asset *asset)
{
    const cfs_catalog *catalog = edit->catalog;
    cfs_extents *writable = cfs_extents_new();
    for (guint i = 0; i < edit->start.ledger->len; i++) {
        cfs_extents_add(writable, cfs_ledger_at(edit->start.ledger, i)->extent);
    }
    cfs_extents_remove_all(writable, catalog->claimed);
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(catalog->claims, struct cfs_claim, i);
        if (may_write(claim, asset)) {
            cfs_extents_add(writable, claim->extent);
        }
    }
    cfs_extents_add_all(writable, edit->repacked);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        uint32_t end = cfs_part_start(part) + (uint32_t)edit->start.sizes[part];
        cfs_extents_add(writable, cfs_extent_between(end, cfs_part_start(part + 1)));
    }
    return writable;
}

static bool was_offered(const cfs_catalog *catalog, struct cfs_extent byte, uint8_t value)
{
    for (guint i = 0; i < catalog->offers->len; i++) {
        const struct cfs_offer *offer = &g_array_index(catalog->offers, struct cfs_offer, i);
        if (value == offer->filler && cfs_extent_contains(offer->extent, byte)) {
            return !cfs_extents_overlap(catalog->claimed, byte);
        }
    }
    return false;
}

bool cfs_verify_bytes(const cfs_edit *edit, const struct cfs_asset *asset, GError **error)
{
    g_autoptr(cfs_extents) writable = writable_bytes(edit, asset);
    for (guint i = 0; i < edit->overwrites->len; i++) {
        const struct cfs_overwrite *write =
            &g_array_index(edit->overwrites, struct cfs_overwrite, i);
        struct cfs_span old = cfs_span_of(write->old);
        struct cfs_span now = cfs_image_from(&edit->image, write->offset);
        for (uint32_t at = 0; at < old.size; at++) {
            struct cfs_extent byte = {write->offset + at, 1};
            struct cfs_extent run = cfs_extents_run_at(writable, byte.offset);
            if (run.length > 0) {
                at = cfs_extent_end(run) - write->offset - 1;
            } else if (was_offered(edit->catalog, byte, old.data[at])) {
                cfs_extents_add(writable, byte);
            } else if (old.data[at] != cfs_span_u8(now, at)) {
                return cfs_fail(error, CFS_ERROR_FAILED,
                                "saving would overwrite byte 0x%x, which is not free" OUR_BUG,
                                byte.offset);
            }
        }
    }
    return true;
}

static bool reads_as(const cfs_catalog *catalog, const char *path, GBytes *content)
{
    const struct cfs_asset *asset = cfs_catalog_find(catalog, path);
    return asset && asset->content && g_bytes_equal(asset->content, content);
}

bool cfs_verify_assets(const cfs_catalog *before, const cfs_catalog *after,
                       const struct cfs_asset *asset, GBytes *content, GError **error)
{
    for (guint i = 0; i < before->assets->len; i++) {
        const struct cfs_asset *other = cfs_catalog_at(before, i);
        bool may_change = other == asset || !other->content || other->kind->is_pointer ||
                          (asset && cfs_asset_is_linked(asset, other->path));
        if (!may_change && !reads_as(after, other->path, other->content)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "saving this would also change %s; `cartfs check` lists what overlaps",
                            other->path);
        }
    }
    /* Only what leads to other assets may bring new ones into the tree. */
    for (guint i = 0; !(asset && asset->links) && i < after->assets->len; i++) {
        const struct cfs_asset *other = cfs_catalog_at(after, i);
        if (!other->kind->is_pointer && !cfs_catalog_find(before, other->path)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "saving this would also make %s appear; `cartfs check` may say why",
                            other->path);
        }
    }
    if (asset && !cfs_catalog_find(after, asset->path)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the file would vanish, since only its content shows what it is; keep it "
                        "like the others of its kind");
    }
    if (asset && !reads_as(after, asset->path, content)) {
        return cfs_fail(error, CFS_ERROR_FAILED, "it would not read back as written" OUR_BUG);
    }
    return !after->read_only || cfs_fail(error, CFS_ERROR_INVALID,
                                         "the image would become read-only: %s", after->read_only);
}

static bool verify_target(cfs_edit *edit, const cfs_catalog *after, const struct cfs_asset *target,
                          GError **error)
{
    const struct cfs_asset *old = cfs_catalog_find(edit->catalog, target->path);
    bool same_place = old && old->stored.offset == target->stored.offset;
    if (!target->content) {
        return (same_place && !old->content && g_str_equal(old->damage, target->damage)) ||
               cfs_fail(error, CFS_ERROR_INVALID, "%s would not decode: %s; point it at a %s",
                        target->path, target->damage, target->kind->noun);
    }
    if (target->kind->is_pointer ||
        (same_place && reads_as(edit->catalog, target->path, target->content))) {
        return true;
    }
    uint32_t alignment = MAX(target->placement.alignment, 1);
    if (target->stored.offset % alignment != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s would start at 0x%x; it must be aligned to %u", target->path,
                        target->stored.offset, alignment);
    }
    g_autoptr(GBytes) accepted =
        cfs_asset_accept(after, target, target->content, edit->warnings, error);
    if (!accepted) {
        g_prefix_error(error, "%s would not be valid: ", target->path);
    }
    return accepted != NULL;
}

static const struct cfs_claim *claim_at(const cfs_catalog *catalog, size_t index)
{
    return &g_array_index(catalog->claims, struct cfs_claim, index);
}

/* Whether two claims can be the same data, named twice. Data of unknown format is claimed by its
 * first byte alone. */
static bool can_share(const struct cfs_claim *a, const struct cfs_claim *b)
{
    if (a->extent.offset != b->extent.offset) {
        return false;
    }
    if (a->asset && b->asset) {
        return a->asset->kind->is_pointer == b->asset->kind->is_pointer;
    }
    const struct cfs_claim *reserved = a->asset ? b : a;
    const struct cfs_claim *other = a->asset ? a : b;
    return reserved->type == CFS_CLAIM_RESERVED &&
           (other->asset ? reserved->extent.length == 1 && !other->asset->kind->is_pointer
                         : other->type == CFS_CLAIM_RESERVED);
}

/* Whether `before` knew these very bytes as such data. What overlapped them then may still. */
static bool was_claimed(const cfs_catalog *before, const struct cfs_claim *claim, size_t *cursor)
{
    while (*cursor < before->claims->len &&
           claim_at(before, *cursor)->extent.offset < claim->extent.offset) {
        ++*cursor;
    }
    for (size_t i = *cursor;
         i < before->claims->len && claim_at(before, i)->extent.offset == claim->extent.offset;
         i++) {
        const struct cfs_claim *old = claim_at(before, i);
        if (old->type == claim->type &&
            (!claim->asset ||
             (old->extent.length == claim->extent.length && can_share(old, claim)))) {
            return true;
        }
    }
    return false;
}

/* What a new claim collides with; NULL if nothing. It may not start inside an asset as that lay
 * before either, since some assets simply end where the next one starts. */
static const struct cfs_claim *find_collision(const cfs_catalog *before, const cfs_catalog *after,
                                              const struct cfs_claim *claim)
{
    for (guint i = 0; i < before->claims->len; i++) {
        const struct cfs_claim *old = claim_at(before, i);
        if (old->asset && old->extent.offset < claim->extent.offset &&
            claim->extent.offset < cfs_extent_end(old->extent)) {
            return old;
        }
    }
    for (guint i = 0; i < after->claims->len; i++) {
        const struct cfs_claim *other = claim_at(after, i);
        if (other != claim && (claim->asset || other->asset) &&
            cfs_extent_overlaps(other->extent, claim->extent) && !can_share(claim, other)) {
            return other;
        }
    }
    return NULL;
}

/* A written pointer leads to the start of some data, or to bytes that nothing else uses. */
static bool verify_no_collision(const cfs_catalog *before, const cfs_catalog *after, GError **error)
{
    size_t cursor = 0;
    for (guint i = 0; i < after->claims->len; i++) {
        const struct cfs_claim *claim = claim_at(after, i);
        bool is_new = claim->type != CFS_CLAIM_BOOKKEEPING && !was_claimed(before, claim, &cursor);
        const struct cfs_claim *other = is_new ? find_collision(before, after, claim) : NULL;
        if (other) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "%s would lie at 0x%x and overlap %s; point it at the start of an "
                            "asset, or at unused bytes",
                            claim->label, claim->extent.offset, other->label);
        }
    }
    return true;
}

bool cfs_verify_targets(cfs_edit *edit, const cfs_catalog *after, const struct cfs_asset *pointer,
                        GError **error)
{
    for (guint i = 0; i < edit->ledger->len; i++) {
        const struct cfs_ledger_entry *entry = cfs_ledger_at(edit->ledger, i);
        bool is_its_own = entry->owner && cfs_asset_is_linked(pointer, entry->owner);
        if (!entry->allocated && !is_its_own &&
            cfs_extents_overlap(after->claimed, entry->extent)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "it leads into the vacated space at 0x%x, which later saves reuse; "
                            "write the asset itself, or use `cartfs undo`",
                            entry->extent.offset);
        }
    }
    for (guint i = 0; i < after->assets->len; i++) {
        const struct cfs_asset *target = cfs_catalog_at(after, i);
        if (cfs_asset_is_linked(pointer, target->path) &&
            !verify_target(edit, after, target, error)) {
            return false;
        }
    }
    for (guint i = 0; i < edit->catalog->assets->len; i++) {
        const char *path = cfs_catalog_at(edit->catalog, i)->path;
        if (!cfs_catalog_find(after, path)) {
            cfs_edit_warn(edit, "%s is gone; `cartfs undo` brings it back", path);
        }
    }
    return verify_no_collision(edit->catalog, after, error);
}
