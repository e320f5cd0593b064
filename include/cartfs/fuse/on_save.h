/* The command of `mount --on-save`. Its runs take turns, and the mount never waits for one. */
#pragma once

#include "cartfs/tree/tree.h"

typedef struct cfs_on_save cfs_on_save;

/* The command will run in the present working folder. */
cfs_on_save *cfs_on_save_new(const char *command, const char *image, const char *mount_point,
                             cfs_log_function *log);

/* Starts one last run for the changes that still wait, and does not wait for it. */
void cfs_on_save_free(cfs_on_save *on_save);

/* Asks for a run that is told of these paths. */
void cfs_on_save_add(cfs_on_save *on_save, const GPtrArray *paths);

/* Starts the next run once the last has ended. Returns the monotonic time at which to call again,
 * or INT64_MAX. While a step `may_go_on`, changes in quick succession make one run. */
int64_t cfs_on_save_advance(cfs_on_save *on_save, bool may_go_on);
