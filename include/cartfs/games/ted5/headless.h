/* Finding the maps of a data file that has no head. Both searches return a GArray of struct
 * cfs_ted5_map in file order, and stop once it is longer than CFS_TED5_MAX_SLOTS. A map counts even
 * if its planes are damaged, so that those after it keep their numbers. */
#pragma once

#include "cartfs/games/ted5/head.h"

uint32_t cfs_ted5_count_marks(struct cfs_span data);

/* For a Carmack GAMEMAPS, where `!ID!` follows each header. */
GArray *cfs_ted5_find_by_marks(const struct cfs_image *image, const struct cfs_ted5_format *format);

/* For a MAPTEMP: after the banner comes a header, its planes and `!ID!`, then the next header.
 * `*first_gap` is the first offset at which that does not hold, or 0 if it holds to the end of the
 * file. After a gap the walk goes on behind the next mark. */
GArray *cfs_ted5_walk(const struct cfs_image *image, const struct cfs_ted5_format *format,
                      uint32_t *first_gap);
