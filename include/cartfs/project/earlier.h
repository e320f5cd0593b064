/* The histories of ROMs that once had the image's name, each with its original, in the sidecar's
 * folder earlier/. Hold the lock for these calls.
 *
 * The two folders move into earlier/pending, which then gets its number. While that exists, nothing
 * else may write to the sidecar. */
#pragma once

#include "cartfs/project/sidecar.h"

/* Leaves the sidecar with no history and no original. */
bool cfs_earlier_set_aside(const struct cfs_sidecar *sidecar, GError **error);

/* Finishes a cfs_earlier_set_aside that was interrupted, if there is one. */
bool cfs_earlier_recover(const struct cfs_sidecar *sidecar, GError **error);

/* If the original that was set aside last equals `file`, makes the new original a hard link to it.
 * A build that starts from the clean ROM every time then does not fill the disk. */
void cfs_earlier_share_original(const struct cfs_sidecar *sidecar, const char *file);

/* The path of the folder that was set aside last, or NULL. */
char *cfs_earlier_latest(const struct cfs_sidecar *sidecar);
