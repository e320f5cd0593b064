/* libfuse's requests as calls on the tree. For src/fuse/ only. */
#pragma once

#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>

#include "cartfs/fuse/backlog.h"
#include "cartfs/tree/tree.h"

/* A session's user data. */
struct cfs_requests {
    cfs_tree *tree;
    const char *folder; /* the mount point */
    struct cfs_backlog backlog;
    pid_t thread, process;     /* the last caller whose process was looked up */
    GPtrArray *unmount_report; /* the lines that `cartfs unmount` is fetching; or NULL */
    uint32_t unmount_report_refusals;
};

extern const struct fuse_lowlevel_ops cfs_operations;
