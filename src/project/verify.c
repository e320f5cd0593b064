#include "cartfs/project/verify.h"

#include "cartfs/project/collision.h"

#define OUR_BUG "; nothing was saved, and this is a bug in cartfs: please report it"

struct check {
    const cfs_catalog *before, *after;
    struct cfs_intent intent;
    const GPtrArray *links; /* prefixes of the paths that may change in any way; or NULL */
};

static GBytes *written(const struct check *check, const struct cfs_asset *asset)
{
    cfs_writes *writes = (cfs_writes *)check->intent.writes;
    return writes ? g_hash_table_lookup(writes, asset) : NULL;
}

static bool is_linked(const struct check *check, const char *path)
{
    for (guint i = 0; check->links && i < check->links->len; i++) {
        if (g_str_has_prefix(path, check->links->pdata[i])) {
            return true;
        }
    }
    return false;
}

static bool is_in_level(const struct check *check, enum cfs_change_type type, const char *path)
{
    const struct cfs_change *level = check->intent.level;
    return level && level->type == type && cfs_level_holds(level->path, path);
}

/* The asset of the other scan that stands for this one. A move exchanges two levels' paths. */
static const struct cfs_asset *counterpart(const struct check *check, const cfs_catalog *other,
                                           const struct cfs_asset *asset)
{
    const struct cfs_change *move = check->intent.level;
    g_autofree char *moved = move && move->from ? cfs_move_exchange(move, asset->path) : NULL;
    return moved ? cfs_catalog_find(other, moved) : cfs_catalog_twin(other, asset);
}

static bool check_old_asset(const struct check *check, const struct cfs_asset *old, GError **error)
{
    const struct cfs_asset *now = counterpart(check, check->after, old);
    GBytes *content = written(check, old);
    if (content && !now) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the file would vanish, since only its content shows what it is; keep it "
                        "like the others of its kind");
    }
    if (content) {
        return cfs_asset_holds(now, content) ||
               cfs_fail(error, CFS_ERROR_FAILED, "it would not read back as written" OUR_BUG);
    }
    if (is_in_level(check, CFS_CHANGE_REMOVE, old->path)) {
        return !now || cfs_fail(error, CFS_ERROR_FAILED, "%s would remain" OUR_BUG, old->path);
    }
    return !old->content || old->kind->is_pointer || cfs_asset_holds(now, old->content) ||
           is_linked(check, old->path) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "saving this would also change %s; `cartfs check` lists what overlaps",
                    old->path);
}

static bool check_assets(const struct check *check, GError **error)
{
    /* A pointer file follows its asset, so it is checked only if it was written itself. */
    const GPtrArray *assets =
        check->intent.is_pointer ? check->before->assets : check->before->data;
    for (guint i = 0; i < assets->len; i++) {
        if (!check_old_asset(check, g_ptr_array_index(assets, i), error)) {
            return false;
        }
    }
    /* A file that leads to others may bring any of them into the tree. */
    bool may_gain = check->links && check->links->len > 0;
    for (guint i = 0; !may_gain && i < check->after->data->len; i++) {
        const struct cfs_asset *now = g_ptr_array_index(check->after->data, i);
        if (!counterpart(check, check->before, now) &&
            !is_in_level(check, CFS_CHANGE_ADD, now->path)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "saving this would also make %s appear; `cartfs check` may say why",
                            now->path);
        }
    }
    return !check->after->read_only ||
           cfs_fail(error, CFS_ERROR_INVALID, "the image would become read-only: %s",
                    check->after->read_only);
}

static bool has_moved(const struct check *check, const struct cfs_asset *old)
{
    const struct cfs_asset *now = counterpart(check, check->after, old);
    return !now || !cfs_extent_equal(now->stored, old->stored);
}

static bool may_overwrite(const struct check *check, const struct cfs_claim *claim)
{
    const struct cfs_asset *asset = claim->asset;
    return asset &&
           (written(check, asset) || has_moved(check, asset) || is_linked(check, asset->path));
}

/* All the bytes that the pass was entitled to change, but for filler in declared free ranges. */
static cfs_extents *writable_bytes(const struct check *check, const cfs_edit *edit)
{
    cfs_extents *writable = cfs_extents_new();
    const cfs_alloc_map *alloc_map = edit->start.space->alloc_map;
    for (guint i = 0; i < alloc_map->len; i++) {
        cfs_extents_add(writable, cfs_alloc_map_at(alloc_map, i)->extent);
    }
    g_autoptr(cfs_extents) in_use = cfs_extents_new();
    g_autoptr(cfs_extents) bookkeeping = cfs_extents_copy(edit->permitted);
    const GArray *claims = check->before->claims;
    for (guint i = 0; i < claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(claims, struct cfs_claim, i);
        if (!cfs_extents_overlap(edit->touched, claim->extent)) {
            continue;
        }
        if (claim->type == CFS_CLAIM_BOOKKEEPING || claim->type == CFS_CLAIM_POINTER) {
            cfs_extents_add(bookkeeping, claim->extent);
        } else {
            cfs_extents_add(may_overwrite(check, claim) ? writable : in_use, claim->extent);
        }
    }
    cfs_extents_remove_all(writable, in_use);
    cfs_extents_add_all(writable, bookkeeping);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        uint32_t end = cfs_part_start(part) + (uint32_t)edit->start.sizes[part];
        cfs_extents_add(writable, cfs_extent_between(end, cfs_part_start(part + 1)));
    }
    return writable;
}

static bool was_declared_free(const cfs_catalog *catalog, struct cfs_extent byte, uint8_t value)
{
    for (guint i = 0; i < catalog->free_ranges->len; i++) {
        const struct cfs_free_range *range =
            &g_array_index(catalog->free_ranges, struct cfs_free_range, i);
        if (value == range->filler && cfs_extent_contains(range->extent, byte)) {
            return !cfs_extents_overlap(catalog->claimed, byte);
        }
    }
    return false;
}

static bool check_bytes(const struct check *check, const cfs_edit *edit, GError **error)
{
    g_autoptr(cfs_extents) writable = writable_bytes(check, edit);
    for (guint i = 0; i < edit->overwrites->len; i++) {
        const struct cfs_old_bytes *write =
            &g_array_index(edit->overwrites, struct cfs_old_bytes, i);
        struct cfs_span old = cfs_span_of(write->old);
        struct cfs_span now = cfs_image_from(&edit->image, write->offset);
        for (uint32_t at = 0; at < old.size; at++) {
            struct cfs_extent byte = {write->offset + at, 1};
            struct cfs_extent run = cfs_extents_run_at(writable, byte.offset);
            if (run.length > 0) {
                at = cfs_extent_end(run) - write->offset - 1;
            } else if (old.data[at] != cfs_span_u8(now, at) &&
                       !was_declared_free(check->before, byte, old.data[at])) {
                return cfs_fail(error, CFS_ERROR_FAILED,
                                "saving would overwrite byte 0x%x, which is not free" OUR_BUG,
                                byte.offset);
            }
        }
        /* Only the first write to a byte knows what the byte was before the pass. */
        cfs_extents_add(writable, (struct cfs_extent){write->offset, (uint32_t)old.size});
    }
    return true;
}

static bool check_location(const struct cfs_asset *asset, GError **error)
{
    const struct cfs_placement *rules = asset->placement;
    uint32_t offset = asset->stored.offset;
    if (offset % MAX(rules->alignment, 1) != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s would start at 0x%x; it must be aligned to %u", asset->path, offset,
                        rules->alignment);
    }
    return cfs_extent_end(asset->stored) <= cfs_placement_bank_end(rules, offset) ||
           cfs_fail(error, CFS_ERROR_INVALID, "%s would cross the end of its bank from 0x%x",
                    asset->path, offset);
}

/* For content that no change supplied, so that nothing has validated it yet. */
static bool check_brought_in(const struct check *check, const struct cfs_asset *now,
                             GPtrArray *warnings, GError **error)
{
    const struct cfs_asset *old = cfs_catalog_find(check->before, now->path);
    bool same_place = old && old->stored.offset == now->stored.offset;
    if (!now->content) {
        return (same_place && !old->content && g_str_equal(old->damage, now->damage)) ||
               cfs_fail(error, CFS_ERROR_INVALID, "%s would not decode: %s; point it at a %s",
                        now->path, now->damage, now->kind->noun);
    }
    if (now->kind->is_pointer || (same_place && cfs_asset_holds(old, now->content))) {
        return true;
    }
    g_autoptr(GBytes) accepted = cfs_asset_accept(check->after, now, now->content, warnings, error);
    if (!accepted) {
        g_prefix_error(error, "%s would not be valid: ", now->path);
    }
    return accepted != NULL;
}

static bool check_pointer(const struct check *check, cfs_edit *edit, GError **error)
{
    const cfs_alloc_map *alloc_map = edit->space->alloc_map;
    for (guint i = 0; i < alloc_map->len; i++) {
        const struct cfs_alloc_map_entry *entry = cfs_alloc_map_at(alloc_map, i);
        if (!entry->allocated && !(entry->owner && is_linked(check, entry->owner)) &&
            cfs_extents_overlap(check->after->claimed, entry->extent)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "it leads into the vacated space at 0x%x, which later saves reuse; "
                            "write the asset itself, or use `cartfs undo`",
                            entry->extent.offset);
        }
    }
    for (guint i = 0; i < check->before->assets->len; i++) {
        const char *path = cfs_catalog_at(check->before, i)->path;
        if (!cfs_catalog_find(check->after, path)) {
            cfs_edit_warn(edit, "%s is gone; `cartfs undo` brings it back", path);
        }
    }
    return true;
}

bool cfs_verify_pass(cfs_edit *edit, struct cfs_intent intent, const cfs_catalog *after,
                     GError **error)
{
    const struct check check = {edit->catalog, after, intent, edit->links};
    bool is_pointer = intent.is_pointer;
    if (!check_bytes(&check, edit, error) || (is_pointer && !check_pointer(&check, edit, error))) {
        return false;
    }
    for (guint i = 0; i < after->assets->len; i++) {
        const struct cfs_asset *now = cfs_catalog_at(after, i);
        const struct cfs_asset *old = counterpart(&check, check.before, now);
        bool is_brought_in = is_pointer ? is_linked(&check, now->path)
                                        : is_in_level(&check, CFS_CHANGE_ADD, now->path);
        bool is_relocated = now->content && (!old || old->stored.offset != now->stored.offset);
        if ((is_relocated && !check_location(now, error)) ||
            (is_brought_in && !check_brought_in(&check, now, edit->warnings, error))) {
            return false;
        }
    }
    if (is_pointer && !cfs_verify_no_collision(check.before, after, error)) {
        return false;
    }
    if (intent.level && intent.level->type == CFS_CHANGE_ADD &&
        !cfs_catalog_has_level(after, intent.level->path)) {
        return cfs_fail(error, CFS_ERROR_FAILED, "it would not appear" OUR_BUG);
    }
    return check_assets(&check, error);
}

bool cfs_verify_same(const cfs_catalog *before, const cfs_catalog *after)
{
    return check_assets(&(struct check){.before = before, .after = after}, NULL);
}
