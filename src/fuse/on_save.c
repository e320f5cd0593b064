#include "cartfs/fuse/on_save.h"

#include <signal.h>
#include <sys/wait.h>

#include "cartfs/base/text.h"

enum {
    POLLING_TIME = 20 * 1000, /* microseconds between looks at whether a run has ended */
    GATHERING_TIME = 1000 * 1000,
    /* Behind a slow command, changes past this many join the last run that waits. */
    WAITING_LIMIT = 16,
    /* Linux takes at most 128 KiB in one variable. */
    PATHS_LIMIT = 120 * 1024,
};

struct cfs_on_save {
    char *command;
    char *folder;
    GStrv environment;
    cfs_log_function *log;
    GQueue waiting; /* a GPtrArray of paths for each run */
    int64_t last_change;
    bool is_gathering; /* more changes join the last run that waits */
    GPid running;      /* or 0 */
};

cfs_on_save *cfs_on_save_new(const char *command, const char *image, const char *mount_point,
                             cfs_log_function *log)
{
    GStrv environment = g_environ_setenv(g_get_environ(), "CARTFS_IMAGE", image, TRUE);
    cfs_on_save *on_save = g_new(cfs_on_save, 1);
    *on_save = (cfs_on_save){
        .command = g_strdup(command),
        .folder = g_get_current_dir(),
        .environment = g_environ_setenv(environment, "CARTFS_MOUNT", mount_point, TRUE),
        .log = log,
        .waiting = G_QUEUE_INIT,
    };
    return on_save;
}

static void add_paths(GPtrArray *run, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++) {
        if (!g_ptr_array_find_with_equal_func(run, paths->pdata[i], g_str_equal, NULL)) {
            g_ptr_array_add(run, g_strdup(paths->pdata[i]));
        }
    }
}

void cfs_on_save_add(cfs_on_save *on_save, const GPtrArray *paths)
{
    on_save->last_change = g_get_monotonic_time();
    if (!on_save->is_gathering && on_save->waiting.length < WAITING_LIMIT) {
        g_queue_push_tail(&on_save->waiting, g_ptr_array_new_with_free_func(g_free));
    }
    add_paths(g_queue_peek_tail(&on_save->waiting), paths);
}

static void warn(const cfs_on_save *on_save, const char *what)
{
    g_autofree char *text = g_strconcat("warning: --on-save: ", what, NULL);
    g_autofree char *line = cfs_text_one_line(text);
    on_save->log(CFS_LOG_WARNING, line);
}

/* The mount blocks and ignores signals, which a program would inherit. */
static void restore_signals(gpointer unused G_GNUC_UNUSED)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
}

static char *join_paths(const cfs_on_save *on_save, const GPtrArray *paths)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        if (text->len + strlen(paths->pdata[i]) > PATHS_LIMIT) {
            warn(on_save, "too many files changed, so CARTFS_CHANGED lists only the first");
            break;
        }
        g_string_append_printf(text, "%s%s", i ? "\n" : "", (const char *)paths->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

static void start(cfs_on_save *on_save)
{
    g_autoptr(GPtrArray) paths = g_queue_pop_head(&on_save->waiting);
    g_autofree char *changed = join_paths(on_save, paths);
    on_save->environment = g_environ_setenv(on_save->environment, "CARTFS_CHANGED", changed, TRUE);
    /* Spawning waits for the exec. The folder may lie in this very mount, which cannot answer
     * meanwhile, so it is the shell that enters it. */
    const char *words[] = {
        "/bin/sh",        "-c", "cd -- \"$0\" && exec /bin/sh -c \"$1\"", on_save->folder,
        on_save->command, NULL};
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async(NULL, (char **)words, on_save->environment, G_SPAWN_DO_NOT_REAP_CHILD,
                       restore_signals, NULL, &on_save->running, &error)) {
        warn(on_save, error->message);
    }
}

int64_t cfs_on_save_advance(cfs_on_save *on_save, bool may_go_on)
{
    int status = 0;
    if (on_save->running && waitpid(on_save->running, &status, WNOHANG) != 0) {
        on_save->running = 0;
        g_autoptr(GError) error = NULL;
        if (!g_spawn_check_wait_status(status, &error)) {
            warn(on_save, error->message);
        }
    }
    int64_t now = g_get_monotonic_time();
    on_save->is_gathering =
        may_go_on && on_save->waiting.length > 0 && now - on_save->last_change < GATHERING_TIME;
    while (!on_save->running && on_save->waiting.length > (on_save->is_gathering ? 1U : 0U)) {
        start(on_save);
    }
    return on_save->running || on_save->is_gathering ? now + POLLING_TIME : INT64_MAX;
}

void cfs_on_save_free(cfs_on_save *on_save)
{
    while (on_save->waiting.length > 1) {
        g_autoptr(GPtrArray) last = g_queue_pop_tail(&on_save->waiting);
        add_paths(g_queue_peek_tail(&on_save->waiting), last);
    }
    if (on_save->waiting.length > 0) {
        start(on_save);
    }
    g_strfreev(on_save->environment);
    g_free(on_save->folder);
    g_free(on_save->command);
    g_free(on_save);
}
