#include "cartfs/tree/commit.h"

#include "cartfs/tree/refusal.h"

struct attempt {
    const char *path;
    GBytes *content;
    const struct cfs_draft *draft; /* NULL for a rename */
    uint64_t step;
    bool is_rehearsal;
};

static bool changes_its_asset(const cfs_catalog *catalog, const struct cfs_change *change)
{
    const struct cfs_asset *asset = cfs_catalog_find(catalog, change->path);
    if (!asset || !asset->content) {
        return true;
    }
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) content =
        asset->kind->normalize ? cfs_asset_accept(catalog, asset, change->content, warnings, NULL)
                               : g_bytes_ref(change->content);
    return !content || !g_bytes_equal(content, asset->content);
}

static bool changes_anything(const cfs_tree *tree, const cfs_changes *changes)
{
    const cfs_catalog *catalog = cfs_listing_snapshot(tree->listing)->catalog;
    for (guint i = 0; i < changes->len; i++) {
        if (changes_its_asset(catalog, cfs_changes_at(changes, i))) {
            return true;
        }
    }
    return false;
}

/* What the attempt means for the image as it is now. */
static bool plan(cfs_tree *tree, const struct attempt *attempt, cfs_changes *changes,
                 GError **error)
{
    const struct cfs_entry *file = cfs_listing_find(tree->listing, attempt->path);
    if (!file || (attempt->draft && !attempt->draft->node)) {
        return cfs_fail(error, CFS_ERROR_STALE,
                        "someone else changed it since it was opened; "
                        "open it again and repeat the edit");
    }
    g_autoptr(GBytes) held = cfs_tree_content(tree, attempt->path, NULL);
    if (held && g_bytes_equal(held, attempt->content)) {
        return true;
    }
    if (g_bytes_get_size(attempt->content) == 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "an empty file is never saved through a mount; "
                        "write all of it, or empty a list with `cartfs put`");
    }
    return cfs_listing_parse(tree->listing, file, attempt->content, changes, error);
}

static void log_outcome(const cfs_tree *tree, const cfs_outcome *outcome)
{
    for (guint i = 0; i < outcome->saved->len; i++) {
        g_autofree char *line =
            cfs_saved_describe(&g_array_index(outcome->saved, struct cfs_saved, i));
        cfs_tree_log(tree, CFS_LOG_NOTE, "saved %s", line);
    }
    for (guint i = 0; i < outcome->warnings->len; i++) {
        cfs_tree_log(tree, CFS_LOG_WARNING, "warning: %s",
                     (const char *)outcome->warnings->pdata[i]);
    }
}

/* Another process may have saved while we waited for the lock. */
static bool save_locked(cfs_tree *tree, const struct attempt *attempt, cfs_changes *changes,
                        GError **error)
{
    uint64_t planned = tree->generation;
    cfs_tree_follow(tree, NULL);
    if (tree->generation != planned) {
        g_ptr_array_set_size(changes, 0);
        if (!plan(tree, attempt, changes, error)) {
            return false;
        }
    }
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_save_options options = {.step = attempt->step, .through_mount = true};
    cfs_tree_pin_image(tree);
    bool saved = cfs_project_save(tree->project, changes, options, outcome, error);
    cfs_tree_follow(tree, saved ? attempt->draft : NULL);
    if (saved) {
        log_outcome(tree, outcome);
    }
    return saved;
}

static bool would_save(cfs_tree *tree, const cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_save_options options = {.through_mount = true, .dry_run = true};
    return cfs_project_save(tree->project, changes, options, outcome, error);
}

static bool save(cfs_tree *tree, const struct attempt *attempt, GError **error)
{
    cfs_tree_refresh(tree);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    if (!plan(tree, attempt, changes, error)) {
        return false;
    }
    /* Locking makes the sidecar, which unchanged content must not do. But while the image does not
     * load, nobody can say that the disk holds this content. */
    if (!tree->trouble && !changes_anything(tree, changes)) {
        return true;
    }
    if (attempt->is_rehearsal) {
        return would_save(tree, changes, error);
    }
    if (!cfs_project_lock(tree->project, error)) {
        return false;
    }
    bool saved = save_locked(tree, attempt, changes, error);
    cfs_project_unlock(tree->project);
    return saved;
}

static int save_or_refuse(cfs_tree *tree, struct attempt attempt)
{
    g_autoptr(GError) error = NULL;
    if (save(tree, &attempt, &error)) {
        return 0;
    }
    pid_t author = attempt.draft ? attempt.draft->author : 0;
    return cfs_refusal_add(tree, attempt.path, author, cfs_span_of(attempt.content), error);
}

static int judge(cfs_tree *tree, struct cfs_draft *draft, bool is_rehearsal)
{
    if (!draft->verdict) {
        g_autoptr(GBytes) content = cfs_span_copy(cfs_span_of_array(draft->bytes));
        draft->verdict = save_or_refuse(
            tree, (struct attempt){draft->path, content, draft, draft->step, is_rehearsal});
    }
    return draft->verdict;
}

int cfs_commit_rehearse(cfs_tree *tree, struct cfs_draft *draft)
{
    return judge(tree, draft, true);
}

int cfs_commit_draft(cfs_tree *tree, struct cfs_draft *draft)
{
    uint64_t generation = tree->generation;
    if (draft->is_dirty && judge(tree, draft, false) == 0) {
        /* After a refusal vim copies its backup over the file, which must not hide the refusal. */
        bool is_rollback = tree->generation == generation && draft->is_rewritten &&
                           cfs_refusal_is_fresh(tree, draft->path, draft->author);
        cfs_draft_mark_clean(draft);
        if (!is_rollback) {
            cfs_refusal_clear(tree, draft->path);
        }
    }
    return draft->verdict;
}

int cfs_commit_content(cfs_tree *tree, const char *path, struct cfs_span content, uint64_t step)
{
    if (content.size > CFS_VIEW_LIMIT) {
        g_autoptr(GError) error = g_error_new(
            CFS_ERROR, CFS_ERROR_TOO_BIG, "%zu bytes, but a saved file has at most %u; shorten it",
            content.size, CFS_VIEW_LIMIT);
        return cfs_refusal_add(tree, path, 0, content, error);
    }
    g_autoptr(GBytes) copy = cfs_span_copy(content);
    return save_or_refuse(tree, (struct attempt){path, copy, NULL, step, false});
}
