/* The image as cartfs first opened it. */
#pragma once

#include "cartfs/project/project.h"

/* The kept original, read as the project's own game. CFS_ERROR_NOT_FOUND if none is kept. */
cfs_snapshot *cfs_original_open(const cfs_project *project, GError **error);
