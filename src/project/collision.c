#include "cartfs/project/collision.h"

/* Whether two claims can be the same data, named twice. Data of unknown format is claimed by its
 * first byte alone. */
static bool can_share(const struct cfs_claim *a, const struct cfs_claim *b)
{
    if (a->extent.offset != b->extent.offset) {
        return false;
    }
    if (a->asset && b->asset) {
        return a->type == b->type;
    }
    const struct cfs_claim *reserved = a->asset ? b : a;
    const struct cfs_claim *other = a->asset ? a : b;
    return reserved->type == CFS_CLAIM_RESERVED &&
           (other->asset ? reserved->extent.length == 1 && other->type == CFS_CLAIM_ASSET
                         : other->type == CFS_CLAIM_RESERVED);
}

/* Whether `before` already claimed these very bytes as such data. If so, an overlap with them is
 * not new. */
static bool was_claimed(const cfs_catalog *before, const struct cfs_claim *claim, size_t *cursor)
{
    while (*cursor < before->claims->len &&
           cfs_catalog_claim(before, *cursor)->extent.offset < claim->extent.offset) {
        ++*cursor;
    }
    for (size_t i = *cursor; i < before->claims->len &&
                             cfs_catalog_claim(before, i)->extent.offset == claim->extent.offset;
         i++) {
        const struct cfs_claim *old = cfs_catalog_claim(before, i);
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
        const struct cfs_claim *old = cfs_catalog_claim(before, i);
        if (old->asset && old->extent.offset < claim->extent.offset &&
            claim->extent.offset < cfs_extent_end(old->extent)) {
            return old;
        }
    }
    for (guint i = 0; i < after->claims->len; i++) {
        const struct cfs_claim *other = cfs_catalog_claim(after, i);
        if (other != claim && (claim->asset || other->asset) &&
            cfs_extent_overlaps(other->extent, claim->extent) && !can_share(claim, other)) {
            return other;
        }
    }
    return NULL;
}

bool cfs_verify_no_collision(const cfs_catalog *before, const cfs_catalog *after, GError **error)
{
    size_t cursor = 0;
    for (guint i = 0; i < after->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(after, i);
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
