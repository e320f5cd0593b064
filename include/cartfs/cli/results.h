/* Files that commands write as their results. */
#pragma once

#include "cartfs/catalog/changes.h"
#include "cartfs/cli/command.h"

/* For commands that follow diff(1), where 1 is an answer and not a failure. */
#define CFS_EXIT_TROUBLE CFS_EXIT_USAGE

/* Says the error; gives CFS_EXIT_TROUBLE. */
enum cfs_exit cfs_say_trouble(const GError *error);

/* Opens another version of the game that `first` holds, with the call's options. */
cfs_project *cfs_call_open_version(const struct cfs_call *call, const cfs_project *first,
                                   const char *image, GError **error);

/* Writes `files`, whose paths start from `folder`, making folders as needed. None gets its name
 * until all are on disk. */
bool cfs_write_folder(const char *folder, const cfs_changes *files, GError **error);
