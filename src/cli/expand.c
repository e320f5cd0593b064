#include "cartfs/cli/output.h"

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    size_t old_size = cfs_project_snapshot(project)->image.parts[0].size;
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    if (cfs_project_expand(project, outcome, &error)) {
        cfs_print_line("%s: expanded; it has %zu bytes (was %zu)", call->request.image,
                       cfs_project_snapshot(project)->image.parts[0].size, old_size);
    }
    return cfs_say_outcome(outcome, error);
}

const struct cfs_command cfs_command_expand = {
    .name = "expand",
    .usage = "IMAGE",
    .summary = "Make room where that means changing the game's code",
    .details = "Nothing else ever changes code. A save that needs this says so, and `cartfs undo`\n"
               "takes it back.",
    .examples = "  cartfs expand game.sfc",
    .required_arguments = 1,
    .run_on = run,
};
