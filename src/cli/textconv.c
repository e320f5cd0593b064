#include "cartfs/cli/output.h"
#include "cartfs/compare/outline.h"

/* As git decides it: a file with no zero byte is text. */
static bool is_text(struct cfs_span bytes)
{
    return bytes.size == 0 || !memchr(bytes.data, 0, bytes.size);
}

static bool is_for_no_console(GBytes *file)
{
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) form = cfs_container_unwrap(file, CFS_PLATFORM_DETECT, &image, NULL);
    return form && cfs_container_platform(form) == CFS_PLATFORM_FLAT;
}

/* git chooses files by their extension, and .md is both a Mega Drive ROM and Markdown. A failure
 * here would end the whole `git diff`, so it is kept for what may be an image. */
static enum cfs_exit print_unless_image(const char *path, const GError *why_not_opened)
{
    g_autoptr(GBytes) file = cfs_file_read(path, CFS_IMAGE_LIMIT, NULL, NULL);
    bool is_unknown = why_not_opened->code == CFS_ERROR_UNSUPPORTED;
    if (!file || !(is_text(cfs_span_of(file)) || (is_unknown && is_for_no_console(file)))) {
        return cfs_say_error(why_not_opened);
    }
    cfs_print_bytes(cfs_span_of(file));
    return CFS_EXIT_OK;
}

static enum cfs_exit run(struct cfs_call *call)
{
    if (!cfs_call_parse(call, NULL)) {
        return call->status;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_project) project = cfs_call_open(call, call->request.image, &error);
    if (!project) {
        return print_unless_image(call->request.image, error);
    }
    g_autoptr(GBytes) text = cfs_outline(cfs_project_snapshot(project));
    cfs_print_bytes(cfs_span_of(text));
    return CFS_EXIT_OK;
}

const struct cfs_command cfs_command_textconv = {
    .name = "textconv",
    .usage = "IMAGE",
    .summary = "Print a whole image as text, for git diff",
    .details =
        "Prints the text view of every asset, then hashes of all other bytes. A file that is\n"
        "no image is printed as it is.",
    .examples = "  echo '*.sfc -text diff=cartfs merge=cartfs' >> .gitattributes\n"
                "  git config diff.cartfs.textconv 'cartfs textconv'",
    .required_arguments = 1,
    .opens_image = true,
    .run = run,
};
