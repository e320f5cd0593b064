/* Growing and shrinking a map's lists. A list ends where the next map's begins, so its neighbours
 * are shifted to make way, into the gaps between the runs of lists. No code is changed. */
#pragma once

#include "cartfs/games/som/som.h"

/* During the scan: declares the gap after each run free, as far as it holds filler. */
void cfs_som_declare_gaps(cfs_catalog *catalog, const struct cfs_som *som, struct cfs_span rom);

/* The `store` of a list. A new length fails with CFS_ERROR_NO_SPACE and is left to the `repack`,
 * which shifts the lists once for all the changes of a batch. */
bool cfs_som_store_list(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error);
bool cfs_som_shift_lists(cfs_edit *edit, const cfs_writes *writes, GError **error);

/* The members that the three kinds of list have in common. */
#define CFS_SOM_LIST_KIND                                                                          \
    .placement = {.reuse = CFS_REUSE_POOL,                                                         \
                  .why_immovable = "a map's list ends where the next map's begins"},               \
    .length = CFS_LENGTH_FREE, .max_size = CFS_SOM_BANK_SIZE, .store = cfs_som_store_list,         \
    .repack = cfs_som_shift_lists
