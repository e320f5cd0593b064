/* Saves real files into an image. The outcome has a failure for each bad file, and `error` gets the
 * first. */
#pragma once

#include "cartfs/catalog/exchange.h"
#include "cartfs/project/save.h"

/* Saves every file under `folder` that differs, in any writable view, or else nothing. It adds the
 * levels that the image lacks, and if it `deletes`, removes those that the folder lacks. */
bool cfs_import(cfs_project *project, const char *folder, bool deletes,
                struct cfs_save_options options, cfs_outcome *outcome, GError **error);

/* Adds the level `path` from a file or a folder in any writable view, from another tool's file, or
 * blank if `from` is NULL.
 */
bool cfs_import_level(cfs_project *project, const char *path, const char *from,
                      struct cfs_convert_options options, cfs_outcome *outcome, GError **error);
