/* Tells git to diff and merge an image, or an extracted tree, through cartfs. */
#include <errno.h>
#include <stdlib.h>

#include "cartfs/cli/git.h"
#include "cartfs/cli/output.h"
#include "cartfs/cli/versions.h"

/* `path` from the top of the work tree, "" for the top itself; NULL if it lies elsewhere. */
static char *path_from(const char *top, const char *path)
{
    g_autofree char *resolved = realpath(path, NULL);
    g_autofree char *folder = g_strconcat(top, "/", NULL);
    if (resolved && g_str_has_prefix(resolved, folder)) {
        return g_strdup(resolved + strlen(folder));
    }
    return g_strcmp0(resolved, top) == 0 ? g_strdup("") : NULL;
}

static char *path_in_tree(const char *top, const char *path, GError **error)
{
    char *inside = path_from(top, path);
    if (!inside) {
        cfs_error_set(error, CFS_ERROR_INVALID, "%s: it is not in the repository %s; move it there",
                      path, top);
    }
    return inside;
}

/* Adds the line unless the file has it. The file keeps its line ends. */
static bool add_line(const char *top, const char *name, const char *line, GError **error)
{
    g_autofree char *path = g_build_filename(top, name, NULL);
    g_autoptr(GBytes) old = g_file_test(path, G_FILE_TEST_EXISTS)
                                ? cfs_file_read(path, CFS_IMAGE_LIMIT, NULL, error)
                                : g_bytes_new_static("", 0);
    if (!old) {
        return false;
    }
    struct cfs_span bytes = cfs_span_of(old);
    if (!cfs_git_is_text(bytes)) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%s: git cannot read UTF-16; save it as UTF-8",
                        path);
    }
    g_autoptr(GString) text = g_string_new_len((const char *)bytes.data, (gssize)bytes.size);
    g_auto(GStrv) lines = g_strsplit_set(text->str, "\r\n", -1);
    if (g_strv_contains((const char *const *)lines, line)) {
        return true;
    }
    const char *end = strstr(text->str, "\r\n") ? "\r\n" : "\n";
    bool is_ended = text->len == 0 || g_str_has_suffix(text->str, "\n");
    g_string_append_printf(text, "%s%s%s", is_ended ? "" : end, line, end);
    cfs_print_line("%s: %s", name, line);
    return cfs_file_replace(&cfs_system_io, path,
                            (struct cfs_span){(const uint8_t *)text->str, text->len}, error);
}

/* Gives attributes to `path`, taken literally and followed by the pattern `rest`. */
static bool add_attributes(const char *top, const char *path, const char *rest,
                           const char *attributes, GError **error)
{
    g_autoptr(GString) pattern = g_string_new(*path ? "/" : "");
    for (const char *letter = path; *letter; letter++) {
        g_string_append_printf(pattern, "%s%c", strchr("*?[\\", *letter) ? "\\" : "", *letter);
    }
    g_string_append(pattern, rest);
    g_autofree char *escaped = g_strescape(pattern->str, NULL);
    bool is_plain = g_str_equal(escaped, pattern->str) && !strchr(escaped, ' ');
    g_autofree char *line = g_strdup_printf(is_plain ? "%s %s" : "\"%s\" %s", escaped, attributes);
    return add_line(top, ".gitattributes", line, error);
}

static bool configure(const char *section, const char *driver, const char *key, const char *value,
                      GError **error)
{
    g_autofree char *name = g_strjoin(".", section, driver, key, NULL);
    g_autoptr(GBytes) output = cfs_git("config", "--local", name, value, NULL);
    if (!output) {
        return cfs_fail(error, CFS_ERROR_FAILED, "git could not set %s; check .git/config", name);
    }
    cfs_print_line("git config: %s = %s", name, value);
    return true;
}

/* `options` is for a shell. `set` is the option for textconv alone, or "". */
static bool configure_driver(const char *driver, const char *options, const char *set,
                             GError **error)
{
    g_autofree char *diff = g_strconcat("cartfs textconv", options, set, " --", NULL);
    g_autoptr(GString) merge = g_string_new(options);
    g_string_replace(merge, "%", "%%", 0);
    g_string_prepend(merge, "cartfs git-merge");
    g_string_append(merge, " -- %O %A %B %P");
    return configure("diff", driver, "textconv", diff, error) &&
           configure("merge", driver, "driver", merge->str, error);
}

static void append_option(GString *options, const char *name, const char *value)
{
    g_autofree char *quoted = value ? g_shell_quote(value) : NULL;
    if (quoted) {
        g_string_append_printf(options, " --%s=%s", name, quoted);
    }
}

/* Git runs a driver at the top of the work tree, and a path from there holds in every clone. */
static void append_path_option(GString *options, const char *top, const char *name,
                               const char *path)
{
    g_autofree char *inside = path ? path_from(top, path) : NULL;
    g_autofree char *resolved = path ? realpath(path, NULL) : NULL;
    append_option(options, name, inside ? inside : resolved ? resolved : path);
}

static bool check_one_folder(const cfs_project *project, GError **error)
{
    g_autofree char *first = g_path_get_dirname(cfs_project_file(project, 0));
    for (size_t part = 1; part < CFS_PART_COUNT; part++) {
        const char *file = cfs_project_file(project, part);
        g_autofree char *folder = file ? g_path_get_dirname(file) : NULL;
        if (folder && !g_str_equal(folder, first)) {
            return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                            "%s: git can merge only a set that is in one folder; move it to %s",
                            file, first);
        }
    }
    return true;
}

static bool set_up_image(struct cfs_call *call, const char *top, GError **error)
{
    cfs_call_share_profile(call, call->arguments);
    g_autoptr(cfs_project) project = cfs_call_open(call, call->request.image, error);
    g_autofree char *path = project ? path_in_tree(top, cfs_project_file(project, 0), error) : NULL;
    if (!path || !check_one_folder(project, error)) {
        return false;
    }
    g_autoptr(GString) options = g_string_new(NULL);
    append_option(options, "game", call->request.game);
    append_path_option(options, top, "profile", call->request.profile);
    append_path_option(options, top, "head", call->request.head);
    append_path_option(options, top, "dict", call->request.dictionary);
    g_autoptr(GString) set = g_string_new(NULL);
    append_option(set, "set", cfs_project_snapshot(project)->game->locate ? path : NULL);

    /* An image that needs options gets a driver of its own, named after it. */
    g_autofree char *name = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *driver =
        options->len + set->len > 0 ? g_strconcat("cartfs-", name, NULL) : g_strdup("cartfs");
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        const char *file = cfs_project_file(project, part);
        g_autofree char *inside = file ? path_from(top, file) : NULL;
        g_autofree char *attributes =
            part == 0 ? g_strdup_printf("-text diff=%s merge=%s", driver, driver)
                      : g_strdup_printf("-text -diff merge=%s", driver);
        if (inside && !add_attributes(top, inside, "", attributes, error)) {
            return false;
        }
    }
    return configure_driver(driver, options->str, set->str, error);
}

static bool set_up_tree(const char *folder, const char *top, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        return cfs_fail_system(error, ENOTDIR, "open", folder);
    }
    g_autofree char *path = path_in_tree(top, folder, error);
    return path && add_attributes(top, path, "/**/*.txt", "merge=cartfs", error) &&
           add_attributes(top, path, "/**/*.bin", "binary", error) &&
           configure_driver("cartfs", "", "", error);
}

static enum cfs_exit run(struct cfs_call *call)
{
    gboolean is_tree = FALSE;
    const GOptionEntry options[] = {
        {"tree", 0, 0, G_OPTION_ARG_NONE, &is_tree, "IMAGE is a folder that `extract` wrote", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, options)) {
        return call->status;
    }
    g_autofree char *git = g_find_program_in_path("git");
    g_autofree char *top = cfs_git_line(cfs_git("rev-parse", "--show-toplevel", NULL));
    if (!top) {
        cfs_say(git ? "this folder is in no git repository; go into one, or run `git init`"
                    : "git: no such program; install it");
        return CFS_EXIT_FAILED;
    }
    g_autoptr(GError) error = NULL;
    bool is_done = (is_tree ? set_up_tree(call->arguments[0], top, &error)
                            : set_up_image(call, top, &error)) &&
                   add_line(top, ".gitignore", "*" CFS_SIDECAR_SUFFIX "/", &error);
    return is_done ? CFS_EXIT_OK : cfs_say_error(error);
}

const struct cfs_command cfs_command_git_setup = {
    .name = "git-setup",
    .usage = "IMAGE",
    .summary = "Make git diff and merge an image level by level",
    .details = "Run it inside the repository, once in each clone. It adds to .gitattributes,\n"
               ".gitignore and the clone's configuration, and prints what it added.",
    .examples = "  cartfs git-setup game.sfc\n"
                "  cartfs git-setup --tree levels",
    .required_arguments = 1,
    .opens_image = true,
    .run = run,
};
