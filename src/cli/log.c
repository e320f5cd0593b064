#include "cartfs/cli/output.h"
#include "cartfs/project/history.h"

static char *format_time(int64_t seconds, const char *format)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(seconds);
    return time ? g_date_time_format(time, format) : g_strdup("?");
}

static json_t *file_to_json(const struct cfs_saved *saved)
{
    static const char *const types[] = {
        [CFS_CHANGE_SET] = "set",
        [CFS_CHANGE_ADD] = "add",
        [CFS_CHANGE_REMOVE] = "remove",
        [CFS_CHANGE_MOVE] = "move",
    };
    return json_pack("{so sI sI sI sb ss so}", "path", cfs_json_text(saved->path), "size",
                     (json_int_t)saved->size, "stored", (json_int_t)saved->new_stored, "old_stored",
                     (json_int_t)saved->old_stored, "moved", saved->moved, "type",
                     types[saved->type], "from", cfs_json_text(saved->from));
}

static json_t *to_json(const struct cfs_step *step, guint number)
{
    const cfs_outcome *outcome = step->outcome;
    json_t *files = json_array();
    for (guint i = 0; i < outcome->saved->len; i++) {
        json_array_append_new(files,
                              file_to_json(&g_array_index(outcome->saved, struct cfs_saved, i)));
    }
    json_t *warnings = json_array();
    for (guint i = 0; i < outcome->warnings->len; i++) {
        json_array_append_new(warnings, cfs_json_text(cfs_notes_at(outcome->warnings, i)->text));
    }
    g_autofree char *time = format_time(step->time, "%FT%T%:z");
    return json_pack("{si ss so sb sb so so}", "step", number, "time", time, "command",
                     cfs_json_text(step->command), "undone", step->is_undone,
                     "foreign_change_after", step->precedes_foreign_change, "files", files,
                     "warnings", warnings);
}

static void print_step(const struct cfs_step *step, guint number)
{
    if (step->precedes_foreign_change) {
        cfs_print_line("      another program changed the image here; undo stops at this line");
    }
    g_autofree char *time = format_time(step->time, "%F %T");
    cfs_print_line("%4u  %s  %s%s", number, time, step->command,
                   step->is_undone ? " (undone)" : "");
    cfs_print_saved(step->outcome, "        ");
    for (guint i = 0; i < step->outcome->warnings->len; i++) {
        cfs_print_line("        warning: %s", cfs_notes_at(step->outcome->warnings, i)->text);
    }
}

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_steps) steps = cfs_history_list(project, &error);
    if (!steps) {
        return cfs_say_error(error);
    }
    if (cfs_project_was_replaced(project)) {
        cfs_say("warning: %s: this history is of another ROM that had this name; the next save "
                "starts a new one",
                cfs_project_file(project, 0));
    }
    g_autoptr(json_t) array = json_array();
    for (guint number = steps->len; number > 0; number--) {
        const struct cfs_step *step = &g_array_index(steps, struct cfs_step, number - 1);
        if (call->json) {
            json_array_append_new(array, to_json(step, number));
        } else {
            print_step(step, number);
        }
    }
    if (call->json) {
        cfs_print_json(g_steal_pointer(&array));
    }
    return CFS_EXIT_OK;
}

const struct cfs_command cfs_command_log = {
    .name = "log",
    .usage = "IMAGE",
    .summary = "List the saves, newest first",
    .examples = "  cartfs log game.sfc\n"
                "  cartfs log --json game.sfc | jq '.[0].files'",
    .required_arguments = 1,
    .has_json = true,
    .run_on = run,
};
