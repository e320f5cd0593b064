#include "cartfs/project/append.h"

#include "cartfs/project/commit.h"
#include "cartfs/project/earlier.h"
#include "cartfs/project/lineage.h"
#include "cartfs/project/old_pointers.h"

cfs_alloc_map *cfs_plan_use_state(struct cfs_plan *plan, const cfs_project *project,
                                  const cfs_state *state, bool through_mount)
{
    cfs_alloc_map *alloc_map = cfs_state_trusted_alloc_map(state, project->source->snapshot);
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
    return cfs_project_load_sidecar(project, error);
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

bool cfs_project_commit_result(cfs_project *project, const cfs_result *result, const char *command,
                               uint64_t step, cfs_outcome *outcome, GError **error)
{
    const cfs_snapshot *before = project->source->snapshot;
    if (!cfs_sidecar_upgrade(&project->sidecar, error) ||
        !choose_history(project, outcome, error)) {
        return false;
    }
    g_autoptr(cfs_alloc_map) alloc_map = cfs_state_trusted_alloc_map(project->state, before);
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

static bool commit_if_changed(cfs_project *project, const cfs_result *result, const char *command,
                              uint64_t step, cfs_outcome *outcome, GError **error)
{
    const cfs_snapshot *before = project->source->snapshot;
    return memcmp(before->hashes, result->snapshot->hashes, sizeof before->hashes) == 0 ||
           cfs_project_commit_result(project, result, command, step, outcome, error);
}

bool cfs_project_commit_plan(cfs_project *project, struct cfs_plan plan, const char *command,
                             struct cfs_save_options options, cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_alloc_map) alloc_map G_GNUC_UNUSED =
        cfs_plan_use_state(&plan, project, project->state, options.through_mount);
    g_autoptr(cfs_result) result =
        cfs_dry_run_perform(&project->dry_run, project->source->snapshot, &plan, outcome, error);
    if (!result) {
        return false;
    }
    if (!commit_if_changed(project, result, command, options.step, outcome, error)) {
        if (outcome->saved->len > 0) {
            g_prefix_error(error, "%s: ", g_array_index(outcome->saved, struct cfs_saved, 0).path);
        }
        cfs_outcome_reset(outcome);
        return false;
    }
    return true;
}

bool cfs_project_adopt(cfs_project *project, cfs_snapshot *snapshot, const char *command,
                       cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_alloc_map) alloc_map = cfs_alloc_map_copy(project->state->alloc_map);
    g_autoptr(GArray) no_pointers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    cfs_alloc_map_distrust(alloc_map, &snapshot->image, true);
    return commit_if_changed(project, &(cfs_result){snapshot, alloc_map, no_pointers}, command, 0,
                             outcome, error);
}
