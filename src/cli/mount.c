#include <syslog.h>
#include <unistd.h>

#include "cartfs/cli/output.h"
#include "cartfs/fuse/mount_point.h"
#include "cartfs/fuse/server.h"

/* For mount(8) and fstab, or true of every cartfs mount anyway. libfuse knows few of them. It takes
 * max_read, but then ends the mount at its first request unless the file system repeats it. */
static const char *const idle_options[] = {
    "defaults",  "auto",   "noauto",  "user",       "users", "nouser",    "owner",
    "group",     "nofail", "_netdev", "x-*",        "X-*",   "comment=*", "*atime",
    "*lazytime", "sync",   "dirsync", "max_read=*", "",
};

struct settings {
    gboolean foreground, read_only, views, allows_delete;
    GString *for_fuse;
};

static void log_to_terminal(enum cfs_log_level level G_GNUC_UNUSED, const char *line)
{
    cfs_say("%s", line);
}

static void log_to_system(enum cfs_log_level level, const char *line)
{
    static const int priorities[] = {
        [CFS_LOG_NOTE] = LOG_INFO,
        [CFS_LOG_WARNING] = LOG_WARNING,
        [CFS_LOG_ERROR] = LOG_ERR,
    };
    syslog(LOG_USER | priorities[level], "%s", line);
}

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

/* The request borrows from `option`. */
static void take_option(const char *option, struct settings *settings, struct cfs_request *request)
{
    if (strcmp(option, "ro") == 0) {
        settings->read_only = true;
    } else if (strcmp(option, "views") == 0) {
        settings->views = true;
    } else if (!take_value(option, "game=", &request->game) &&
               !take_value(option, "profile=", &request->profile) &&
               !take_value(option, "head=", &request->head) &&
               !take_value(option, "dict=", &request->dictionary) && !is_idle(option)) {
        g_string_append_printf(settings->for_fuse, "%s%s", settings->for_fuse->len ? "," : "",
                               option);
    }
}

static enum cfs_exit serve(const struct cfs_call *call, const struct settings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = cfs_mount_point_resolve(call->arguments[1], &error);
    if (!folder || !cfs_mount_point_prepare(folder, &error)) {
        return cfs_say_error(error);
    }
    g_autoptr(cfs_project) project = cfs_call_open(call, call->arguments[0], &error);
    if (!project) {
        return cfs_say_error(error);
    }
    if (!settings->foreground) {
        /* Whoever waits for the end of a pipe that we inherited would wait for the unmount. */
        closefrom(STDERR_FILENO + 1);
    }
    struct cfs_tree_options options = {
        .read_only = settings->read_only,
        .lists_views = settings->views,
        .allows_delete = settings->allows_delete,
        .log = settings->foreground ? log_to_terminal : log_to_system,
    };
    g_autoptr(cfs_server) server =
        cfs_server_mount(project, folder, options, settings->for_fuse->str, &error);
    if (g_error_matches(error, CFS_ERROR, CFS_ERROR_UNSUPPORTED)) {
        return cfs_call_misused(call, "%s", error->message);
    }
    if (!server || (!settings->foreground && !cfs_server_detach(&error))) {
        return cfs_say_error(error);
    }
    if (!cfs_server_run(server, &error)) {
        options.log(CFS_LOG_ERROR, error->message);
        return CFS_EXIT_FAILED;
    }
    return CFS_EXIT_OK;
}

static enum cfs_exit run(struct cfs_call *call)
{
    g_autoptr(GString) for_fuse = g_string_new(NULL);
    struct settings settings = {.for_fuse = for_fuse};
    g_auto(GStrv) lists = NULL;
    const GOptionEntry entries[] = {
        {"foreground", 'f', 0, G_OPTION_ARG_NONE, &settings.foreground,
         "stay in front, and log each save", NULL},
        {"read-only", 0, 0, G_OPTION_ARG_NONE, &settings.read_only, "refuse every write", NULL},
        {"views", 0, 0, G_OPTION_ARG_NONE, &settings.views, "list views/ in the root", NULL},
        {"allow-delete", 0, 0, G_OPTION_ARG_NONE, &settings.allows_delete, "let rm remove levels",
         NULL},
        {"options", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &lists,
         "mount options, with commas between", "OPTS"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, entries)) {
        return call->status;
    }
    g_autofree char *joined = lists ? g_strjoinv(",", lists) : g_strdup("");
    g_auto(GStrv) options = g_strsplit(joined, ",", -1);
    struct cfs_call told = *call;
    for (char **option = options; *option; option++) {
        take_option(*option, &settings, &told.request);
    }
    return serve(&told, &settings);
}

const struct cfs_command cfs_command_mount = {
    .name = "mount",
    .usage = "IMAGE DIR",
    .summary = "Show an image as files that any tool can edit",
    .details =
        "A file is saved into the image when it is closed. A refused save is kept, and listed\n"
        "in DIR/ERRORS.txt. OPTS are ro, views, game=, profile=, head=, dict= and those of\n"
        "mount.fuse3(8).",
    .examples = "  cartfs mount GAMEMAPS.WL6 mnt\n"
                "  cartfs mount kart.sfc mnt -f --views\n"
                "  mount -t fuse.cartfs kart.sfc mnt -o ro",
    .required_arguments = 2,
    .opens_image = true,
    .run = run,
};
