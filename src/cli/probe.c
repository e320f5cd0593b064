#include "cartfs/games/profile/probe.h"

#include <stdio.h>

#include "cartfs/cli/output.h"

static enum cfs_exit print_draft(const char *path, enum cfs_platform platform,
                                 struct cfs_span image)
{
    const struct cfs_console *console = cfs_console_of(platform, image);
    if (!cfs_console_fits(console, image)) {
        cfs_say("%s: it ends inside its %s header; use a whole dump", path, console->id);
        return CFS_EXIT_FAILED;
    }
    g_autoptr(cfs_probe) probe = cfs_probe_run(console, image, CFS_PROBE_MILLISECONDS);
    size_t tables = 0;
    g_autofree char *draft = cfs_probe_draft(probe, image, &tables);
    fputs(draft, stdout);
    if (probe->is_cut_short) {
        cfs_say("%s: so much of it nearly decodes that the search stopped early; there may be more "
                "tables",
                path);
    } else if (tables == 0) {
        cfs_say("%s: no run of pointers leads to data in a codec that can be told from noise; add "
                "tables from your notes",
                path);
    }
    return CFS_EXIT_OK;
}

static enum cfs_exit run(struct cfs_call *call)
{
    if (!cfs_call_parse(call, NULL)) {
        return call->status;
    }
    const char *path = call->arguments[0];
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) file = cfs_file_read(path, CFS_IMAGE_LIMIT, NULL, &error);
    if (!file) {
        return cfs_say_error(error);
    }
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) container =
        cfs_container_unwrap(file, CFS_PLATFORM_DETECT, &image, &error);
    if (!container) {
        g_prefix_error(&error, "%s: ", path);
        return cfs_say_error(error);
    }
    return print_draft(path, cfs_container_platform(container), cfs_span_of(image));
}

const struct cfs_command cfs_command_probe = {
    .name = "probe",
    .usage = "IMAGE",
    .summary = "Print a draft profile for a game that cartfs does not know",
    .details = "Looks for tables of pointers to compressed data, and says how sure it is of each.\n"
               "It only reads.",
    .examples = "  cartfs probe game.sfc > draft.profile\n"
                "  cartfs ls --profile draft.profile game.sfc",
    .required_arguments = 1,
    .run = run,
};
