/* `undo`, and its mirror image `redo`. */
#include "cartfs/base/text.h"
#include "cartfs/cli/output.h"
#include "cartfs/project/history.h"

static enum cfs_exit travel(struct cfs_call *call,
                            cfs_steps *(*take)(cfs_project *, uint32_t, GError **),
                            const char *verb)
{
    if (!cfs_call_parse(call, NULL)) {
        return call->status;
    }
    uint32_t count = 1;
    if (call->count > 1 && (!cfs_text_to_number(call->arguments[1], &count) || count == 0)) {
        return cfs_call_misused(call, "%s is no number of steps", call->arguments[1]);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_project) project = cfs_call_open(call, call->request.image, &error);
    g_autoptr(cfs_steps) steps = project ? take(project, count, &error) : NULL;
    if (!steps) {
        return cfs_say_error(error);
    }
    for (guint i = 0; i < steps->len; i++) {
        const struct cfs_step *step = &g_array_index(steps, struct cfs_step, i);
        cfs_print_line("%s %s", verb, step->command);
        cfs_print_saved(step->outcome, "  ");
        if (step->only_added_files) {
            cfs_print_line("  the files that it wrote beside the image stay as they are");
        }
    }
    return CFS_EXIT_OK;
}

static enum cfs_exit undo(struct cfs_call *call)
{
    return travel(call, cfs_history_undo, "undid");
}

static enum cfs_exit redo(struct cfs_call *call)
{
    return travel(call, cfs_history_redo, "redid");
}

const struct cfs_command cfs_command_undo = {
    .name = "undo",
    .usage = "IMAGE [STEPS]",
    .summary = "Take back the last saves, byte for byte",
    .details = "Works while mounted. It does not cross a change made by another program.",
    .examples = "  cartfs undo game.sfc\n"
                "  cartfs undo game.sfc 3",
    .required_arguments = 1,
    .optional_arguments = 1,
    .opens_image = true,
    .run = undo,
};

const struct cfs_command cfs_command_redo = {
    .name = "redo",
    .usage = "IMAGE [STEPS]",
    .summary = "Repeat saves that were undone",
    .details = "A new save drops whatever could have been redone.",
    .examples = "  cartfs redo game.sfc",
    .required_arguments = 1,
    .optional_arguments = 1,
    .opens_image = true,
    .run = redo,
};
