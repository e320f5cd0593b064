#include "cartfs/tree/extract.h"

#include "cartfs/cli/output.h"
#include "cartfs/cli/progress.h"

static const struct cfs_view *find_view(const char *name)
{
    const struct cfs_view *const *view = cfs_views;
    while (*view && g_ascii_strcasecmp((*view)->name, name) != 0) {
        view++;
    }
    return *view;
}

static enum cfs_exit refuse_view(const struct cfs_call *call, const char *name)
{
    g_autoptr(GString) names = g_string_new("raw");
    for (const struct cfs_view *const *view = cfs_views; *view; view++) {
        g_string_append_printf(names, ", %s", (*view)->name);
    }
    return cfs_call_misused(call, "there is no view \"%s\"; choose one of %s", name, names->str);
}

static enum cfs_exit run(struct cfs_call *call)
{
    g_autofree char *name = NULL;
    gboolean deletes = FALSE;
    const GOptionEntry options[] = {
        {"view", 0, 0, G_OPTION_ARG_FILENAME, &name, "raw (the default), text, png, tiled or art",
         "VIEW"},
        {"delete", 0, 0, G_OPTION_ARG_NONE, &deletes, "remove the files of levels that are gone",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, options)) {
        return call->status;
    }
    const struct cfs_view *view = name ? find_view(name) : NULL;
    if (name && !view && g_ascii_strcasecmp(name, "raw") != 0) {
        return refuse_view(call, name);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_project) project = cfs_call_open(call, call->arguments[0], &error);
    if (!project) {
        return cfs_say_error(error);
    }
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_meter meter = cfs_meter_start("extracting");
    struct cfs_extraction extraction = {call->arguments[1], view, &meter.progress, deletes};
    cfs_extract(project, extraction, outcome->failures);
    cfs_meter_stop(&meter);
    cfs_notes_check(outcome->failures, &error);
    return cfs_say_outcome(outcome, error);
}

const struct cfs_command cfs_command_extract = {
    .name = "extract",
    .usage = "IMAGE DIR",
    .summary = "Write an image's assets as real files",
    .details =
        "Files in DIR that differ from the image are overwritten; the rest keep their times.\n"
        "Pointers and symlinks are left out.",
    .examples = "  cartfs extract game.sfc levels --view text\n"
                "  cartfs extract game.gba pictures --view png",
    .required_arguments = 2,
    .opens_image = true,
    .run = run,
};
