#include "cartfs/cli/output.h"
#include "cartfs/tree/listing.h"

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    g_autoptr(cfs_listing) listing = cfs_listing_new(cfs_project_snapshot(project));
    g_autoptr(GError) error = NULL;
    const struct cfs_entry *file = cfs_listing_resolve(listing, call->arguments[1], &error);
    g_autoptr(GBytes) content = file ? cfs_listing_read(listing, file, &error) : NULL;
    if (!content) {
        return cfs_say_error(error);
    }
    cfs_print_bytes(cfs_span_of(content));
    return CFS_EXIT_OK;
}

const struct cfs_command cfs_command_cat = {
    .name = "cat",
    .usage = "IMAGE PATH",
    .summary = "Print one file of an image, with no mount",
    .examples = "  cartfs cat game.gba maps/04.bin | xxd\n"
                "  cartfs cat game.gba views/png/chapters/00/map.png > prologue.png",
    .required_arguments = 2,
    .run_on = run,
};
