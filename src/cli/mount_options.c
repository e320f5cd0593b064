#include "cartfs/cli/mount_options.h"

/* For mount(8) and fstab, or true of every cartfs mount anyway. libfuse knows few of them. It takes
 * max_read, but then ends the mount at its first request unless the file system repeats it. */
static const char *const idle_options[] = {
    "defaults",  "auto",   "noauto",  "user",       "users", "nouser",    "owner",
    "group",     "nofail", "_netdev", "x-*",        "X-*",   "comment=*", "*atime",
    "*lazytime", "sync",   "dirsync", "max_read=*", "",
};

static bool take_value(const char *option, const char *key, const char **value)
{
    if (!g_str_has_prefix(option, key)) {
        return false;
    }
    *value = option + strlen(key);
    return true;
}

static bool is_idle(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(idle_options); i++) {
        if (g_pattern_match_simple(idle_options[i], option)) {
            return true;
        }
    }
    return false;
}

static bool parse_number(const char *option, unsigned base, uint32_t most, uint32_t *number,
                         GError **error)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(strchr(option, '=') + 1, base, 0, most, &value, NULL)) {
        return cfs_fail(error, CFS_ERROR_INVALID, "-o %s: needs %s", option,
                        base == 8 ? "an octal mask, such as 022" : "a number, as `id` prints it");
    }
    *number = (uint32_t)value;
    return true;
}

static bool take_option(const char *option, cfs_mount_options *options, GError **error)
{
    struct cfs_tree_options *tree = &options->tree;
    struct cfs_request *request = &options->request;
    if (g_str_has_prefix(option, "uid=")) {
        tree->has_owner = true;
        return parse_number(option, 10, UINT32_MAX - 1, &tree->owner, error);
    }
    if (g_str_has_prefix(option, "gid=")) {
        tree->has_group = true;
        return parse_number(option, 10, UINT32_MAX - 1, &tree->group, error);
    }
    if (g_str_has_prefix(option, "umask=")) {
        tree->has_umask = true;
        return parse_number(option, 8, 0777, &tree->umask, error);
    }
    if (g_str_equal(option, "ro") || g_str_equal(option, "rw")) {
        tree->read_only = g_str_equal(option, "ro");
    } else if (g_str_equal(option, "views")) {
        tree->lists_views = true;
    } else if (g_str_equal(option, "allow_delete")) {
        tree->allows_delete = true;
    } else if (g_str_equal(option, "remount")) {
        options->remounts = true;
    } else if (!take_value(option, "game=", &request->game) &&
               !take_value(option, "profile=", &request->profile) &&
               !take_value(option, "palette=", &request->palette) &&
               !take_value(option, "head=", &request->head) &&
               !take_value(option, "dict=", &request->dictionary) && !is_idle(option)) {
        g_string_append_printf(options->for_fuse, "%s%s", options->for_fuse->len ? "," : "",
                               option);
    }
    return true;
}

bool cfs_mount_options_parse(cfs_mount_options *options, char **lists, GError **error)
{
    g_autofree char *joined = lists ? g_strjoinv(",", lists) : g_strdup("");
    options->words = g_strsplit(joined, ",", -1);
    options->for_fuse = g_string_new(NULL);
    for (char **option = options->words; *option; option++) {
        if (!take_option(*option, options, error)) {
            return false;
        }
    }
    return true;
}

void cfs_mount_options_clear(cfs_mount_options *options)
{
    if (options->for_fuse) {
        g_string_free(options->for_fuse, TRUE);
    }
    g_strfreev(options->words);
}
