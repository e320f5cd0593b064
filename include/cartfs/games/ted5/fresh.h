/* What a new map holds. */
#pragma once

#include "cartfs/games/ted5/store.h"

/* Gives the map that is being added to `slot` the name, size and planes that `batch` sets for it.
 * If that sets no plane, the map is an empty room with the player's start. */
bool cfs_ted5_fresh_map(cfs_edit *edit, uint32_t slot, const cfs_changes *batch,
                        struct cfs_ted5_header *header, cfs_ted5_planes *planes, GError **error);

/* The cells that `batch` sets for a new plane of a map of that size, or else zeros. */
GBytes *cfs_ted5_fresh_plane(const char *path, const cfs_changes *batch,
                             const struct cfs_ted5_header *header);
