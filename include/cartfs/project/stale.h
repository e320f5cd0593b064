/* Files that a mount found to be out of date beside another file of the same asset. The sidecar
 * remembers them, so that copying the same folder again does not take the edit back. */
#pragma once

#include "cartfs/project/project.h"

/* `key` stands for a file and its content. Does nothing if there is no sidecar to write in. */
void cfs_stale_mark(const cfs_project *project, uint64_t key);
void cfs_stale_unmark(const cfs_project *project, uint64_t key);
bool cfs_stale_is_marked(const cfs_project *project, uint64_t key);

/* Of GBytes: what the history says that an asset held before it last held `since`. It reads only
 * the latest commits, takes no lock, and gives nothing where it cannot tell. */
GPtrArray *cfs_stale_list_earlier(const cfs_project *project, const char *path, GBytes *since);
