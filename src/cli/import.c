#include "cartfs/tree/import.h"

#include "cartfs/cli/output.h"
#include "cartfs/cli/progress.h"

static enum cfs_exit run(struct cfs_call *call)
{
    gboolean dry_run = FALSE;
    gboolean deletes = FALSE;
    gboolean no_history = FALSE;
    const GOptionEntry options[] = {
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &dry_run, "check and list, but save nothing", NULL},
        {"delete", 0, 0, G_OPTION_ARG_NONE, &deletes, "remove the levels that DIR lacks", NULL},
        {"no-history", 0, 0, G_OPTION_ARG_NONE, &no_history,
         "keep no undo step and no original, for builds", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(cfs_project) project = cfs_call_begin(call, options);
    if (!project) {
        return call->status;
    }
    const char *folder = call->arguments[1];
    struct cfs_meter meter = cfs_meter_start("importing");
    struct cfs_save_options saving = {
        .dry_run = dry_run, .no_history = no_history, .progress = &meter.progress};
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    bool imported = cfs_import(project, folder, deletes, saving, outcome, &error);
    cfs_meter_stop(&meter);
    cfs_print_saved(outcome, dry_run ? "would save " : "saved ");
    enum cfs_exit status = cfs_say_outcome(outcome, error);
    if (outcome->saved->len == 0) {
        cfs_say("%s: %s", folder,
                imported ? "nothing differs from the image" : "nothing was saved");
    }
    return status;
}

const struct cfs_command cfs_command_import = {
    .name = "import",
    .usage = "IMAGE DIR",
    .summary = "Save every file of a folder that differs, all or nothing",
    .details =
        "DIR is laid out as `cartfs extract` writes it, and may mix all writable views.\n"
        "Levels that the image lacks are added. An asset that has no file there stays as it is.",
    .examples = "  cartfs import hack.sfc levels --dry-run\n"
                "  cp clean.sfc hack.sfc && cartfs import hack.sfc levels --delete --no-history",
    .required_arguments = 2,
    .opens_image = true,
    .run = run,
};
