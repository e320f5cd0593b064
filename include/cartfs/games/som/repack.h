/* Making space for pieces when no free range that their pointers reach will do. */
#pragma once

#include "cartfs/games/som/som.h"

/* The `repack` of a piece. Behind the game's own loader it lays out the pieces afresh, encoding as
 * few of them again as it can. With the randomizer's 3-byte pointers it takes new banks instead. */
bool cfs_som_repack(cfs_edit *edit, const cfs_writes *writes, GError **error);

/* The same, where `som` is a copy of the catalog's that has one more piece, which is in `writes`.
 */
bool cfs_som_repack_as(cfs_edit *edit, const struct cfs_som *som, const cfs_writes *writes,
                       GError **error);

/* The game's `expand`: copies every piece into four new banks, and points the loader there. */
bool cfs_som_expand(cfs_edit *edit, GError **error);
