#include "cartfs/fuse/backlog.h"

enum {
    RETRY_TIME = 1000 /* microseconds */
};

struct waiting_request {
    struct fuse_buf buffer;
    int64_t deadline;
};

/* False if the operation deferred it. */
static bool dispatch(struct cfs_backlog *backlog, const struct fuse_buf *buffer, bool is_first,
                     bool must_proceed)
{
    backlog->is_first = is_first;
    backlog->must_proceed = must_proceed;
    backlog->was_deferred = false;
    fuse_session_process_buf(backlog->session, buffer);
    cfs_project_unreserve(backlog->project);
    return !backlog->was_deferred;
}

void cfs_backlog_serve(struct cfs_backlog *backlog, const struct fuse_buf *buffer)
{
    if (dispatch(backlog, buffer, g_queue_is_empty(&backlog->waiting), false)) {
        return;
    }
    struct waiting_request *request = g_new(struct waiting_request, 1);
    *request = (struct waiting_request){
        .buffer = {.size = buffer->size, .mem = g_memdup2(buffer->mem, buffer->size)},
        .deadline = g_get_monotonic_time() + CFS_LOCK_SECONDS * G_TIME_SPAN_SECOND,
    };
    g_queue_push_tail(&backlog->waiting, request);
}

bool cfs_backlog_defer(struct cfs_backlog *backlog, fuse_req_t request, bool saves)
{
    backlog->was_deferred =
        !backlog->must_proceed &&
        (!backlog->is_first || (saves && !cfs_project_reserve(backlog->project)));
    if (backlog->was_deferred) {
        fuse_reply_none(request);
    }
    return backlog->was_deferred;
}

/* False if the oldest request goes on waiting. */
static bool retry_oldest(struct cfs_backlog *backlog, bool is_ending)
{
    struct waiting_request *request = g_queue_peek_head(&backlog->waiting);
    bool is_overdue = g_get_monotonic_time() >= request->deadline;
    cfs_project_wait_for_lock(backlog->project, !is_overdue);
    bool was_served = dispatch(backlog, &request->buffer, true, is_overdue || is_ending);
    cfs_project_wait_for_lock(backlog->project, true);
    if (was_served) {
        g_queue_pop_head(&backlog->waiting);
        g_free(request->buffer.mem);
        g_free(request);
    }
    return was_served;
}

int64_t cfs_backlog_retry(struct cfs_backlog *backlog)
{
    while (!g_queue_is_empty(&backlog->waiting)) {
        if (!retry_oldest(backlog, false)) {
            return g_get_monotonic_time() + RETRY_TIME;
        }
    }
    return INT64_MAX;
}

void cfs_backlog_finish(struct cfs_backlog *backlog)
{
    while (!g_queue_is_empty(&backlog->waiting)) {
        retry_oldest(backlog, true);
    }
}
