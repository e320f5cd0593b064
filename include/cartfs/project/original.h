/* The image as cartfs first opened it. */
#pragma once

#include "cartfs/project/project.h"

/* Copies each of the image's files into the sidecar unless it has a copy, which follows the file if
 * that was renamed. Call it with the lock held. */
bool cfs_original_keep(const cfs_project *project, GError **error);

/* The kept original, read as the project's own game. CFS_ERROR_NOT_FOUND if none is kept. */
cfs_snapshot *cfs_original_open(const cfs_project *project, GError **error);
