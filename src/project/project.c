#include "cartfs/project/project.h"

#include <stdlib.h>

#include "cartfs/project/commit.h"
#include "cartfs/project/earlier.h"
#include "cartfs/project/lineage.h"
#include "cartfs/project/original.h"

bool cfs_project_load_sidecar(cfs_project *project, GError **error)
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
    bool ready = cfs_source_refresh(project->source, true, error) &&
                 cfs_project_load_sidecar(project, error);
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

size_t cfs_project_part_at(const cfs_project *project, const char *path)
{
    g_autofree char *resolved = realpath(path, NULL);
    size_t part = 0;
    while (part < CFS_PART_COUNT &&
           (!resolved || g_strcmp0(resolved, cfs_project_file(project, part)) != 0)) {
        part++;
    }
    return part;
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

cfs_space *cfs_project_space(const cfs_project *project)
{
    const cfs_snapshot *snapshot = project->source->snapshot;
    g_autoptr(cfs_state) state = cfs_state_peek(&project->sidecar);
    g_autoptr(cfs_alloc_map) alloc_map = cfs_state_trusted_alloc_map(state, snapshot);
    return cfs_space_new(snapshot->catalog, snapshot->image.parts[0], alloc_map);
}

bool cfs_project_was_replaced(const cfs_project *project)
{
    g_autoptr(cfs_state) state = cfs_state_peek(&project->sidecar);
    return cfs_lineage_is_broken(project, state);
}
