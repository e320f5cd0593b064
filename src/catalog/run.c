#include "cartfs/catalog/run.h"

#include "cartfs/base/order.h"
#include "cartfs/catalog/place.h"

static void free_member(gpointer member)
{
    g_bytes_unref(((struct cfs_member *)member)->bytes);
    g_free(member);
}

/* Content that is stored raw may lie in several places, and is brought together. */
static GBytes *stored_bytes(const cfs_edit *edit, const struct cfs_asset *asset)
{
    if (!asset->content || !asset->kind->chain.outer) {
        return asset->content ? g_bytes_ref(asset->content) : NULL;
    }
    return cfs_span_copy(cfs_image_slice(cfs_edit_image(edit), asset->stored));
}

/* Members that start at one offset give up those bytes together, through the first of them. */
static void find_twins(const cfs_catalog *catalog, cfs_run *run)
{
    for (guint i = 0; i < run->len; i++) {
        struct cfs_member *member = cfs_run_at(run, i);
        struct cfs_extent stored = member->asset->stored;
        bool is_shared = cfs_catalog_count_claims(catalog, stored) > 1;
        size_t users = 1;
        bool is_first = true;
        for (guint j = 0; is_shared && j < run->len; j++) {
            const struct cfs_member *other = cfs_run_at(run, j);
            if (j == i || other->asset->stored.offset != stored.offset) {
                continue;
            }
            users += other->asset->stored.length == stored.length;
            is_first = is_first && j > i;
            if (j < i && member->bytes && other->bytes && !member->is_changed &&
                !other->is_changed && g_bytes_equal(member->bytes, other->bytes)) {
                member->twin = other;
            }
        }
        struct cfs_extent own = cfs_catalog_exclusive_bytes(catalog, member->asset, users);
        member->stays = own.length == 0 && !member->is_changed;
        member->old = is_first ? own : (struct cfs_extent){0, 0};
    }
}

int cfs_members_longest_first(gconstpointer a, gconstpointer b)
{
    return cfs_compare(cfs_member_size(*(const struct cfs_member *const *)b),
                       cfs_member_size(*(const struct cfs_member *const *)a));
}

cfs_run *cfs_run_new(const cfs_edit *edit, const GPtrArray *assets, const cfs_writes *writes,
                     GError **error)
{
    g_autoptr(cfs_run) run = g_ptr_array_new_with_free_func(free_member);
    for (guint i = 0; i < assets->len; i++) {
        const struct cfs_asset *asset = assets->pdata[i];
        GBytes *content = writes ? g_hash_table_lookup((cfs_writes *)writes, asset) : NULL;
        struct cfs_member *member = g_new(struct cfs_member, 1);
        *member = (struct cfs_member){.asset = asset, .is_changed = content != NULL};
        g_ptr_array_add(run, member);
        member->bytes =
            content ? cfs_chain_encode(&asset->kind->chain, cfs_span_of(content), NULL, error)
                    : stored_bytes(edit, asset);
        if (content && !member->bytes) {
            return NULL;
        }
    }
    find_twins(cfs_edit_catalog(edit), run);
    return g_steal_pointer(&run);
}

void cfs_run_release(cfs_edit *edit, cfs_run *run, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        struct cfs_member *member = cfs_run_at(run, i);
        cfs_release(edit, member->asset->path, member->asset->placement->reuse, member->old);
        member->old.length = 0;
    }
}

size_t cfs_run_lay_out(const cfs_catalog *catalog, cfs_run *run, size_t first, size_t end,
                       struct cfs_placement rules, bool fills_holes, cfs_extents *ranges)
{
    const struct cfs_extent allowed = rules.allowed;
    for (size_t i = first; i < end; i++) {
        struct cfs_member *member = cfs_run_at(run, i);
        if (member->stays) {
            member->offset = member->asset->stored.offset;
            if (!cfs_extent_holds(allowed, member->offset)) {
                return i;
            }
        } else if (member->twin && cfs_extent_holds(allowed, member->twin->offset)) {
            member->offset = member->twin->offset;
        } else {
            uint32_t length = cfs_round_up((uint32_t)cfs_member_size(member), rules.padding);
            struct cfs_search search = {.rules = &rules, .length = length};
            member->offset =
                rules.allowed.length > 0 ? cfs_space_find(catalog, ranges, &search) : CFS_NOWHERE;
            if (member->offset == CFS_NOWHERE) {
                return i;
            }
            uint32_t start = member->offset - cfs_space_tag_size(catalog, member->offset - 1);
            cfs_extents_remove(ranges, cfs_extent_between(start, member->offset + length));
            if (!fills_holes) {
                rules.allowed =
                    cfs_extent_between(member->offset + length, cfs_extent_end(allowed));
            }
        }
    }
    return end;
}

void cfs_run_write(cfs_edit *edit, const cfs_run *run, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const struct cfs_member *member = cfs_run_at(run, i);
        if (!member->stays && !(member->twin && member->twin->offset == member->offset)) {
            cfs_place_at(edit, member->asset->path, member->asset->placement, member->offset,
                         cfs_span_of(member->bytes));
        }
    }
}
