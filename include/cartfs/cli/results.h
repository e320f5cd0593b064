/* Files that commands write as their results. */
#pragma once

#include <stdbool.h>

#include "cartfs/catalog/changes.h"

/* Writes `files`, whose paths start from `folder`, making folders as needed. None gets its name
 * until all are on disk. */
bool cfs_write_folder(const char *folder, const cfs_changes *files, GError **error);
