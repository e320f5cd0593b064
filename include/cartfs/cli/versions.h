/* What the commands share that take several versions of one game. */
#pragma once

#include "cartfs/cli/command.h"

/* For commands that follow diff(1), where 1 is an answer and not a failure. */
#define CFS_EXIT_TROUBLE CFS_EXIT_USAGE

/* Says the error; gives CFS_EXIT_TROUBLE. */
enum cfs_exit cfs_say_trouble(const GError *error);

/* Versions must be read alike. So unless an option says how, the first profile that lies beside one
 * of `images`, which ends with NULL, becomes the call's. */
void cfs_call_share_profile(struct cfs_call *call, char *const *images);

/* Opens another version of the game that `first` holds. */
cfs_project *cfs_open_version(const cfs_project *first, struct cfs_request request, GError **error);
