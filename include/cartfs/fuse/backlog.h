/* Requests that wait for the sidecar's lock while the mount goes on answering reads. For src/fuse/
 * only.
 *
 * A request that would save while another process holds the lock is left unanswered, and served
 * again from its raw bytes later. Every later request that changes anything waits behind it, so
 * the tree sees all changes in the order in which they were made. */
#pragma once

#define FUSE_USE_VERSION 35
#include <fuse_lowlevel.h>

#include "cartfs/project/project.h"

struct cfs_backlog {
    cfs_project *project;
    struct fuse_session *session;
    GQueue waiting;

    /* Of the request that is being served. */
    bool is_first;     /* nothing waits ahead of it */
    bool must_proceed; /* it may not be deferred again */
    bool was_deferred;
};

/* Passes a request to the session's operations, and keeps it if they defer it. */
void cfs_backlog_serve(struct cfs_backlog *backlog, const struct fuse_buf *buffer);

/* An operation that changes anything calls this first. If it is true, `request` has been freed and
 * the operation must return without a reply. */
bool cfs_backlog_defer(struct cfs_backlog *backlog, fuse_req_t request, bool saves);

/* Serves what can go on now; a save that has waited CFS_LOCK_SECONDS fails. Returns the monotonic
 * time at which to call again, or INT64_MAX if nothing waits. */
int64_t cfs_backlog_retry(struct cfs_backlog *backlog);

/* Serves all that waits, blocking for the lock. */
void cfs_backlog_finish(struct cfs_backlog *backlog);
