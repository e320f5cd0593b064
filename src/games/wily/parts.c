#include "cartfs/games/wily/parts.h"

#include "cartfs/games/wily/enemies.h"

/* More than either free area holds, so a longer reservation would protect nothing more. */
enum {
    LONGEST_RESERVATION = 0x2000
};

void cfs_wily_reserve(const struct cfs_wily_scan *scan, uint32_t offset, const char *label)
{
    if (cfs_wily_is_target(offset)) {
        struct cfs_extent extent = {offset,
                                    cfs_wily_max_length(scan->survey, offset, LONGEST_RESERVATION)};
        cfs_scan_claim(scan->catalog, CFS_CLAIM_RESERVED, extent, label);
    }
}

struct cfs_asset *cfs_wily_scan_target(const struct cfs_wily_scan *scan, const char *path,
                                       const struct cfs_kind *kind, uint32_t location)
{
    struct cfs_asset *asset = cfs_scan_asset(scan->catalog, path, kind);
    cfs_scan_pointer_location(
        scan->catalog, asset,
        (struct cfs_pointer_location){.offset = location, .format = CFS_WILY_POINTER});
    uint32_t offset = cfs_span_be32(scan->rom, location);
    if (cfs_wily_is_target(offset)) {
        asset->stored.offset = offset;
    } else {
        const char *code = cfs_wily_code_at((struct cfs_extent){offset, 1});
        cfs_scan_damage(
            asset,
            cfs_scan_text(scan->catalog, "its pointer at 0x%x holds 0x%x, which is %s%s", location,
                          offset, code ? "in " : "odd or outside the image", code ? code : ""));
    }
    return asset;
}

void cfs_wily_reject_code(const struct cfs_wily_scan *scan, struct cfs_asset *asset)
{
    const char *code = asset->content ? cfs_wily_code_at(asset->stored) : NULL;
    if (code) {
        cfs_scan_damage(asset, cfs_scan_text(scan->catalog, "it begins at 0x%x and runs into %s",
                                             asset->stored.offset, code));
    }
}

struct cfs_asset *cfs_wily_scan_data(const struct cfs_wily_scan *scan, const char *path,
                                     const struct cfs_kind *kind, uint32_t location)
{
    struct cfs_asset *asset = cfs_wily_scan_target(scan, path, kind, location);
    if (asset->damage) {
        return asset;
    }
    uint32_t offset = asset->stored.offset;
    uint32_t bound = kind->size;
    if (kind == &cfs_wily_enemy_list_kind) {
        bound = cfs_wily_max_list_length(scan->survey, scan->rom, offset, kind->max_size);
    } else if (kind->length == CFS_LENGTH_STATED) {
        bound = cfs_wily_max_length(scan->survey, offset, kind->max_size);
    } else if (kind->size == 0) {
        bound = cfs_wily_length_to_boundary(scan->survey, offset, kind->max_size);
    }
    cfs_scan_load(scan->catalog, asset, scan->image, offset, bound);
    if (asset->damage) {
        if (bound < kind->max_size) {
            /* Without the boundary that cut it short, it might seem whole. */
            cfs_wily_rely_on(scan->survey, offset + bound);
        }
        cfs_wily_reserve(scan, offset, path);
    }
    cfs_wily_reject_code(scan, asset);
    return asset;
}

void cfs_wily_scan_row(const struct cfs_wily_scan *scan, const char *list, const char *slot,
                       uint32_t location, const struct cfs_asset *target)
{
    uint32_t value = cfs_span_be32(scan->rom, location);
    cfs_scan_row(scan->catalog, (struct cfs_pointer_row){.list = list,
                                                         .slot = slot,
                                                         .address = {value},
                                                         .has_target = cfs_wily_is_target(value),
                                                         .offset = value,
                                                         .target = target});
}
