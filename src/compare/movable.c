#include "cartfs/compare/movable.h"

static bool is_in_bookkeeping(const cfs_catalog *catalog, const struct cfs_asset *file)
{
    if (cfs_catalog_count_claims(catalog, file->stored) < 2) {
        return false;
    }
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->type == CFS_CLAIM_BOOKKEEPING &&
            cfs_extent_contains(claim->extent, file->stored)) {
            return true;
        }
    }
    return false;
}

/* The first file in the same folder as `path`, which may be missing itself; NULL if there is none.
 */
static const struct cfs_asset *find_neighbour(const cfs_catalog *catalog, const char *path)
{
    size_t length = (size_t)(basename(path) - path);
    for (guint i = 0; i < catalog->assets->len; i++) {
        if (strncmp(cfs_catalog_at(catalog, i)->path, path, length) == 0) {
            return cfs_catalog_at(catalog, i);
        }
    }
    return NULL;
}

bool cfs_is_movable_pointer(const cfs_catalog *catalog, const struct cfs_asset *file,
                            const cfs_catalog *other)
{
    if (!file->kind->is_pointer || file->links || !file->content) {
        return false;
    }
    const struct cfs_asset *twin = cfs_catalog_find(other, file->path);
    twin = twin ? twin : find_neighbour(other, file->path);
    return is_in_bookkeeping(catalog, file) || (twin && is_in_bookkeeping(other, twin));
}

void cfs_movable_add_known(cfs_extents *known, const cfs_catalog *catalog, const cfs_catalog *other)
{
    g_autoptr(cfs_extents) bookkeeping = cfs_extents_new();
    for (guint i = 0; i < other->claims->len; i++) {
        if (cfs_catalog_claim(other, i)->type == CFS_CLAIM_BOOKKEEPING) {
            cfs_extents_add(bookkeeping, cfs_catalog_claim(other, i)->extent);
        }
    }
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        bool is_locator =
            claim->type == CFS_CLAIM_RESERVED &&
            cfs_extent_equal(claim->extent, cfs_extents_run_at(bookkeeping, claim->extent.offset));
        if (is_locator || (claim->asset && cfs_is_movable_pointer(catalog, claim->asset, other))) {
            cfs_extents_add(known, claim->extent);
        }
    }
}
