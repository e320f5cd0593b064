#include "cartfs/project/transaction.h"

#include "cartfs/project/batch.h"
#include "cartfs/project/compact.h"
#include "cartfs/project/old_pointers.h"
#include "cartfs/project/verify.h"

/* Whether the asset has moved. One that lies in a host has moved if the host has, or an asset that
 * it reshapes. A part that lay right behind the one before it, and still does, only made way. */
static bool has_moved(const cfs_catalog *before, const cfs_catalog *after,
                      const struct cfs_asset *asset)
{
    uint32_t old_end = UINT32_MAX;
    uint32_t new_end = UINT32_MAX;
    for (guint i = 0; i < (asset->links && asset->host ? after->assets->len : 1); i++) {
        const struct cfs_asset *whole = asset->host ? asset->host : asset;
        const struct cfs_asset *now =
            asset->links && asset->host ? cfs_catalog_at(after, i) : whole;
        const struct cfs_asset *old = now == whole || cfs_asset_is_linked(asset, now->path)
                                          ? cfs_catalog_find(before, now->path)
                                          : NULL;
        if (!old) {
            continue;
        }
        bool made_way = old->stored.offset == old_end && now->stored.offset == new_end;
        if (old->stored.offset != now->stored.offset && !made_way) {
            return true;
        }
        old_end = cfs_extent_end(old->stored);
        new_end = cfs_extent_end(now->stored);
    }
    return false;
}

static void list_saved(const cfs_changes *changes, const cfs_catalog *before,
                       const cfs_catalog *after, cfs_outcome *outcome)
{
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        const struct cfs_asset *old =
            cfs_changes_adds(changes, change->path) ? NULL : cfs_catalog_find(before, change->path);
        const struct cfs_asset *now = cfs_catalog_find(after, change->path);
        if (change->type != CFS_CHANGE_SET) {
            struct cfs_saved level = {.path = g_strdup(change->path),
                                      .type = change->type,
                                      .from = g_intern_string(change->from)};
            g_array_append_val(outcome->saved, level);
        } else if (now && !cfs_asset_holds(old, now->content)) {
            struct cfs_saved saved = {
                .path = g_strdup(change->path),
                .size = (uint32_t)cfs_asset_content(now).size,
                .old_stored = old ? old->stored.length : 0,
                .new_stored = now->stored.length,
                .moved = old && has_moved(before, after, now),
            };
            g_array_append_val(outcome->saved, saved);
        }
    }
}

/* Takes `scanned`, which is NULL if the edit changed nothing. */
static cfs_result *conclude(cfs_snapshot *before, cfs_edit *edit, cfs_catalog *scanned)
{
    cfs_result *result = g_new0(cfs_result, 1);
    result->alloc_map = g_array_ref(edit->space->alloc_map);
    result->left_pointers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    cfs_alloc_map_rehash(result->alloc_map, &edit->image);
    result->snapshot =
        scanned ? cfs_snapshot_of_edit(before, edit, scanned, NULL) : cfs_snapshot_ref(before);
    return result;
}

static bool apply(struct cfs_batch *batch, const struct cfs_plan *plan, GError **error)
{
    if ((plan->prepare && !cfs_batch_run(batch, plan->prepare, error)) ||
        (plan->compacts && !cfs_compact(batch, error))) {
        g_prefix_error(error, "%s: ", batch->edit->image.names[0]);
        return false;
    }
    for (guint i = 0; plan->changes && plan->stale_pointers && i < plan->changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(plan->changes, i);
        GError *failure = NULL;
        if (!cfs_old_pointers_check(plan->stale_pointers, batch->edit->catalog, change, &failure)) {
            cfs_notes_add_error(batch->outcome->failures, change->path, failure);
        }
    }
    if (plan->changes && !cfs_batch_apply(batch, plan->changes)) {
        cfs_notes_check(batch->outcome->failures, error);
        return false;
    }
    return true;
}

static cfs_result *attempt(cfs_snapshot *before, const struct cfs_plan *plan,
                           const cfs_extents *frozen, cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_edit) edit = cfs_edit_new(&before->image);
    edit->frozen = frozen;
    cfs_edit_begin_pass(edit, before->catalog, plan->alloc_map);
    cfs_outcome_reset(outcome);
    struct cfs_batch batch = {.game = before->game,
                              .edit = edit,
                              .outcome = outcome,
                              .progress = plan->progress,
                              .keep_clear = plan->keep_clear,
                              .skips_forbidden_removals = plan->skips_forbidden_removals};
    if (!apply(&batch, plan, error)) {
        g_clear_pointer(&batch.scanned, cfs_catalog_free);
        return NULL;
    }
    if (plan->changes && batch.scanned) {
        list_saved(plan->changes, before->catalog, batch.scanned, outcome);
    }
    if (batch.scanned && before->game->warn_of_play) {
        before->game->warn_of_play(&edit->image, batch.scanned, before->catalog, outcome->warnings);
    }
    cfs_result *result = conclude(before, edit, batch.scanned);
    cfs_old_pointers_note(result->left_pointers, before->catalog, result->snapshot->catalog,
                          plan->changes);
    return result;
}

/* Whether a crash between replacing one file and the next would leave the image wholly old. */
static bool is_safe_in_turns(const cfs_snapshot *before, const cfs_snapshot *after)
{
    struct cfs_image between = before->image;
    bool is_mixed = false;
    for (size_t turn = 0; turn < CFS_PART_COUNT; turn++) {
        size_t part = cfs_part_in_turn(turn);
        if (before->hashes[part] == after->hashes[part]) {
            continue;
        }
        if (is_mixed) {
            g_autoptr(cfs_catalog) catalog = cfs_game_scan(before->game, &between, NULL);
            if (!catalog || !cfs_verify_same(before->catalog, catalog)) {
                return false;
            }
        }
        between.parts[part] = after->image.parts[part];
        is_mixed = true;
    }
    return true;
}

cfs_result *cfs_transaction_run(cfs_snapshot *before, const struct cfs_plan *plan,
                                cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_result) direct = attempt(before, plan, plan->keep_clear, outcome, error);
    if (!direct || is_safe_in_turns(before, direct->snapshot)) {
        return g_steal_pointer(&direct);
    }
    /* Overwrite nothing that is in use in the first file, so that only the last switches over. */
    g_autoptr(cfs_extents) in_use = cfs_extents_copy(before->catalog->claimed);
    cfs_extents_remove(in_use, cfs_extent_between(cfs_part_start(1), UINT32_MAX));
    if (plan->keep_clear) {
        cfs_extents_add_all(in_use, plan->keep_clear);
    }
    g_autoptr(cfs_result) careful = attempt(before, plan, in_use, outcome, NULL);
    if (careful && is_safe_in_turns(before, careful->snapshot)) {
        return g_steal_pointer(&careful);
    }
    cfs_outcome_reset(outcome);
    cfs_error_set(error, CFS_ERROR_INVALID,
                  "%s: these changes span files that cannot be replaced in one step; save them "
                  "one at a time",
                  before->image.names[0]);
    return NULL;
}

void cfs_result_free(cfs_result *result)
{
    cfs_snapshot_unref(result->snapshot);
    g_array_unref(result->alloc_map);
    g_array_unref(result->left_pointers);
    g_free(result);
}
