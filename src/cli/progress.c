#include "cartfs/cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum {
    PATIENCE = G_USEC_PER_SEC,
    REDRAW_INTERVAL = G_USEC_PER_SEC / 10,
};

static void draw(struct cfs_progress *progress, size_t done, size_t total)
{
    struct cfs_meter *meter = (struct cfs_meter *)progress;
    int64_t now = g_get_monotonic_time();
    if (now >= meter->due) {
        fprintf(stderr, ERASE_LINE "cartfs: %s: %zu of %zu", meter->activity, done, total);
        meter->due = now + REDRAW_INTERVAL;
        meter->is_drawn = true;
    }
}

struct cfs_meter cfs_meter_start(const char *activity)
{
    return (struct cfs_meter){
        .progress = {draw},
        .activity = activity,
        .due = isatty(STDERR_FILENO) ? g_get_monotonic_time() + PATIENCE : INT64_MAX,
    };
}

void cfs_meter_stop(struct cfs_meter *meter)
{
    if (meter->is_drawn) {
        fputs(ERASE_LINE, stderr);
        meter->is_drawn = false;
    }
}
