#include "cartfs/cli/merging.h"
#include "cartfs/cli/versions.h"

static enum cfs_exit run(struct cfs_call *call)
{
    g_autofree char *out = NULL;
    gboolean ours = FALSE;
    gboolean theirs = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &out, "where the result goes; may be OURS",
         "OUT"},
        CFS_OPTIONS_SIDES(&ours, &theirs),
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, options)) {
        return call->status;
    }
    if (!out) {
        return cfs_call_misused(call, "expects %s", call->command->usage);
    }
    if (ours && theirs) {
        return cfs_call_misused(call, "takes --ours or --theirs, not both");
    }
    char **images = call->arguments;
    cfs_call_share_profile(
        call, (char *[]){images[CFS_OURS], images[CFS_THEIRS], images[CFS_BASE], NULL});
    struct cfs_merging merging = {
        .preferred = ours     ? CFS_OURS
                     : theirs ? CFS_THEIRS
                              : CFS_BASE,
        .out = out,
        .name = out,
        .advice = "edit a side, or choose one with --ours or --theirs",
    };
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        merging.inputs[i] = cfs_call_request(call, images[i]);
    }
    return cfs_merging_run(call, &merging);
}

const struct cfs_command cfs_command_merge = {
    .name = "merge",
    .usage = "BASE OURS THEIRS -o OUT",
    .summary = "Combine two sets of edits to one game",
    .details =
        "Merges cell by cell, and places the result afresh in OURS. For a set of files, OUT\n"
        "is a folder. Conflicts exit with 1 and write nothing; trouble exits with 2.",
    .examples = "  cartfs merge clean.sfc mine.sfc yours.sfc -o both.sfc\n"
                "  cartfs merge --theirs clean.gba mine.gba yours.gba -o mine.gba",
    .required_arguments = 3,
    .opens_image = true,
    .run = run,
};
