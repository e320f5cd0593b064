#include "cartfs/cli/git.h"
#include "cartfs/cli/output.h"
#include "cartfs/compare/outline.h"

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
    if (!file || !(cfs_git_is_text(cfs_span_of(file)) || (is_unknown && is_for_no_console(file)))) {
        return cfs_say_error(why_not_opened);
    }
    cfs_print_bytes(cfs_span_of(file));
    return CFS_EXIT_OK;
}

static enum cfs_exit print_outline(const cfs_project *project)
{
    g_autoptr(GBytes) text = cfs_outline(cfs_project_snapshot(project));
    cfs_print_bytes(cfs_span_of(text));
    return CFS_EXIT_OK;
}

/* Git hands over one file of a set, in a folder of its own. The others come from the commit that
 * has that file, or from the work tree if the file is the same there. */
static enum cfs_exit print_set(const struct cfs_call *call, const char *path)
{
    const char *file = call->request.image;
    struct cfs_request request = cfs_call_request(call, path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = cfs_file_read(file, CFS_IMAGE_LIMIT, NULL, &error);
    if (!content) {
        return cfs_say_error(error);
    }
    bool is_current = cfs_file_has_hash(path, cfs_span_hash(cfs_span_of(content)));
    g_autofree char *commit = is_current ? NULL : cfs_git_commit_of(path, file);
    g_autoptr(cfs_checkout) checkout = commit ? cfs_checkout_image(&request, commit, NULL) : NULL;
    g_autoptr(cfs_project) project =
        is_current || checkout
            ? cfs_project_open(checkout ? &checkout->request : &request, &cfs_system_io, NULL)
            : NULL;
    if (!project) {
        cfs_print_line("a version with CRC32 %08X, whose other files are in no commit",
                       cfs_span_crc32(cfs_span_of(content)));
        return CFS_EXIT_OK;
    }
    return print_outline(project);
}

static enum cfs_exit run(struct cfs_call *call)
{
    g_autofree char *set = NULL;
    const GOptionEntry options[] = {
        {"set", 0, 0, G_OPTION_ARG_FILENAME, &set, "IMAGE is a version of this map set's data file",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, options)) {
        return call->status;
    }
    if (set) {
        return print_set(call, set);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_project) project = cfs_call_open(call, call->request.image, &error);
    if (!project) {
        return print_unless_image(call->request.image, error);
    }
    return print_outline(project);
}

const struct cfs_command cfs_command_textconv = {
    .name = "textconv",
    .usage = "IMAGE",
    .summary = "Print a whole image as text, for git diff",
    .details =
        "Prints the text view of every asset, then hashes of all other bytes. A file that is\n"
        "no image is printed as it is. `cartfs git-setup` makes git run this.",
    .examples = "  cartfs textconv game.sfc | less",
    .required_arguments = 1,
    .opens_image = true,
    .run = run,
};
