#include "cartfs/project/expand.h"

#include "cartfs/project/append.h"
#include "cartfs/project/commit.h"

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
    if (!list_expansion(project, files, outcome, error) ||
        !cfs_changes_write_files(project->sidecar.io, files, error) ||
        !cfs_source_refresh(project->source, true, error) ||
        !cfs_project_load_sidecar(project, error)) {
        return false;
    }
    cfs_snapshot *now = project->source->snapshot;
    g_autoptr(cfs_alloc_map) alloc_map = cfs_state_trusted_alloc_map(project->state, now);
    g_autoptr(GArray) no_pointers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return cfs_project_commit_result(project, &(cfs_result){now, alloc_map, no_pointers}, "expand",
                                     0, outcome, error);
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
    bool saved =
        game->expand_beside
            ? expand_beside(project, files, outcome, error)
            : cfs_project_commit_plan(project, (struct cfs_plan){.prepare = game->expand}, "expand",
                                      (struct cfs_save_options){0}, outcome, error);
    cfs_project_unlock(project);
    return saved;
}
