#include "cartfs/fuse/watch.h"

#include <sys/inotify.h>
#include <unistd.h>

enum {
    /* A program that has written but not closed is given this long to finish. */
    SETTLING_TIME = 50 * 1000,
    POLLING_TIME = 500 * 1000,
};

struct cfs_watch cfs_watch_start(const cfs_project *project)
{
    /* Due at once, for a change since the project was opened. */
    struct cfs_watch watch = {project, inotify_init1(IN_NONBLOCK | IN_CLOEXEC), 0};
    for (size_t part = 0; part < CFS_PART_COUNT && watch.descriptor >= 0; part++) {
        const char *file = cfs_project_file(project, part);
        /* The folder, since a save replaces the file. */
        g_autofree char *folder = file ? g_path_get_dirname(file) : NULL;
        if (folder &&
            inotify_add_watch(watch.descriptor, folder,
                              IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVE_SELF) < 0) {
            cfs_watch_stop(&watch);
        }
    }
    return watch;
}

void cfs_watch_stop(struct cfs_watch *watch)
{
    if (watch->descriptor >= 0) {
        close(watch->descriptor);
    }
    watch->descriptor = -1;
}

static bool concerns_image(const struct cfs_watch *watch, const struct inotify_event *event)
{
    for (size_t part = 0; part < CFS_PART_COUNT && event->len > 0; part++) {
        const char *file = cfs_project_file(watch->project, part);
        if (file && strcmp(basename(file), event->name) == 0) {
            return true;
        }
    }
    /* Any new file may be the head that a set lacks. */
    bool may_join =
        cfs_project_snapshot(watch->project)->game->locate && !cfs_project_file(watch->project, 1);
    return event->mask & (IN_Q_OVERFLOW | (may_join ? IN_MOVED_TO | IN_CLOSE_WRITE : 0));
}

void cfs_watch_read(struct cfs_watch *watch, int64_t now)
{
    _Alignas(struct inotify_event) char events[16384];
    ssize_t size = read(watch->descriptor, events, sizeof events);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(events + at);
        if (event->mask & (IN_IGNORED | IN_MOVE_SELF)) {
            /* The folder has gone, and one that takes its name would not be watched. */
            cfs_watch_stop(watch);
            watch->due = now;
        } else if (concerns_image(watch, event)) {
            watch->due = MIN(watch->due, now + (event->mask & IN_MODIFY ? SETTLING_TIME : 0));
        }
        at += (ssize_t)(sizeof *event + event->len);
    }
}

bool cfs_watch_take_due(struct cfs_watch *watch, int64_t now)
{
    if (now < watch->due) {
        return false;
    }
    watch->due = watch->descriptor < 0 ? now + POLLING_TIME : INT64_MAX;
    return true;
}
