#include "cartfs/project/project.h"

#include "cartfs/project/commit.h"
#include "cartfs/project/earlier.h"
#include "cartfs/project/lineage.h"
#include "cartfs/project/old_pointers.h"
#include "cartfs/project/original.h"
#include "cartfs/project/transaction.h"

/* How often a save starts over because another program wrote other parts of the image meanwhile. */
enum {
    SAVE_ATTEMPTS = 10
};

/* Clears up after an interrupted writer, loads the state, and makes sure of an original. */
static bool load_sidecar(cfs_project *project, GError **error)
{
    return cfs_earlier_recover(&project->sidecar, error) && cfs_commit_recover(project, error) &&
           cfs_original_keep(project, error);
}

static bool lock(cfs_project *project, bool wait, GError **error)
{
    if (project->lock_depth++ > 0) {
        return true;
    }
    if (!cfs_sidecar_lock(&project->sidecar, wait, error)) {
        project->lock_depth--;
        return false;
    }
    bool ready = cfs_source_refresh(project->source, true, error) && load_sidecar(project, error);
    if (!ready) {
        cfs_project_unlock(project);
    }
    return ready;
}

bool cfs_project_lock(cfs_project *project, GError **error)
{
    return lock(project, project->waits_for_lock, error);
}

bool cfs_project_reserve(cfs_project *project)
{
    return cfs_sidecar_reserve(&project->sidecar);
}

void cfs_project_unreserve(cfs_project *project)
{
    if (project->lock_depth == 0) {
        cfs_sidecar_unlock(&project->sidecar);
    }
}

void cfs_project_wait_for_lock(cfs_project *project, bool wait)
{
    project->waits_for_lock = wait;
}

void cfs_project_unlock(cfs_project *project)
{
    if (--project->lock_depth == 0) {
        g_clear_pointer(&project->state, cfs_state_free);
        cfs_sidecar_unlock(&project->sidecar);
    }
}

cfs_project *cfs_project_open(const struct cfs_request *request, const struct cfs_io *io,
                              GError **error)
{
    cfs_source *source = cfs_source_open(request, error);
    if (!source) {
        return NULL;
    }
    cfs_project *project = g_new0(cfs_project, 1);
    project->source = source;
    project->waits_for_lock = true;
    project->sidecar =
        (struct cfs_sidecar){io, g_strconcat(source->paths[0], CFS_SIDECAR_SUFFIX, NULL), -1};
    /* If the lock is taken, that commit is alive. The image reads correctly either way. */
    if (cfs_commit_was_interrupted(project) && lock(project, false, NULL)) {
        cfs_project_unlock(project);
    }
    return project;
}

void cfs_project_free(cfs_project *project)
{
    cfs_dry_run_clear(&project->dry_run);
    cfs_source_free(project->source);
    g_free(project->sidecar.path);
    g_free(project);
}

cfs_snapshot *cfs_project_snapshot(const cfs_project *project)
{
    return project->source->snapshot;
}

const char *cfs_project_file(const cfs_project *project, size_t part)
{
    return project->source->paths[part];
}

const char *cfs_project_sidecar(const cfs_project *project)
{
    return project->sidecar.path;
}

const char *cfs_project_form(const cfs_project *project)
{
    return cfs_container_describe(project->source->container);
}

GBytes *cfs_project_wrap(const cfs_project *project, const cfs_snapshot *snapshot, size_t part,
                         GError **error)
{
    return cfs_source_wrap(project->source, snapshot, part, error);
}

bool cfs_project_refresh(cfs_project *project, GError **error)
{
    return cfs_source_refresh(project->source, false, error);
}

char *cfs_project_keep(cfs_project *project, enum cfs_keeping keeping, const char *path,
                       struct cfs_span content, const char *reason, GError **error)
{
    return cfs_sidecar_keep(&project->sidecar, keeping, path, content, reason, error);
}

static cfs_alloc_map *trusted_alloc_map(const cfs_state *state, const cfs_snapshot *snapshot)
{
    cfs_alloc_map *alloc_map = cfs_alloc_map_copy(state->alloc_map);
    cfs_alloc_map_distrust(alloc_map, &snapshot->image, !cfs_state_describes(state, snapshot));
    return alloc_map;
}

/* Without the lock, and empty if it cannot be read. */
static cfs_state *peek_state(const cfs_project *project)
{
    cfs_state *state = cfs_sidecar_check_format(&project->sidecar, NULL)
                           ? cfs_state_load(&project->sidecar, false, NULL)
                           : NULL;
    return state ? state : cfs_state_new();
}

cfs_space *cfs_project_space(const cfs_project *project)
{
    const cfs_snapshot *snapshot = project->source->snapshot;
    g_autoptr(cfs_state) state = peek_state(project);
    g_autoptr(cfs_alloc_map) alloc_map = trusted_alloc_map(state, snapshot);
    return cfs_space_new(snapshot->catalog, snapshot->image.parts[0], alloc_map);
}

bool cfs_project_was_replaced(const cfs_project *project)
{
    g_autoptr(cfs_state) state = peek_state(project);
    return cfs_lineage_is_broken(project, state);
}

/* Puts into `plan` what the state knows. The caller owns the allocation map that this returns. */
static cfs_alloc_map *inform_plan(struct cfs_plan *plan, const cfs_project *project,
                                  const cfs_state *state, bool through_mount)
{
    cfs_alloc_map *alloc_map = trusted_alloc_map(state, project->source->snapshot);
    plan->alloc_map = alloc_map;
    plan->stale_pointers = through_mount ? state->left_pointers : NULL;
    return alloc_map;
}

static bool start_new_history(cfs_project *project, GError **error)
{
    if (!cfs_earlier_set_aside(&project->sidecar, error)) {
        return false;
    }
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        if (project->source->paths[part]) {
            cfs_earlier_share_original(&project->sidecar, project->source->paths[part]);
        }
    }
    return load_sidecar(project, error);
}

/* Starts a new history if the image is not the ROM that the present one belongs to. The warning
 * goes by what is on disk, so that it is given even if the save that made the change then failed.
 */
static bool choose_history(cfs_project *project, cfs_outcome *outcome, GError **error)
{
    if (cfs_lineage_is_broken(project, project->state) && !start_new_history(project, error)) {
        return false;
    }
    g_autofree char *earlier =
        project->state->commits->len == 0 ? cfs_earlier_latest(&project->sidecar) : NULL;
    if (earlier) {
        cfs_notes_add(outcome->warnings, project->source->snapshot->image.names[0],
                      "this is not the ROM that was last edited under this name, so a new history "
                      "starts with it as the original; the old history and original are in %s",
                      earlier);
    }
    return true;
}

static bool append_commit(cfs_project *project, const cfs_result *result, const char *command,
                          uint64_t step, cfs_outcome *outcome, GError **error)
{
    const cfs_snapshot *before = project->source->snapshot;
    if (!cfs_sidecar_upgrade(&project->sidecar, error) ||
        !choose_history(project, outcome, error)) {
        return false;
    }
    g_autoptr(cfs_alloc_map) alloc_map = trusted_alloc_map(project->state, before);
    g_autoptr(GBytes) record = cfs_sidecar_wrap(
        cfs_record_new(command, outcome, (const cfs_snapshot *const[]){before, result->snapshot},
                       (const cfs_alloc_map *const[]){alloc_map, result->alloc_map}));
    cfs_state *next = cfs_state_copy(project->state);
    /* Undo cannot cross another program's change, so no step may span one. */
    if (!cfs_state_describes(next, before) && next->position > 0) {
        g_array_index(next->commits, struct cfs_commit, next->position - 1).step = 0;
    }
    cfs_state_append(next, step, g_bytes_get_size(record));
    cfs_old_pointers_drop_held(next->left_pointers, before->catalog);
    cfs_state_add_left_pointers(next, result->left_pointers);
    g_array_unref(next->alloc_map);
    next->alloc_map = cfs_alloc_map_copy(result->alloc_map);
    return cfs_commit(project, result->snapshot, next, record, error);
}

static bool commit_result(cfs_project *project, const cfs_result *result, const char *command,
                          uint64_t step, cfs_outcome *outcome, GError **error)
{
    const cfs_snapshot *before = project->source->snapshot;
    return memcmp(before->hashes, result->snapshot->hashes, sizeof before->hashes) == 0 ||
           append_commit(project, result, command, step, outcome, error);
}

static bool save_locked(cfs_project *project, struct cfs_plan plan, const char *command,
                        struct cfs_save_options options, cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_alloc_map) alloc_map G_GNUC_UNUSED =
        inform_plan(&plan, project, project->state, options.through_mount);
    g_autoptr(cfs_result) result =
        cfs_dry_run_perform(&project->dry_run, project->source->snapshot, &plan, outcome, error);
    if (!result) {
        return false;
    }
    if (!commit_result(project, result, command, options.step, outcome, error)) {
        if (outcome->saved->len > 0) {
            g_prefix_error(error, "%s: ", g_array_index(outcome->saved, struct cfs_saved, 0).path);
        }
        cfs_outcome_reset(outcome);
        return false;
    }
    return true;
}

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
        if (save_locked(project, *plan, "save", options, outcome, &failure)) {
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
    if (!save_locked(project, (struct cfs_plan){.prepare = levels->after_remove}, "save", options,
                     tidied, &failure)) {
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
        g_autoptr(cfs_state) state = peek_state(project);
        g_autoptr(cfs_alloc_map) alloc_map G_GNUC_UNUSED =
            inform_plan(&plan, project, state, options.through_mount);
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

static bool list_expansion(const cfs_project *project, cfs_changes *files, cfs_outcome *outcome,
                           GError **error)
{
    const cfs_snapshot *snapshot = project->source->snapshot;
    g_ptr_array_set_size(files, 0);
    cfs_outcome_reset(outcome);
    return snapshot->game->expand_beside(&snapshot->image, snapshot->catalog, files,
                                         outcome->warnings, error);
}

/* The step that this adds changes no byte. It is there so that an undo meant for it does not take
 * back the save before it. */
static bool expand_beside(cfs_project *project, cfs_changes *files, cfs_outcome *outcome,
                          GError **error)
{
    if (!list_expansion(project, files, outcome, error)) {
        return false;
    }
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_change *file = cfs_changes_at(files, i);
        if (!cfs_file_replace(project->sidecar.io, file->path, cfs_span_of(file->content), error)) {
            return false;
        }
    }
    if (!cfs_source_refresh(project->source, true, error) || !load_sidecar(project, error)) {
        return false;
    }
    cfs_snapshot *now = project->source->snapshot;
    g_autoptr(cfs_alloc_map) alloc_map = trusted_alloc_map(project->state, now);
    g_autoptr(GArray) no_pointers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return append_commit(project, &(cfs_result){now, alloc_map, no_pointers}, "expand", 0, outcome,
                         error);
}

bool cfs_project_expand(cfs_project *project, cfs_changes *files, cfs_outcome *outcome,
                        GError **error)
{
    const struct cfs_game *game = project->source->game;
    if (!game->expand && !game->expand_beside) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "%s: %s has no such expansion; saves already use all the free space",
                        project->source->paths[0], game->name);
    }
    /* Locking makes the sidecar, which a command with nothing to write must not do. */
    if (game->expand_beside) {
        bool is_listed = list_expansion(project, files, outcome, error);
        if (!is_listed || files->len == 0) {
            return is_listed;
        }
    }
    if (!cfs_project_lock(project, error)) {
        return false;
    }
    bool saved = game->expand_beside
                     ? expand_beside(project, files, outcome, error)
                     : save_locked(project, (struct cfs_plan){.prepare = game->expand}, "expand",
                                   (struct cfs_save_options){0}, outcome, error);
    cfs_project_unlock(project);
    return saved;
}

static bool compact_locked(cfs_project *project, cfs_outcome *outcome, GError **error)
{
    struct cfs_save_options options = {.step = cfs_project_new_step()};
    const struct cfs_plan rest = {.prepare = project->source->game->continue_compact};
    bool saved = save_locked(project, (struct cfs_plan){.compacts = true}, "compact", options,
                             outcome, error);
    for (bool has_more = rest.prepare != NULL; saved && has_more;) {
        g_autoptr(cfs_snapshot) before = cfs_snapshot_ref(project->source->snapshot);
        g_autoptr(cfs_outcome) repeated = cfs_outcome_new();
        saved = save_locked(project, rest, "compact", options, repeated, error);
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

bool cfs_project_adopt(cfs_project *project, cfs_snapshot *snapshot, const char *command,
                       cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_alloc_map) alloc_map = cfs_alloc_map_copy(project->state->alloc_map);
    g_autoptr(GArray) no_pointers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    cfs_alloc_map_distrust(alloc_map, &snapshot->image, true);
    return commit_result(project, &(cfs_result){snapshot, alloc_map, no_pointers}, command, 0,
                         outcome, error);
}
