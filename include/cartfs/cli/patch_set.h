/* Applying the folder of patches that `patch create` writes for a set of files. */
#pragma once

#include "cartfs/cli/command.h"

/* An IPS or UPS patch can be longer than its target. */
#define CFS_PATCH_LIMIT (2 * (size_t)CFS_IMAGE_LIMIT)

/* Applies each patch in `folder` to the file of the set `in` that it is named after, and writes the
 * whole set to `out`. That is a folder, or one of the files of `in`. Nothing is written unless all
 * the patches apply. */
bool cfs_patch_set(const struct cfs_call *call, const char *folder, const char *in, const char *out,
                   GError **error);

/* Prints what a player needs, besides the files of `set`, for a change of this part to count. */
void cfs_say_what_to_ship(const cfs_snapshot *set, size_t part);
