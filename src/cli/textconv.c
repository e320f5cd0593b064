#include "cartfs/cli/output.h"
#include "cartfs/compare/outline.h"

static enum cfs_exit run(struct cfs_call *call)
{
    g_autoptr(cfs_project) project = cfs_call_begin(call, NULL);
    if (!project) {
        return call->status;
    }
    g_autoptr(GBytes) text = cfs_outline(cfs_project_snapshot(project));
    cfs_print_bytes(cfs_span_of(text));
    return CFS_EXIT_OK;
}

const struct cfs_command cfs_command_textconv = {
    .name = "textconv",
    .usage = "IMAGE",
    .summary = "Print a whole image as text, for git diff",
    .details = "Prints the text view of every asset, then hashes of all other bytes.",
    .examples = "  echo '*.sfc -text diff=cartfs merge=cartfs' >> .gitattributes\n"
                "  git config diff.cartfs.textconv 'cartfs textconv'",
    .min_arguments = 1,
    .max_arguments = 1,
    .opens_image = true,
    .run = run,
};
