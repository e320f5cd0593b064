/* Tells when another program may have changed a project's files. Times are monotonic, in
 * microseconds. */
#pragma once

#include "cartfs/project/project.h"

struct cfs_watch {
    const cfs_project *project;
    int descriptor; /* to poll; -1 once inotify cannot help, and `due` recurs instead */
    int64_t due;    /* when to look at the files; INT64_MAX for never */
};

struct cfs_watch cfs_watch_start(const cfs_project *project);
void cfs_watch_stop(struct cfs_watch *watch);

/* Call when the descriptor is readable. */
void cfs_watch_read(struct cfs_watch *watch, int64_t now);

/* Whether to look at the files now. */
bool cfs_watch_take_due(struct cfs_watch *watch, int64_t now);
