#include "cartfs/fuse/server.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cartfs/fuse/advice.h"
#include "cartfs/fuse/mount_point.h"
#include "cartfs/fuse/on_save.h"
#include "cartfs/fuse/operations.h"
#include "cartfs/fuse/process.h"
#include "cartfs/fuse/watch.h"

enum {
    WAKEFUL_TIME = 250,          /* microseconds after a request before the process sleeps */
    DRAINING_TIME = 1000 * 1000, /* microseconds after a signal for the requests that wait */
};

struct cfs_server {
    struct cfs_tree_host host; /* first, so that the host is the server */
    struct cfs_requests requests;
    cfs_log_function *log;
    char *folder;
    dev_t device;
    struct fuse_session *session;
    struct fuse_buf buffer;
    struct cfs_watch watch;
    cfs_on_save *on_save; /* or NULL */
    int signals;
    bool is_serving;
};

static int64_t tell_time(struct cfs_tree_host *host G_GNUC_UNUSED)
{
    return g_get_monotonic_time();
}

/* Attributes only: dropping pages waits for their locks, which a waiting request may hold. */
static void invalidate(struct cfs_tree_host *host, uint64_t inode)
{
    const cfs_server *server = (const cfs_server *)host;
    if (server->is_serving) {
        fuse_lowlevel_notify_inval_inode(server->session, inode, -1, 0);
    }
}

static pid_t forked_from(struct cfs_tree_host *host G_GNUC_UNUSED, pid_t process)
{
    return cfs_process_forked_from(process);
}

static void note_change(struct cfs_tree_host *host, const GPtrArray *paths)
{
    const cfs_server *server = (const cfs_server *)host;
    if (server->on_save) {
        cfs_on_save_add(server->on_save, paths);
    }
}

/* Gives the signals that end a mount. */
static sigset_t block_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaddset(&signals, SIGHUP);
    }
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signals;
}

static void say_nothing(enum fuse_log_level level G_GNUC_UNUSED, const char *format G_GNUC_UNUSED,
                        va_list arguments G_GNUC_UNUSED)
{
}

static struct fuse_session *new_session(cfs_server *server, const char *options)
{
    const char *words[] = {CFS_SUBTYPE, "-o", options, NULL};
    struct fuse_args arguments = FUSE_ARGS_INIT(3, (char **)words);
    fuse_set_log_func(say_nothing);
    struct fuse_session *session =
        fuse_session_new(&arguments, &cfs_operations, sizeof cfs_operations, &server->requests);
    fuse_set_log_func(NULL);
    fuse_opt_free_args(&arguments);
    return session;
}

/* libfuse does not tell which option it refused, so each is tried alone. */
static bool fail_options(cfs_server *server, const char *options, GError **error)
{
    g_auto(GStrv) words = g_strsplit(options, ",", -1);
    for (char **option = words; *option; option++) {
        struct fuse_session *session = new_session(server, *option);
        if (!session) {
            return cfs_fail(error, CFS_ERROR_UNSUPPORTED, "-o %s: there is no such mount option",
                            *option);
        }
        fuse_session_destroy(session);
    }
    return cfs_fail(error, CFS_ERROR_UNSUPPORTED, "-o %s: these options do not go together",
                    options);
}

static bool start_session(cfs_server *server, const char *image, struct cfs_server_options options,
                          GError **error)
{
    g_autofree char *source = g_strconcat("fsname=", image, NULL);
    g_autofree char *all = g_strdup("subtype=" CFS_SUBTYPE ",default_permissions");
    fuse_opt_add_opt_escaped(&all, source);
    if (*options.for_fuse) {
        fuse_opt_add_opt(&all, options.for_fuse);
    }
    fuse_opt_add_opt(&all, options.tree.read_only ? "ro" : "rw");
    server->session = new_session(server, all);
    return server->session || fail_options(server, options.for_fuse, error);
}

static bool check_hides_nothing(const cfs_project *project, const char *folder, GError **error)
{
    g_autofree char *inside = g_build_path("/", folder, "/", NULL);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        const char *file = cfs_project_file(project, part);
        if (file && g_str_has_prefix(file, inside)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "%s: a mount here would hide the image %s; choose an empty folder",
                            folder, file);
        }
    }
    g_autofree char *sidecar = g_strconcat(cfs_project_sidecar(project), "/", NULL);
    return !g_str_has_prefix(inside, sidecar) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "%s: cartfs keeps the image's history here; choose an empty folder", folder);
}

cfs_server *cfs_server_mount(cfs_project *project, const char *folder,
                             struct cfs_server_options options, GError **error)
{
    if (!check_hides_nothing(project, folder, error)) {
        return NULL;
    }
    g_autoptr(cfs_server) server = g_new(cfs_server, 1);
    *server = (cfs_server){
        .host = {tell_time, invalidate, forked_from, note_change},
        .log = options.tree.log,
        .folder = g_strdup(folder),
        .watch = {.descriptor = -1},
        .signals = -1,
    };
    if (options.on_save) {
        server->on_save =
            cfs_on_save_new(options.on_save, cfs_project_file(project, 0), folder, server->log);
    }
    if (!start_session(server, cfs_project_file(project, 0), options, error)) {
        return NULL;
    }
    sigset_t signals = block_signals();
    if (fuse_session_mount(server->session, folder) != 0) {
        struct cfs_surroundings around = cfs_surroundings_of(folder, options.for_fuse);
        cfs_error_set(error, CFS_ERROR_FAILED, "%s: the system refused the mount; %s", folder,
                      cfs_advice_for_mount(&around));
        return NULL;
    }
    server->device = cfs_mount_point_device(folder);
    /* Only now has libfuse made sure that a new descriptor is not 0, 1 or 2. */
    server->signals = signalfd(-1, &signals, SFD_CLOEXEC);
    if (server->signals < 0) {
        cfs_error_set_system(error, errno, "mount", folder);
        return NULL;
    }
    server->watch = cfs_watch_start(project);
    server->requests.tree = cfs_tree_new(project, options.tree, &server->host);
    server->requests.folder = server->folder;
    server->requests.backlog = (struct cfs_backlog){.project = project, .session = server->session};
    /* A request can be withdrawn between the poll and the read. */
    fcntl(fuse_session_fd(server->session), F_SETFL, O_NONBLOCK);
    return g_steal_pointer(&server);
}

bool cfs_server_detach(GError **error)
{
    return fuse_daemonize(false) == 0 ||
           cfs_fail(error, CFS_ERROR_FAILED, "cannot go into the background; mount with -f");
}

/* The size of the request that was served, 0 once unmounted, or a negative errno. */
static int serve_one(cfs_server *server)
{
    int size = fuse_session_receive_buf(server->session, &server->buffer);
    if (size > 0) {
        cfs_backlog_serve(&server->requests.backlog, &server->buffer);
    }
    return size;
}

/* Gives the time until more is due, as poll takes it. */
static int run_timers(cfs_server *server)
{
    if (cfs_watch_take_due(&server->watch, g_get_monotonic_time())) {
        cfs_tree_refresh(server->requests.tree);
    }
    int64_t retry = cfs_backlog_retry(&server->requests.backlog);
    int64_t next = cfs_tree_run_timers(server->requests.tree);
    next = MIN(next, MIN(retry, server->watch.due));
    int64_t next_run =
        server->on_save
            ? cfs_on_save_advance(server->on_save, cfs_tree_has_arrivals(server->requests.tree))
            : INT64_MAX;
    next = MIN(next, next_run);
    return next == INT64_MAX ? -1 : (int)(MAX(next - g_get_monotonic_time() + 999, 0) / 1000);
}

static void drain(cfs_server *server)
{
    int64_t deadline = g_get_monotonic_time() + DRAINING_TIME;
    while (g_get_monotonic_time() < deadline && serve_one(server) > 0) {
    }
}

/* As poll, but it stays awake until `sleep_at` first. A program that walks the tree asks again
 * within microseconds, and waking an idle processor takes longer than the answer does. */
static int await(struct pollfd *sources, nfds_t count, int timeout, int64_t sleep_at)
{
    int ready = 0;
    while ((ready = poll(sources, count, 0)) == 0 && g_get_monotonic_time() < sleep_at) {
        g_thread_yield();
    }
    return ready != 0 ? ready : poll(sources, count, timeout);
}

static int serve(cfs_server *server)
{
    struct pollfd sources[] = {
        {.fd = server->signals, .events = POLLIN},
        {.events = POLLIN}, /* the watch, which may stop */
        {.fd = fuse_session_fd(server->session), .events = POLLIN},
    };
    int64_t sleep_at = 0;
    while (!fuse_session_exited(server->session)) {
        sources[1].fd = server->watch.descriptor;
        if (await(sources, G_N_ELEMENTS(sources), run_timers(server), sleep_at) < 0) {
            if (errno != EINTR) {
                return errno;
            }
        } else if (sources[0].revents) {
            drain(server);
            break;
        } else {
            if (sources[1].revents) {
                cfs_watch_read(&server->watch, g_get_monotonic_time());
            }
            int result = sources[2].revents ? serve_one(server) : 0;
            if (result < 0 && result != -EINTR && result != -EAGAIN) {
                return -result;
            }
            sleep_at = result > 0 ? g_get_monotonic_time() + WAKEFUL_TIME : sleep_at;
        }
    }
    return 0;
}

bool cfs_server_run(cfs_server *server, GError **error)
{
    server->is_serving = true;
    int failure = serve(server);
    cfs_backlog_finish(&server->requests.backlog);
    server->is_serving = false;

    /* An unmount needs every file closed, but drops the releases that were still on their way. An
     * aborted connection looks the same, except that it leaves its mount point dead. */
    bool was_unmounted = fuse_session_exited(server->session) &&
                         cfs_mount_point_state(server->folder) != CFS_MOUNT_DEAD;
    cfs_tree_release_all(server->requests.tree, was_unmounted);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    bool all_are_kept = cfs_tree_keep_all(server->requests.tree, kept);
    for (guint i = 0; i < kept->len; i++) {
        server->log(CFS_LOG_WARNING, kept->pdata[i]);
    }
    if (failure) {
        return cfs_fail_system(error, failure, "serve", server->folder);
    }
    return all_are_kept ||
           cfs_fail(
               error, CFS_ERROR_NO_SPACE,
               "%s: what is logged as not kept ended with the mount; free some space, and repeat "
               "those edits",
               server->folder);
}

/* After a lazy unmount the folder may hold another mount. libfuse unmounts by name unless its
 * descriptor reports an error, which a pipe with no reader does. */
static void unmount_own(const cfs_server *server)
{
    int descriptor = fuse_session_fd(server->session);
    int ends[2];
    if (descriptor >= 0 && cfs_mount_point_device(server->folder) != server->device &&
        pipe2(ends, O_CLOEXEC) == 0) {
        dup3(ends[1], descriptor, O_CLOEXEC);
        close(ends[0]);
        close(ends[1]);
    }
    fuse_session_unmount(server->session);
}

void cfs_server_free(cfs_server *server)
{
    g_clear_pointer(&server->requests.tree, cfs_tree_free);
    g_clear_pointer(&server->requests.unmount_report, g_ptr_array_unref);
    if (server->session) {
        unmount_own(server);
        fuse_session_destroy(server->session);
    }
    g_clear_pointer(&server->on_save, cfs_on_save_free);
    free(server->buffer.mem);
    cfs_watch_stop(&server->watch);
    if (server->signals >= 0) {
        close(server->signals);
    }
    g_free(server->folder);
    g_free(server);
}
