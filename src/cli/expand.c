#include "cartfs/project/expand.h"

#include "cartfs/cli/output.h"

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    size_t old_size = cfs_project_snapshot(project)->image.parts[0].size;
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_changes) files = cfs_changes_new();
    if (!cfs_project_expand(project, files, outcome, &error)) {
        return cfs_say_outcome(outcome, error);
    }
    for (guint i = 0; i < files->len; i++) {
        cfs_print_line("%s: written", cfs_changes_at(files, i)->path);
    }
    if (cfs_project_snapshot(project)->game->expand) {
        cfs_print_line("%s: expanded; it has %zu bytes (was %zu)", call->request.image,
                       cfs_project_snapshot(project)->image.parts[0].size, old_size);
    } else if (files->len == 0) {
        cfs_print_line("%s: no file to write", call->request.image);
    }
    return cfs_say_outcome(outcome, error);
}

const struct cfs_command cfs_command_expand = {
    .name = "expand",
    .usage = "IMAGE",
    .summary = "Gain free space where that means changing the game's code",
    .details =
        "Nothing else ever changes code. A save that needs this says so, and `cartfs undo`\n"
        "takes it back. For Keen, whose EXE is never written, it puts a MAPHEAD and a CKPatch\n"
        "script beside the set instead; those stay after an undo.",
    .examples = "  cartfs expand game.sfc\n"
                "  cartfs expand GAMEMAPS.CK4",
    .required_arguments = 1,
    .run_on = run,
};
