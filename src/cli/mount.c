#include <syslog.h>
#include <unistd.h>

#include "cartfs/cli/mount_options.h"
#include "cartfs/cli/output.h"
#include "cartfs/fuse/mount_point.h"
#include "cartfs/fuse/server.h"

struct flags {
    gboolean foreground, read_only, views, allows_delete;
    char *on_save;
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

/* `mount -a` knows a mount by its source. It cannot tell that a set's folder and its data file are
 * the same image, and so asks again. */
static bool is_repeated_by_mount_8(const struct cfs_call *call, const char *folder)
{
    if (g_str_equal(call->argv[0], call->command->name) ||
        cfs_mount_point_state(folder) != CFS_MOUNT_LIVE) {
        return false;
    }
    g_autofree char *source = cfs_mount_point_source(folder);
    g_autoptr(cfs_project) project = cfs_call_open(call, call->arguments[0], NULL);
    return project && g_strcmp0(source, cfs_project_file(project, 0)) == 0;
}

static enum cfs_exit serve(const struct cfs_call *call, const char *folder,
                           struct cfs_server_options options, bool stays_in_front)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_project) project = cfs_mount_point_prepare(folder, &error)
                                         ? cfs_call_open(call, call->arguments[0], &error)
                                         : NULL;
    if (!project) {
        return cfs_say_error(error);
    }
    if (!stays_in_front) {
        /* Whoever waits for the end of a pipe that we inherited would wait for the unmount. */
        closefrom(STDERR_FILENO + 1);
    }
    options.tree.log = stays_in_front ? log_to_terminal : log_to_system;
    g_autoptr(cfs_server) server = cfs_server_mount(project, folder, options, &error);
    if (g_error_matches(error, CFS_ERROR, CFS_ERROR_UNSUPPORTED)) {
        return cfs_call_misused(call, "%s", error->message);
    }
    if (!server || (!stays_in_front && !cfs_server_detach(&error))) {
        return cfs_say_error(error);
    }
    if (!cfs_server_run(server, &error)) {
        options.tree.log(CFS_LOG_ERROR, error->message);
        return CFS_EXIT_FAILED;
    }
    return CFS_EXIT_OK;
}

static enum cfs_exit mount_image(const struct cfs_call *call, const struct flags *flags,
                                 char **lists)
{
    g_auto(cfs_mount_options) options = {
        .tree = {.lists_views = flags->views, .allows_delete = flags->allows_delete},
        .request = call->request,
    };
    g_autoptr(GError) error = NULL;
    if (!cfs_mount_options_parse(&options, lists, &error)) {
        return cfs_call_misused(call, "%s", error->message);
    }
    options.tree.read_only = options.tree.read_only || flags->read_only;
    g_autofree char *folder = cfs_mount_point_resolve(call->arguments[1], &error);
    if (!folder) {
        return cfs_say_error(error);
    }
    if (options.remounts) {
        return cfs_mount_point_remount(folder, options.tree.read_only, &error)
                   ? CFS_EXIT_OK
                   : cfs_say_error(error);
    }
    struct cfs_call told = *call;
    told.request = options.request;
    struct cfs_server_options serving = {options.tree, options.for_fuse->str, flags->on_save};
    return is_repeated_by_mount_8(&told, folder) ? CFS_EXIT_OK
                                                 : serve(&told, folder, serving, flags->foreground);
}

/* mount(8) takes -oro, but GLib would read it as three options. */
static GStrv detach_option_lists(char **words)
{
    g_autoptr(GStrvBuilder) detached = g_strv_builder_new();
    bool has_ended = false;
    for (; *words; words++) {
        bool is_attached = !has_ended && g_str_has_prefix(*words, "-o") && (*words)[2];
        if (is_attached) {
            g_strv_builder_add(detached, "-o");
        }
        g_strv_builder_add(detached, *words + (is_attached ? 2 : 0));
        has_ended = has_ended || g_str_equal(*words, "--");
    }
    return g_strv_builder_end(detached);
}

static enum cfs_exit run(struct cfs_call *call)
{
    struct flags flags = {0};
    g_auto(GStrv) lists = NULL;
    const GOptionEntry entries[] = {
        {"foreground", 'f', 0, G_OPTION_ARG_NONE, &flags.foreground,
         "stay in front, and log each save", NULL},
        {"read-only", 0, 0, G_OPTION_ARG_NONE, &flags.read_only, "refuse every write", NULL},
        {"views", 0, 0, G_OPTION_ARG_NONE, &flags.views, "list views/ in the root", NULL},
        {"allow-delete", 0, 0, G_OPTION_ARG_NONE, &flags.allows_delete, "let rm remove levels",
         NULL},
        {"on-save", 0, 0, G_OPTION_ARG_FILENAME, &flags.on_save,
         "run this shell command after each save", "COMMAND"},
        {"options", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &lists,
         "mount options, with commas between", "OPTS"},
        G_OPTION_ENTRY_NULL,
    };
    char **typed = call->argv;
    g_auto(GStrv) words = detach_option_lists(typed);
    call->argv = words;
    enum cfs_exit status =
        cfs_call_parse(call, entries) ? mount_image(call, &flags, lists) : call->status;
    call->argv = typed;
    g_free(flags.on_save);
    return status;
}

const struct cfs_command cfs_command_mount = {
    .name = "mount",
    .usage = "IMAGE DIR",
    .summary = "Show an image as files that any tool can edit",
    .details =
        "A file is saved into the image when it is closed. A refused save is kept, and listed\n"
        "in DIR/ERRORS.txt. mkdir, cp and mv add and move levels. COMMAND finds the paths that\n"
        "changed in $CARTFS_CHANGED, a line each. OPTS are ro, rw, remount, views, allow_delete,\n"
        "uid=, gid=, umask=, game=, profile=, head=, dict=, palette= and those of\n"
        "mount.fuse3(8).",
    .examples = "  cartfs mount GAMEMAPS.WL6 mnt\n"
                "  cartfs mount kart.sfc mnt -f --views\n"
                "  cartfs mount game.gba mnt --on-save ./reload-emulator\n"
                "  mount -t fuse.cartfs kart.sfc mnt -o ro",
    .required_arguments = 2,
    .opens_image = true,
    .run = run,
};
