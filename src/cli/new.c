#include "cartfs/cli/output.h"

static bool check_folder(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           cfs_fail(error, CFS_ERROR_NOT_FOUND, "%s: no such folder; make it first", folder);
}

/* Writes all of the files or none. */
static bool write_files(const cfs_changes *files, GError **error)
{
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_change *file = cfs_changes_at(files, i);
        if (!cfs_file_replace(&cfs_system_io, file->path, cfs_span_of(file->content), error)) {
            while (i-- > 0) {
                cfs_system_io.unlink(cfs_changes_at(files, i)->path);
            }
            return false;
        }
    }
    return true;
}

static enum cfs_exit run(struct cfs_call *call)
{
    if (!cfs_call_parse(call, NULL)) {
        return call->status;
    }
    g_autoptr(cfs_changes) files = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    if (!check_folder(call->arguments[0], &error) ||
        !cfs_game_find("ted5", NULL)
             ->list_new_files(call->arguments[0], files, outcome->warnings, &error) ||
        !write_files(files, &error)) {
        return cfs_say_error(error);
    }
    for (guint i = 0; i < files->len; i++) {
        cfs_print_line("%s: written", cfs_changes_at(files, i)->path);
    }
    return cfs_say_outcome(outcome, NULL);
}

const struct cfs_command cfs_command_new = {
    .name = "new",
    .usage = "FILE",
    .summary = "Start a TED5 set with no maps",
    .details = "The extension chooses the game. A MAPTEMP is RLEW-packed, and any other data file\n"
               "as its game wants. The head is written beside it, and no file is overwritten.",
    .examples = "  cartfs new GAMEMAPS.WL6\n"
                "  cartfs add GAMEMAPS.WL6 maps/00",
    .required_arguments = 1,
    .run = run,
};
