#include "cartfs/project/transaction.h"

#include "cartfs/catalog/place.h"
#include "cartfs/project/verify.h"

/* A change may wait for another: a plane for its size, a growing asset for a shrinking one. So the
 * changes are gone through until none makes progress, which ones that undo each other never reach.
 */
enum {
    MAX_ROUNDS = 16
};

struct transaction {
    const cfs_snapshot *before;
    const struct cfs_plan *plan;
    cfs_outcome *outcome;
    cfs_edit *edit;
    cfs_catalog *scanned; /* NULL until a step has changed something */
    GArray *left_pointers;
    size_t steps;
};

static const cfs_catalog *current_catalog(const struct transaction *transaction)
{
    return transaction->scanned ? transaction->scanned : transaction->before->catalog;
}

static bool holds(const struct cfs_asset *asset, GBytes *content)
{
    return asset && asset->content && content && g_bytes_equal(asset->content, content);
}

static bool is_in_the_way(const struct transaction *transaction, const struct cfs_asset *asset)
{
    const cfs_extents *keep_clear = transaction->plan->keep_clear;
    return keep_clear && cfs_extents_overlap(keep_clear, asset->stored);
}

static bool is_done(const struct transaction *transaction, const struct cfs_asset *asset,
                    GBytes *content)
{
    return holds(asset, content) && !is_in_the_way(transaction, asset);
}

static uint64_t pointer_key(const char *path, GBytes *value)
{
    struct cfs_span name = {(const uint8_t *)path, strlen(path)};
    return cfs_span_hash(name) ^ cfs_span_hash(cfs_span_of(value));
}

static void note_left_pointers(struct transaction *transaction, const cfs_catalog *after)
{
    const cfs_catalog *before = current_catalog(transaction);
    for (guint i = 0; i < before->assets->len; i++) {
        const struct cfs_asset *pointer = cfs_catalog_at(before, i);
        if (pointer->kind->is_pointer && pointer->content &&
            !holds(cfs_catalog_find(after, pointer->path), pointer->content)) {
            uint64_t key = pointer_key(pointer->path, pointer->content);
            g_array_append_val(transaction->left_pointers, key);
        }
    }
}

void cfs_left_pointers_drop_held(GArray *keys, const cfs_catalog *catalog)
{
    g_autoptr(GHashTable) held = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint i = 0; keys->len > 0 && i < catalog->assets->len; i++) {
        const struct cfs_asset *pointer = cfs_catalog_at(catalog, i);
        if (pointer->kind->is_pointer && pointer->content) {
            uint64_t key = pointer_key(pointer->path, pointer->content);
            g_hash_table_add(held, g_memdup2(&key, sizeof key));
        }
    }
    for (guint i = keys->len; i-- > 0;) {
        if (g_hash_table_contains(held, &g_array_index(keys, uint64_t, i))) {
            g_array_remove_index(keys, i);
        }
    }
}

/* Seals, scans and verifies what the step wrote. `asset` is NULL for a plan's first step. */
static bool finish_step(struct transaction *transaction, const struct cfs_asset *asset,
                        GBytes *content, GError **error)
{
    const struct cfs_game *game = transaction->before->game;
    cfs_edit *edit = transaction->edit;
    bool is_pointer = asset && asset->kind->is_pointer;
    if (game->seal) {
        game->seal(game, edit);
    }
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(cfs_catalog) after = cfs_game_scan(game, &edit->image, &unreadable);
    if (!after) {
        return cfs_fail(error, CFS_ERROR_INVALID, "the image would no longer open: %s",
                        unreadable->message);
    }
    if (!cfs_verify_bytes(edit, asset, error) ||
        (is_pointer && !cfs_verify_targets(edit, after, asset, error)) ||
        !cfs_verify_assets(edit->catalog, after, asset, content, error)) {
        return false;
    }
    if (asset && is_in_the_way(transaction, cfs_catalog_find(after, asset->path))) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "it has no place but on bytes that must be kept; move those elsewhere");
    }
    for (guint i = 0; i < edit->warnings->len; i++) {
        const char *path = asset ? asset->path : transaction->before->image.names[0];
        g_ptr_array_add(transaction->outcome->warnings,
                        g_strconcat(path, ": ", edit->warnings->pdata[i], NULL));
    }
    if (!is_pointer) {
        note_left_pointers(transaction, after);
    }
    cfs_ledger_reconcile(edit->ledger, after->claimed);
    g_clear_pointer(&transaction->scanned, cfs_catalog_free);
    transaction->scanned = g_steal_pointer(&after);
    transaction->steps++;
    return true;
}

static bool check_writable(const struct transaction *transaction, const struct cfs_asset *asset,
                           GBytes *content, GError **error)
{
    const char *reason = current_catalog(transaction)->read_only;
    if (reason || asset->read_only) {
        return cfs_fail(error, CFS_ERROR_READ_ONLY, "read-only: %s",
                        reason ? reason : asset->read_only);
    }
    const GArray *stale = asset->kind->is_pointer ? transaction->plan->stale_pointers : NULL;
    uint64_t key = pointer_key(asset->path, content);
    for (guint i = 0; stale && i < stale->len; i++) {
        if (g_array_index(stale, uint64_t, i) == key) {
            return cfs_fail(error, CFS_ERROR_STALE,
                            "cartfs moved this slot away from that value, so it looks like a stale "
                            "copy; if you mean it, use `cartfs put`");
        }
    }
    return true;
}

static bool apply(struct transaction *transaction, const struct cfs_change *change, GError **error)
{
    const cfs_catalog *catalog = current_catalog(transaction);
    const struct cfs_asset *asset = cfs_catalog_find(catalog, change->path);
    if (!asset) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND,
                        "the image has no such asset; `cartfs ls` lists them");
    }
    if (is_done(transaction, asset, change->content)) {
        return true;
    }
    if (!check_writable(transaction, asset, change->content, error)) {
        return false;
    }
    cfs_edit *edit = transaction->edit;
    cfs_edit_begin_step(edit, catalog);
    g_autoptr(GBytes) content =
        cfs_asset_accept(catalog, asset, change->content, edit->warnings, error);
    if (!content || is_done(transaction, asset, content)) {
        return content != NULL;
    }
    const struct cfs_kind *kind = asset->kind;
    if (!(kind->store ? kind->store : cfs_store)(edit, asset, cfs_span_of(content), error) ||
        !finish_step(transaction, asset, content, error)) {
        cfs_edit_roll_back(edit, &edit->start);
        return false;
    }
    return true;
}

/* Changes that reshape other assets go first, so that those are written once. */
static void apply_round(struct transaction *transaction, bool reshaping)
{
    const cfs_changes *changes = transaction->plan->changes;
    struct cfs_progress *progress = transaction->plan->progress;
    for (guint i = 0; changes && i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        const struct cfs_asset *asset =
            cfs_catalog_find(transaction->before->catalog, change->path);
        GError *failure = NULL;
        if ((asset && asset->links) == reshaping && !apply(transaction, change, &failure)) {
            g_prefix_error(&failure, "%s: ", change->path);
            g_ptr_array_add(transaction->outcome->failures, failure);
        }
        if (progress) {
            progress->tell(progress, MIN(transaction->steps, changes->len), changes->len);
        }
    }
}

static bool apply_all(struct transaction *transaction, GError **error)
{
    GPtrArray *failures = transaction->outcome->failures;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        size_t steps = transaction->steps;
        g_ptr_array_set_size(failures, 0);
        apply_round(transaction, true);
        apply_round(transaction, false);
        if (transaction->steps != steps) {
            continue;
        }
        if (failures->len > 0) {
            g_propagate_error(error, g_error_copy(failures->pdata[0]));
        }
        return failures->len == 0;
    }
    g_ptr_array_set_size(failures, 0);
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "%s: some of these files undo each other; save them one at a time",
                    transaction->before->image.names[0]);
}

static bool prepare(struct transaction *transaction, GError **error)
{
    const cfs_catalog *catalog = transaction->before->catalog;
    cfs_edit_begin_step(transaction->edit, catalog);
    if (catalog->read_only) {
        cfs_error_set(error, CFS_ERROR_READ_ONLY, "read-only: %s", catalog->read_only);
    } else if (transaction->plan->prepare(transaction->edit, error) &&
               finish_step(transaction, NULL, NULL, error)) {
        return true;
    }
    g_prefix_error(error, "%s: ", transaction->before->image.names[0]);
    return false;
}

/* Whether the asset has moved, or its host, or one that it reshapes. A part that lay right behind
 * the one before it, and still does, has only made way for it. */
static bool has_moved(const struct transaction *transaction, const struct cfs_asset *asset)
{
    const cfs_catalog *catalog = current_catalog(transaction);
    uint32_t old_end = UINT32_MAX;
    uint32_t new_end = UINT32_MAX;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *now = cfs_catalog_at(catalog, i);
        bool is_part = asset->host ? now == asset->host || cfs_asset_is_linked(asset, now->path)
                                   : now == asset;
        const struct cfs_asset *old =
            is_part ? cfs_catalog_find(transaction->before->catalog, now->path) : NULL;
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

static void list_saved(const struct transaction *transaction)
{
    const cfs_changes *changes = transaction->plan->changes;
    for (guint i = 0; changes && i < changes->len; i++) {
        const char *path = cfs_changes_at(changes, i)->path;
        const struct cfs_asset *old = cfs_catalog_find(transaction->before->catalog, path);
        const struct cfs_asset *now = cfs_catalog_find(current_catalog(transaction), path);
        if (now != old && !holds(old, now->content)) {
            struct cfs_saved saved = {
                .path = g_strdup(path),
                .size = (uint32_t)cfs_asset_content(now).size,
                .old_stored = old ? old->stored.length : 0,
                .new_stored = now->stored.length,
                .moved = has_moved(transaction, now),
            };
            g_array_append_val(transaction->outcome->saved, saved);
        }
    }
}

static cfs_result *conclude(struct transaction *transaction, cfs_snapshot *before)
{
    list_saved(transaction);
    cfs_result *result = g_new0(cfs_result, 1);
    result->ledger = g_array_ref(transaction->edit->ledger);
    result->left_pointers = g_array_ref(transaction->left_pointers);
    cfs_ledger_rehash(result->ledger, &transaction->edit->image);
    if (!transaction->scanned) {
        result->snapshot = cfs_snapshot_ref(before);
        return result;
    }
    GBytes *parts[CFS_PART_COUNT];
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        parts[part] = cfs_edit_take_part(transaction->edit, part);
    }
    result->snapshot =
        cfs_snapshot_derive(before, parts, g_steal_pointer(&transaction->scanned), NULL);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&parts[part], g_bytes_unref);
    }
    return result;
}

static cfs_result *attempt(cfs_snapshot *before, const struct cfs_plan *plan,
                           const cfs_extents *frozen, cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_ledger) ledger = plan->ledger ? cfs_ledger_copy(plan->ledger) : cfs_ledger_new();
    cfs_ledger_reconcile(ledger, before->catalog->claimed);
    g_autoptr(cfs_edit) edit = cfs_edit_new(&before->image, ledger);
    g_autoptr(GArray) left_pointers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    edit->frozen = frozen;
    cfs_outcome_reset(outcome);
    struct transaction transaction = {before, plan, outcome, edit, NULL, left_pointers, 0};
    bool applied =
        (!plan->prepare || prepare(&transaction, error)) && apply_all(&transaction, error);
    cfs_result *result = applied ? conclude(&transaction, before) : NULL;
    g_clear_pointer(&transaction.scanned, cfs_catalog_free);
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
            if (!catalog || !cfs_verify_assets(before->catalog, catalog, NULL, NULL, NULL)) {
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
    g_autoptr(cfs_extents) in_use = cfs_extents_new();
    cfs_extents_add_all(in_use, before->catalog->claimed);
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
    g_array_unref(result->ledger);
    g_array_unref(result->left_pointers);
    g_free(result);
}
