#include "cartfs/cli/git.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

GBytes *cfs_git(const char *command, ...)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "git");
    g_strv_builder_add(builder, "--literal-pathspecs");
    va_list arguments;
    va_start(arguments, command);
    for (const char *word = command; word; word = va_arg(arguments, const char *)) {
        g_strv_builder_add(builder, word);
    }
    va_end(arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    GPid child = 0;
    int descriptor = -1;
    if (!g_spawn_async_with_pipes(NULL, words, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                      G_SPAWN_STDERR_TO_DEV_NULL,
                                  NULL, NULL, &child, NULL, &descriptor, NULL, NULL)) {
        return NULL;
    }
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(descriptor);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_autofree char *output = NULL;
    gsize size = 0;
    bool is_read = g_io_channel_read_to_end(channel, &output, &size, NULL) == G_IO_STATUS_NORMAL;
    close(descriptor);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0 && is_read
               ? g_bytes_new_take(g_steal_pointer(&output), size)
               : NULL;
}

/* Git ends each item with a newline, or with a zero byte under -z. */
static GStrv split(GBytes *output, uint8_t terminator)
{
    g_autoptr(GBytes) owned = output;
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    struct cfs_span text = owned ? cfs_span_of(owned) : (struct cfs_span){NULL, 0};
    for (size_t start = 0, end = 0; end < text.size; end++) {
        if (text.data[end] == terminator) {
            g_autofree char *item = g_strndup((const char *)text.data + start, end - start);
            g_strv_builder_add(items, item);
            start = end + 1;
        }
    }
    return g_strv_builder_end(items);
}

char *cfs_git_line(GBytes *output)
{
    g_auto(GStrv) lines = split(output, '\n');
    return g_strdup(lines[0]);
}

bool cfs_git_is_text(struct cfs_span bytes)
{
    return bytes.size == 0 || !memchr(bytes.data, 0, bytes.size);
}

/* What a commit has at `path`, or in it if that ends with a slash. Each item is "MODE TYPE ID", a
 * tab and a path. */
static GStrv list_tree(const char *commit, const char *path)
{
    return split(cfs_git("ls-tree", "-z", commit, "--", path, NULL), 0);
}

/* NULL unless the item is a regular file. */
static GBytes *read_item(const char *item)
{
    g_auto(GStrv) fields = g_strsplit_set(item, " \t", 4);
    return g_str_has_prefix(item, "100") ? cfs_git("cat-file", "blob", fields[2], NULL) : NULL;
}

GBytes *cfs_git_file(const char *commit, const char *path)
{
    g_auto(GStrv) items = list_tree(commit, path);
    return items[0] ? read_item(items[0]) : NULL;
}

/* Each item is "MODE ID STAGE", a tab and a path. */
static GStrv list_unmerged(const char *path)
{
    return split(cfs_git("ls-files", "-z", "--unmerged", "--", path, NULL), 0);
}

/* The id of the item's content; NULL if it is of another version. Git's stages count from 1. */
static char *id_in_stage(const char *item, enum cfs_version version)
{
    g_auto(GStrv) fields = g_strsplit_set(item, " \t", 4);
    return g_ascii_digit_value(fields[2][0]) == (int)version + 1 ? g_strdup(fields[1]) : NULL;
}

bool cfs_git_is_unmerged(const char *path)
{
    g_auto(GStrv) items = list_unmerged(path);
    return items[0] != NULL;
}

bool cfs_git_stage_is_from(const char *folder, enum cfs_version version, const char *commit)
{
    g_auto(GStrv) items = list_unmerged(folder);
    bool has_match = false;
    for (char **item = items; *item; item++) {
        g_autofree char *id = id_in_stage(*item, version);
        g_auto(GStrv) committed = id ? list_tree(commit, strchr(*item, '\t') + 1) : NULL;
        if (committed && committed[0]) {
            if (!strstr(committed[0], id)) {
                return false;
            }
            has_match = true;
        }
    }
    return has_match;
}

char *cfs_git_commit_of(const char *path, const char *file)
{
    g_autofree char *id = cfs_git_line(cfs_git("hash-object", "--no-filters", "--", file, NULL));
    if (!id) {
        return NULL;
    }
    /* This also lists the commits that took that content away. */
    g_auto(GStrv) commits = split(cfs_git("log", "--all", "--full-history", "-m", "--no-patch",
                                          "--format=%H", "--find-object", id, "--", path, NULL),
                                  '\n');
    for (char **commit = commits; *commit; commit++) {
        g_auto(GStrv) items = list_tree(*commit, path);
        if (items[0] && strstr(items[0], id)) {
            return g_strdup(*commit);
        }
    }
    return NULL;
}

cfs_checkout *cfs_checkout_new(GError **error)
{
    g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "cartfs-git-XXXXXX", NULL);
    if (!g_mkdtemp(folder)) {
        cfs_error_set_system(error, errno, "make the folder", folder);
        return NULL;
    }
    cfs_checkout *checkout = g_new0(cfs_checkout, 1);
    checkout->folder = g_steal_pointer(&folder);
    checkout->paths = g_ptr_array_new_with_free_func(g_free);
    return checkout;
}

/* The checkout's file with the name that `path` has. NULL gives NULL. */
static const char *inside(const cfs_checkout *checkout, const char *path)
{
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    char *copy = name ? g_build_filename(checkout->folder, name, NULL) : NULL;
    g_ptr_array_add(checkout->paths, copy);
    return copy;
}

static bool copy_in(const cfs_checkout *checkout, const char *path, GBytes *content, GError **error)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(content, &size);
    return g_file_set_contents_full(inside(checkout, path), data, (gssize)size,
                                    G_FILE_SET_CONTENTS_NONE, 0600, NULL) ||
           cfs_fail_system(error, errno, "write", inside(checkout, path));
}

static bool copy_folder_in(const cfs_checkout *checkout, const char *commit, const char *image,
                           GError **error)
{
    g_autofree char *parent = g_path_get_dirname(image);
    g_autofree char *folder = g_strconcat(parent, "/", NULL);
    g_auto(GStrv) items = list_tree(commit, folder);
    for (char **item = items; *item; item++) {
        g_autoptr(GBytes) content = read_item(*item);
        if (content && !copy_in(checkout, strchr(*item, '\t') + 1, content, error)) {
            return false;
        }
    }
    g_auto(GStrv) untracked =
        split(cfs_git("ls-files", "-z", "--others", "--directory", "--", folder, NULL), 0);
    for (char **path = untracked; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        g_autofree char *beside = g_build_filename(folder, name, NULL);
        g_autofree char *target = g_canonicalize_filename(*path, NULL);
        bool is_beside = g_file_test(beside, G_FILE_TEST_IS_REGULAR) &&
                         cfs_stamp_equal(cfs_file_stamp(beside), cfs_file_stamp(target));
        if (is_beside && symlink(target, inside(checkout, name)) != 0 && errno != EEXIST) {
            return cfs_fail_system(error, errno, "link to", target);
        }
    }
    return true;
}

static void redirect(cfs_checkout *checkout, const struct cfs_request *request)
{
    checkout->request = *request;
    checkout->request.image = inside(checkout, request->image);
    checkout->request.head = inside(checkout, request->head);
    checkout->request.dictionary = inside(checkout, request->dictionary);
}

cfs_checkout *cfs_checkout_stage(const struct cfs_request *request, enum cfs_version version,
                                 GError **error)
{
    g_auto(GStrv) items = list_unmerged(request->image);
    g_autofree char *id = NULL;
    for (char **item = items; !id && *item; item++) {
        id = id_in_stage(*item, version);
    }
    g_autoptr(GBytes) content = id ? cfs_git("cat-file", "blob", id, NULL) : NULL;
    if (!content) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: a side added or removed it, so git lacks one of the three versions; use "
                      "`cartfs merge` on copies",
                      request->image);
        return NULL;
    }
    g_autoptr(cfs_checkout) checkout = cfs_checkout_new(error);
    if (!checkout || !copy_in(checkout, request->image, content, error)) {
        return NULL;
    }
    redirect(checkout, request);
    return g_steal_pointer(&checkout);
}

cfs_checkout *cfs_checkout_image(const struct cfs_request *request, const char *commit,
                                 GError **error)
{
    g_autoptr(GBytes) content = cfs_git_file(commit, request->image);
    if (!content) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: commit %.12s has no such file; use `cartfs merge` on copies",
                      request->image, commit);
        return NULL;
    }
    g_autoptr(cfs_checkout) checkout = cfs_checkout_new(error);
    if (!checkout || !copy_folder_in(checkout, commit, request->image, error)) {
        return NULL;
    }
    redirect(checkout, request);
    return g_steal_pointer(&checkout);
}

GBytes *cfs_checkout_read(const cfs_checkout *checkout, const char *name)
{
    return cfs_file_read(inside(checkout, name), CFS_IMAGE_LIMIT, NULL, NULL);
}

void cfs_checkout_free(cfs_checkout *checkout)
{
    g_autoptr(GDir) folder = g_dir_open(checkout->folder, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        remove(inside(checkout, name));
    }
    remove(checkout->folder);
    g_ptr_array_unref(checkout->paths);
    g_free(checkout->folder);
    g_free(checkout);
}
