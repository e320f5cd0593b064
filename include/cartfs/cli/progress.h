/* A line on standard error that shows how far long work has come. It appears only on a terminal,
 * and only once the work has taken a second. */
#pragma once

#include "cartfs/project/outcome.h"

struct cfs_meter {
    struct cfs_progress progress; /* hand this to the work */
    const char *activity;         /* such as "importing" */
    int64_t due;                  /* the monotonic time before which nothing is drawn */
    bool is_drawn;
};

struct cfs_meter cfs_meter_start(const char *activity);

/* Erases the line. Call it before printing anything else. */
void cfs_meter_stop(struct cfs_meter *meter);
