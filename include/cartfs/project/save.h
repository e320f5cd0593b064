/* Saves changes to a project, taking its lock for as long as that takes. */
#pragma once

#include "cartfs/project/append.h"

/* A number for the saves that are to be one undo step. */
uint64_t cfs_project_new_step(void);

/* Saves all of `changes` or none, and returns once that is on disk. Content that an asset already
 * has changes nothing. `error` gets the first failure, as "PATH: reason"; `outcome` gets all. */
bool cfs_project_save(cfs_project *project, const cfs_changes *changes,
                      struct cfs_save_options options, cfs_outcome *outcome, GError **error);

/* Packs every movable asset as tightly as it can and wipes unused bytes, as one step. */
bool cfs_project_compact(cfs_project *project, cfs_outcome *outcome, GError **error);
