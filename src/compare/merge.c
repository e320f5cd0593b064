/* A merge has five stages. It lines up the levels that were moved, decides each asset's content,
 * copies their non-asset changes into ours, places the assets around both sides' non-asset changes,
 * and reads the result back. Whatever is missing from the result is a conflict. */
#include "cartfs/compare/conflict.h"
#include "cartfs/compare/merge_plan.h"
#include "cartfs/compare/versions.h"

static bool check_same_files(cfs_snapshot *const versions[CFS_VERSION_COUNT], GError **error)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        const char *name = versions[CFS_THEIRS]->image.names[part];
        if (name && !versions[CFS_OURS]->parts[part]) {
            return cfs_fail(
                error, CFS_ERROR_INVALID,
                "%s: theirs has this file and ours does not; give sets of the same files", name);
        }
    }
    return true;
}

/* Ours, expanded if theirs has been since the base. */
static cfs_snapshot *match_expansion(cfs_merge *merge)
{
    cfs_snapshot *ours = merge->versions[CFS_OURS];
    cfs_snapshot *base = merge->versions[CFS_BASE];
    g_autoptr(cfs_snapshot) by_them = cfs_versions_expand_like(base, merge->versions[CFS_THEIRS]);
    g_autoptr(cfs_snapshot) by_us = by_them ? cfs_versions_expand_like(base, ours) : NULL;
    if (by_them && !by_us) {
        g_autoptr(GError) error = NULL;
        cfs_snapshot *expanded = cfs_versions_expand(ours, &error);
        if (expanded) {
            return expanded;
        }
        cfs_conflict_add(merge, CFS_SETTLED_BY_OURS, "theirs is expanded, and ours cannot be: %s",
                         error->message);
    }
    return cfs_snapshot_ref(ours);
}

static void check_assets(cfs_merge *merge, const struct cfs_merge_plan *plan)
{
    for (guint i = 0; i < plan->wanted->len; i++) {
        const struct cfs_change *change = cfs_changes_at(plan->wanted, i);
        if (!cfs_asset_holds(cfs_catalog_find(merge->result->catalog, change->path),
                             change->content)) {
            cfs_conflict_add(merge, CFS_SETTLED_BY_NEITHER,
                             "%s: the other changes leave it altered or take it away",
                             change->path);
        }
    }
    for (guint i = 0; i < plan->removed->len; i++) {
        const char *path = plan->removed->pdata[i];
        if (cfs_catalog_find(merge->result->catalog, path)) {
            cfs_conflict_add(merge, CFS_SETTLED_BY_OURS,
                             "%s: theirs removed it, but ours still leads to it", path);
        }
    }
}

/* A game that lays out an area by itself may not heed `keep_clear`. */
static void check_bytes(cfs_merge *merge, const struct cfs_merge_plan *plan,
                        const cfs_snapshot *unplaced)
{
    g_autoptr(cfs_extents) lost =
        cfs_versions_differences(unplaced, merge->result, plan->non_asset);
    for (uint32_t i = 0; i < lost->count; i++) {
        g_autofree char *where = cfs_range_describe(&unplaced->image, lost->runs[i]);
        cfs_conflict_add(merge, CFS_SETTLED_BY_NEITHER,
                         "%s: placing the assets would overwrite a change outside assets", where);
    }
}

/* Keeps in `left_out` only the ranges that the result does not have as that side has them. */
static void check_left_out(cfs_merge *merge, enum cfs_version side)
{
    cfs_extents *ranges = merge->left_out[side];
    for (uint32_t i = ranges->count; i-- > 0;) {
        if (cfs_versions_match(merge->versions[side], merge->result, ranges->runs[i])) {
            cfs_extents_remove(ranges, ranges->runs[i]);
        }
    }
}

static bool is_settled(const cfs_merge *merge)
{
    for (guint i = 0; i < merge->conflicts->len; i++) {
        if (!g_array_index(merge->conflicts, struct cfs_conflict, i).is_settled) {
            return false;
        }
    }
    return true;
}

static void clear_conflict(gpointer conflict)
{
    g_free(((struct cfs_conflict *)conflict)->text);
}

cfs_merge *cfs_merge_run(cfs_snapshot *const versions[CFS_VERSION_COUNT],
                         enum cfs_version preferred, GError **error)
{
    if (!check_same_files(versions, error)) {
        return NULL;
    }
    g_autoptr(cfs_merge) merge = g_new(cfs_merge, 1);
    *merge = (cfs_merge){
        .versions = {cfs_snapshot_ref(versions[CFS_BASE]), cfs_snapshot_ref(versions[CFS_OURS]),
                     cfs_snapshot_ref(versions[CFS_THEIRS])},
        .preferred = preferred,
        .conflicts = g_array_new(FALSE, FALSE, sizeof(struct cfs_conflict)),
        .warnings = cfs_notes_new(),
        .outcome = cfs_outcome_new(),
        .left_out = {[CFS_OURS] = cfs_extents_new(), [CFS_THEIRS] = cfs_extents_new()},
    };
    g_array_set_clear_func(merge->conflicts, clear_conflict);
    g_autoptr(cfs_changes) wanted = cfs_changes_new();
    g_autoptr(GPtrArray) removed = g_ptr_array_new();
    g_autoptr(cfs_extents) non_asset = cfs_extents_new();
    g_autoptr(cfs_extents) keep_clear = cfs_extents_new();
    const struct cfs_merge_plan plan = {wanted, removed, non_asset, keep_clear};
    cfs_merge_moves(merge);
    cfs_merge_assets(merge, &plan);
    g_autoptr(cfs_snapshot) ours = match_expansion(merge);
    g_autoptr(cfs_snapshot) unplaced = cfs_merge_bytes(merge, &plan, ours, error);
    merge->result = unplaced ? cfs_merge_place(merge, &plan, unplaced, error) : NULL;
    if (!merge->result) {
        return NULL;
    }
    check_assets(merge, &plan);
    check_bytes(merge, &plan, unplaced);
    check_left_out(merge, CFS_OURS);
    check_left_out(merge, CFS_THEIRS);
    if (!is_settled(merge)) {
        g_clear_pointer(&merge->result, cfs_snapshot_unref);
    }
    return g_steal_pointer(&merge);
}

void cfs_merge_free(cfs_merge *merge)
{
    g_clear_pointer(&merge->result, cfs_snapshot_unref);
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        cfs_snapshot_unref(merge->versions[i]);
    }
    g_array_unref(merge->conflicts);
    g_ptr_array_unref(merge->warnings);
    cfs_outcome_free(merge->outcome);
    cfs_extents_free(merge->left_out[CFS_OURS]);
    cfs_extents_free(merge->left_out[CFS_THEIRS]);
    g_free(merge);
}
