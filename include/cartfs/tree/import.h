/* Saves a folder of real files into an image. */
#pragma once

#include "cartfs/project/project.h"

/* Saves every file under `folder` that differs, in any writable view, or else nothing. The outcome
 * has a failure for each bad file, and `error` gets the first. */
bool cfs_import(cfs_project *project, const char *folder, struct cfs_save_options options,
                cfs_outcome *outcome, GError **error);
