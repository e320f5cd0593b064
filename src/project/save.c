#include "cartfs/project/save.h"

#include "cartfs/project/commit.h"

/* How often a save starts over because another program wrote other parts of the image meanwhile. */
enum {
    SAVE_ATTEMPTS = 10
};

/* Whether each changed path holds in `catalog` what it does in `other`, or else the change. */
static bool paths_agree(const cfs_changes *changes, const cfs_catalog *catalog,
                        const cfs_catalog *other)
{
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        const struct cfs_asset *asset = cfs_catalog_find(catalog, change->path);
        const struct cfs_asset *twin = other ? cfs_catalog_find(other, change->path) : NULL;
        GBytes *wanted = other ? (twin ? twin->content : NULL) : change->content;
        if (change->type != CFS_CHANGE_SET || !cfs_asset_holds(asset, wanted)) {
            return false;
        }
    }
    return true;
}

static bool save_with_retries(cfs_project *project, const struct cfs_plan *plan,
                              struct cfs_save_options options, cfs_outcome *outcome, GError **error)
{
    for (int attempt = 1;; attempt++) {
        g_autoptr(cfs_snapshot) seen = cfs_snapshot_ref(project->source->snapshot);
        g_autoptr(GError) failure = NULL;
        if (cfs_project_commit_plan(project, *plan, "save", options, outcome, &failure)) {
            return true;
        }
        bool was_overtaken = failure->code == CFS_ERROR_STALE && outcome->failures->len == 0;
        if (!was_overtaken || attempt == SAVE_ATTEMPTS ||
            !paths_agree(plan->changes, project->source->snapshot->catalog, seen->catalog)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
}

static bool removes_a_level(const cfs_changes *changes)
{
    for (guint i = 0; i < changes->len; i++) {
        if (cfs_changes_at(changes, i)->type == CFS_CHANGE_REMOVE) {
            return true;
        }
    }
    return false;
}

static bool needs_tidying(const cfs_project *project, const cfs_changes *changes)
{
    const struct cfs_levels *levels = project->source->game->levels;
    return levels && levels->after_remove && removes_a_level(changes);
}

static void warn_of_untidied(cfs_outcome *outcome, const GError *failure)
{
    cfs_notes_add(outcome->warnings, NULL,
                  "the removed bytes are still in the file, until `cartfs compact`: %s",
                  failure->message);
}

static cfs_result *replace_image(cfs_project *project, const struct cfs_plan *plan,
                                 cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_result) result =
        cfs_transaction_run(project->source->snapshot, plan, outcome, error);
    if (result &&
        !cfs_source_replace(project->source, project->sidecar.io, result->snapshot, false, error)) {
        cfs_outcome_reset(outcome);
        return NULL;
    }
    return g_steal_pointer(&result);
}

/* It makes no sidecar, but takes the lock of one that exists, since a mount may be saving too. */
static bool save_without_history(cfs_project *project, const struct cfs_plan *plan,
                                 cfs_outcome *outcome, GError **error)
{
    bool has_sidecar = g_file_test(project->sidecar.path, G_FILE_TEST_EXISTS);
    if (has_sidecar && !cfs_project_lock(project, error)) {
        return false;
    }
    g_autoptr(cfs_result) saved = replace_image(project, plan, outcome, error);
    if (saved && needs_tidying(project, plan->changes)) {
        struct cfs_plan tidying = {.prepare = project->source->game->levels->after_remove,
                                   .alloc_map = saved->alloc_map};
        g_autoptr(cfs_outcome) tidied = cfs_outcome_new();
        g_autoptr(GError) failure = NULL;
        g_autoptr(cfs_result) result = replace_image(project, &tidying, tidied, &failure);
        if (!result) {
            warn_of_untidied(outcome, failure);
        }
    }
    if (has_sidecar) {
        cfs_project_unlock(project);
    }
    return saved != NULL;
}

uint64_t cfs_project_new_step(void)
{
    return (uint64_t)g_random_int() << 32 | g_random_int() | 1;
}

/* Saves, and then has the game drop the bytes of removed levels as part of the same step. */
static bool save_and_tidy(cfs_project *project, const struct cfs_plan *plan,
                          struct cfs_save_options options, cfs_outcome *outcome, GError **error)
{
    const struct cfs_levels *levels = project->source->game->levels;
    if (!needs_tidying(project, plan->changes)) {
        return save_with_retries(project, plan, options, outcome, error);
    }
    options.step = options.step ? options.step : cfs_project_new_step();
    if (!save_with_retries(project, plan, options, outcome, error)) {
        return false;
    }
    g_autoptr(cfs_outcome) tidied = cfs_outcome_new();
    g_autoptr(GError) failure = NULL;
    if (!cfs_project_commit_plan(project, (struct cfs_plan){.prepare = levels->after_remove},
                                 "save", options, tidied, &failure)) {
        warn_of_untidied(outcome, failure);
    }
    return true;
}

bool cfs_project_save(cfs_project *project, const cfs_changes *changes,
                      struct cfs_save_options options, cfs_outcome *outcome, GError **error)
{
    struct cfs_plan plan = {.changes = changes, .progress = options.progress};
    cfs_outcome_reset(outcome);
    if (project->lock_depth == 0 && !cfs_project_refresh(project, error)) {
        return false;
    }
    if (paths_agree(changes, project->source->snapshot->catalog, NULL)) {
        cfs_changes_note_warnings(changes, outcome->warnings);
        return true;
    }
    if (options.dry_run) {
        g_autoptr(cfs_state) state = cfs_state_peek(&project->sidecar);
        g_autoptr(cfs_alloc_map) alloc_map G_GNUC_UNUSED =
            cfs_plan_use_state(&plan, project, state, options.through_mount);
        return cfs_dry_run_start(&project->dry_run, project->source->snapshot, &plan, outcome,
                                 error);
    }
    if (options.no_history) {
        return save_without_history(project, &plan, outcome, error);
    }
    if (!cfs_project_lock(project, error)) {
        return false;
    }
    bool saved = save_and_tidy(project, &plan, options, outcome, error);
    cfs_project_unlock(project);
    return saved;
}

static bool compact_locked(cfs_project *project, cfs_outcome *outcome, GError **error)
{
    struct cfs_save_options options = {.step = cfs_project_new_step()};
    const struct cfs_plan rest = {.prepare = project->source->game->continue_compact};
    bool saved = cfs_project_commit_plan(project, (struct cfs_plan){.compacts = true}, "compact",
                                         options, outcome, error);
    for (bool has_more = rest.prepare != NULL; saved && has_more;) {
        g_autoptr(cfs_snapshot) before = cfs_snapshot_ref(project->source->snapshot);
        g_autoptr(cfs_outcome) repeated = cfs_outcome_new();
        saved = cfs_project_commit_plan(project, rest, "compact", options, repeated, error);
        has_more = project->source->snapshot != before;
    }
    return saved;
}

bool cfs_project_compact(cfs_project *project, cfs_outcome *outcome, GError **error)
{
    if (!cfs_project_lock(project, error)) {
        return false;
    }
    bool saved = compact_locked(project, outcome, error);
    cfs_project_unlock(project);
    return saved;
}
