/* Files that commands write as their results. */
#pragma once

#include <stdbool.h>

#include "cartfs/catalog/changes.h"

/* Writes one file for `command`. If that is an image, as after a slip of the arguments, its sidecar
 * gets a copy first, and a warning says so. */
bool cfs_write_file(const char *command, const char *path, GBytes *content, GError **error);

/* Writes `files`, whose paths start from `folder`, making folders as needed. None gets its name
 * until all are on disk. */
bool cfs_write_folder(const char *folder, const cfs_changes *files, GError **error);
