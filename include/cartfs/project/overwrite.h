/* Whole files that a command writes over an image, as `patch apply` and `merge` do. */
#pragma once

#include "cartfs/project/project.h"

struct cfs_overwrite {
    const char *command;        /* names the step in the log */
    struct cfs_request options; /* how to read what is there now; its `image` is ignored */
    const cfs_changes *files;   /* each file's path and new content, in the order of writing */
    GBytes *expected;           /* optional: what the first file must still hold */
};

/* Writes the files. Over an image they are one step of its history, and `outcome` gets the assets
 * that changed. If no step can hold them, because the container changes or the image would no
 * longer open, the old files are kept in the sidecar and `outcome` gets a warning that says where.
 * Warnings that `outcome` already has are kept with the step. */
bool cfs_overwrite(const struct cfs_overwrite *overwrite, cfs_outcome *outcome, GError **error);

/* Adds a warning for each moved asset of the image at `path` that `patched`, a patched copy of that
 * file, damages. A patch is made for the layout of the original, and knows nothing of such moves.
 * For a file that is no image it does nothing. */
void cfs_overwrite_warn_of_moved(struct cfs_request options, const char *path, GBytes *patched,
                                 cfs_notes *warnings);
