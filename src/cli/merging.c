#include "cartfs/cli/merging.h"

#include <stdlib.h>

#include "cartfs/cli/output.h"
#include "cartfs/cli/results.h"
#include "cartfs/cli/versions.h"
#include "cartfs/compare/diff.h"
#include "cartfs/compare/versions.h"
#include "cartfs/project/append.h"
#include "cartfs/project/overwrite.h"
#include "cartfs/project/transaction.h"

static bool is_set(const cfs_project *project)
{
    return cfs_project_snapshot(project)->game->locate != NULL;
}

/* Where that part of the result goes. */
static char *path_in(const char *out, const cfs_project *project, size_t part)
{
    const char *name = cfs_project_snapshot(project)->image.names[part];
    return g_build_filename(out, is_set(project) ? name : NULL, NULL);
}

/* Whether OUT names the files of `project`. */
static bool names_project(const char *out, const cfs_project *project)
{
    g_autofree char *path = path_in(out, project, 0);
    g_autofree char *resolved = realpath(path, NULL);
    return g_strcmp0(resolved, cfs_project_file(project, 0)) == 0;
}

/* git has a merge driver write to a temporary file in the work tree, which must get no sidecar. */
static bool is_temporary_of_git(const char *out)
{
    g_autofree char *name = g_path_get_basename(out);
    return g_str_has_prefix(name, ".merge_file_");
}

/* `ours` was `seen` when the merge began. */
static bool save_as_step(cfs_project *ours, const cfs_snapshot *seen, cfs_merge *merge,
                         GError **error)
{
    if (memcmp(seen->hashes, merge->result->hashes, sizeof seen->hashes) == 0) {
        return true;
    }
    if (!cfs_project_lock(ours, error)) {
        return false;
    }
    bool is_saved = cfs_project_snapshot(ours) == seen
                        ? cfs_project_adopt(ours, merge->result, "merge", merge->outcome, error)
                        : cfs_fail(error, CFS_ERROR_STALE,
                                   "%s: another program wrote it during this merge; merge again",
                                   cfs_project_file(ours, 0));
    cfs_project_unlock(ours);
    return is_saved;
}

static bool write_out(const struct cfs_call *call, const cfs_project *ours, cfs_merge *merge,
                      const char *out, GError **error)
{
    g_autofree char *first = path_in(out, ours, 0);
    bool is_new_set = is_set(ours) && !g_file_test(first, G_FILE_TEST_EXISTS);
    g_autoptr(cfs_changes) files = cfs_changes_new();
    for (size_t turn = 0; turn < CFS_PART_COUNT; turn++) {
        size_t part = cfs_part_in_turn(turn);
        if (!merge->result->parts[part]) {
            continue;
        }
        g_autoptr(GBytes) file = cfs_project_wrap(ours, merge->result, part, error);
        if (!file) {
            return false;
        }
        g_autofree char *path = path_in(is_new_set ? "" : out, ours, part);
        cfs_changes_set(files, path, file);
    }
    if (is_new_set) {
        return cfs_write_folder(out, files, error);
    }
    if (is_temporary_of_git(out)) {
        return cfs_file_replace(&cfs_system_io, out, cfs_span_of(cfs_changes_at(files, 0)->content),
                                error);
    }
    /* --head and --dict name files of the inputs, not of OUT. */
    const struct cfs_request options = {.game = call->request.game,
                                        .profile = call->request.profile};
    return cfs_overwrite(&(struct cfs_overwrite){"merge", options, .files = files}, merge->outcome,
                         error);
}

static void list_conflicts(const cfs_merge *merge, const struct cfs_merging *merging)
{
    guint open = 0;
    for (guint i = 0; i < merge->conflicts->len; i++) {
        const struct cfs_conflict *conflict =
            &g_array_index(merge->conflicts, struct cfs_conflict, i);
        const char *side = merge->preferred == CFS_OURS ? "took ours" : "took theirs";
        cfs_print_line("%s: %s", conflict->is_settled ? side : "conflict", conflict->text);
        open += !conflict->is_settled;
    }
    if (open > 0) {
        cfs_say("%s: not written because of %u conflict%s; %s", merging->name, open,
                open == 1 ? "" : "s",
                merge->preferred == CFS_BASE ? merging->advice : "edit a side");
    }
}

static void warn_of_unused(const cfs_merge *merge, enum cfs_version side, const char *name)
{
    for (uint32_t i = 0; i < merge->left_out[side]->count; i++) {
        g_autofree char *where =
            cfs_range_describe(&merge->versions[side]->image, merge->left_out[side]->runs[i]);
        cfs_notes_add(merge->outcome->warnings, NULL,
                      "%s in %s: taken for an asset's stale copy or unused bytes, and left out",
                      where, name);
    }
}

static enum cfs_exit merge_into(const struct cfs_call *call,
                                cfs_project *const projects[CFS_VERSION_COUNT],
                                const struct cfs_merging *merging)
{
    const char *out = merging->out;
    cfs_snapshot *versions[CFS_VERSION_COUNT];
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        versions[i] = cfs_project_snapshot(projects[i]);
    }
    g_autoptr(cfs_snapshot) seen = cfs_snapshot_ref(versions[CFS_OURS]);
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_merge) merge = cfs_merge_run(versions, merging->preferred, &error);
    if (!merge) {
        return cfs_say_trouble(error);
    }
    list_conflicts(merge, merging);
    if (!merge->result) {
        return CFS_EXIT_FAILED;
    }
    cfs_notes_extend(merge->outcome->warnings, merge->warnings);
    warn_of_unused(merge, CFS_OURS, "ours");
    warn_of_unused(merge, CFS_THEIRS, "theirs");
    cfs_project *ours = projects[CFS_OURS];
    bool is_written = names_project(out, ours) && !is_temporary_of_git(out)
                          ? save_as_step(ours, seen, merge, &error)
                          : write_out(call, ours, merge, out, &error);
    return is_written ? cfs_say_outcome(merge->outcome, NULL) : cfs_say_trouble(error);
}

enum cfs_exit cfs_merging_run(const struct cfs_call *call, const struct cfs_merging *merging)
{
    const struct cfs_request *inputs = merging->inputs;
    const char *out = merging->out;
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_project) base = cfs_project_open(&inputs[CFS_BASE], &cfs_system_io, &error);
    g_autoptr(cfs_project) ours = base ? cfs_open_version(base, inputs[CFS_OURS], &error) : NULL;
    g_autoptr(cfs_project) theirs =
        ours ? cfs_open_version(base, inputs[CFS_THEIRS], &error) : NULL;
    if (!theirs) {
        return cfs_say_trouble(error);
    }
    if (is_set(ours) && g_file_test(out, G_FILE_TEST_IS_REGULAR)) {
        return cfs_call_misused(call, "%s is a file, but a set of files needs a folder", out);
    }
    /* Locking makes a sidecar, so an image that has none is locked only once there is a result. */
    bool locks =
        names_project(out, ours) && g_file_test(cfs_project_sidecar(ours), G_FILE_TEST_EXISTS);
    if (locks && !cfs_project_lock(ours, &error)) {
        return cfs_say_trouble(error);
    }
    enum cfs_exit status = merge_into(call, (cfs_project *const[]){base, ours, theirs}, merging);
    if (locks) {
        cfs_project_unlock(ours);
    }
    return status;
}
