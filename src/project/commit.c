#include "cartfs/project/commit.h"

#include <errno.h>

/* Removes the records that only `loser` names. Ids ascend in both. */
static void remove_records(const struct cfs_sidecar *sidecar, const cfs_state *loser,
                           const cfs_state *winner)
{
    guint kept = 0;
    for (guint i = 0; i < loser->commits->len; i++) {
        uint64_t id = cfs_state_commit(loser, i)->id;
        while (kept < winner->commits->len && cfs_state_commit(winner, kept)->id < id) {
            kept++;
        }
        if (kept == winner->commits->len || cfs_state_commit(winner, kept)->id != id) {
            g_autofree char *path = cfs_state_record_path(sidecar, id);
            sidecar->io->unlink(path);
        }
    }
}

/* Takes `next`. The rename needs no sync: if it is lost, recovery does it again. */
static bool promote(struct cfs_project *project, cfs_state *next, GError **error)
{
    const struct cfs_sidecar *sidecar = &project->sidecar;
    remove_records(sidecar, project->state, next);
    cfs_state_free(project->state);
    project->state = next;
    g_autofree char *pending = cfs_state_path(sidecar, true);
    g_autofree char *settled = cfs_state_path(sidecar, false);
    return sidecar->io->rename(pending, settled) == 0 ||
           cfs_fail_system(error, errno, "replace", settled);
}

/* Takes a set whose files are on both sides of a commit back to before it. */
static bool realign_files(struct cfs_project *project, const cfs_state *next, GError **error)
{
    cfs_source *source = project->source;
    g_autoptr(GVariant) record = cfs_state_load_record(&project->sidecar, next->via, NULL);
    if (!record || cfs_state_describes(next, source->snapshot) ||
        cfs_state_describes(project->state, source->snapshot)) {
        return true;
    }
    g_autoptr(cfs_snapshot) before = cfs_record_restore(record, CFS_BEFORE, source->snapshot);
    return !before || cfs_source_replace(source, project->sidecar.io, before, true, error);
}

static bool settle(struct cfs_project *project, GError **error)
{
    const struct cfs_sidecar *sidecar = &project->sidecar;
    cfs_source_unstage(project->source, sidecar->io);
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(cfs_state) next = cfs_state_load(sidecar, true, &unreadable);
    /* One that is damaged was cut short, before anything else was written. */
    if (!next && unreadable->code != CFS_ERROR_DAMAGED) {
        g_propagate_error(error, g_steal_pointer(&unreadable));
        return false;
    }
    if (next) {
        if (!realign_files(project, next, error)) {
            return false;
        }
        if (cfs_state_describes(next, project->source->snapshot)) {
            return promote(project, g_steal_pointer(&next), error);
        }
        remove_records(sidecar, next, project->state);
    }
    g_autofree char *pending = cfs_state_path(sidecar, true);
    return sidecar->io->unlink(pending) == 0 || cfs_fail_system(error, errno, "remove", pending);
}

bool cfs_commit_was_interrupted(const struct cfs_project *project)
{
    g_autofree char *pending = cfs_state_path(&project->sidecar, true);
    return g_file_test(pending, G_FILE_TEST_EXISTS);
}

bool cfs_commit_recover(struct cfs_project *project, GError **error)
{
    cfs_state *state = cfs_state_load(&project->sidecar, false, error);
    if (!state) {
        return false;
    }
    g_clear_pointer(&project->state, cfs_state_free);
    project->state = state;
    return !cfs_commit_was_interrupted(project) || settle(project, error);
}

static bool announce(const struct cfs_project *project, const cfs_state *next, GBytes *record,
                     GError **error)
{
    const struct cfs_sidecar *sidecar = &project->sidecar;
    const char *image = project->source->paths[0];
    g_autofree char *pending = cfs_state_path(sidecar, true);
    g_autofree char *record_path = cfs_state_record_path(sidecar, next->via);
    g_autoptr(GBytes) packed = cfs_state_pack(next);
    return cfs_sidecar_make_folder(sidecar, "history", error) &&
           cfs_file_write(sidecar->io, pending, cfs_span_of(packed), image, error) &&
           (!record ||
            cfs_file_write(sidecar->io, record_path, cfs_span_of(record), image, error)) &&
           cfs_file_sync_folder_of(sidecar->io, pending, error);
}

bool cfs_commit(struct cfs_project *project, cfs_snapshot *snapshot, cfs_state *next,
                GBytes *record, GError **error)
{
    g_autoptr(cfs_state) owned = next;
    memcpy(next->hashes, snapshot->hashes, sizeof next->hashes);
    bool backwards = !record && next->position < project->state->position;
    /* An earlier commit under this same lock may have failed to tidy up. */
    if (cfs_commit_was_interrupted(project) && !cfs_commit_recover(project, error)) {
        return false;
    }
    if (!announce(project, next, record, error) ||
        !cfs_source_replace(project->source, project->sidecar.io, snapshot, backwards, error)) {
        if (cfs_source_refresh(project->source, false, NULL)) {
            cfs_commit_recover(project, NULL);
        }
        return false;
    }
    promote(project, g_steal_pointer(&owned), NULL);
    return true;
}
