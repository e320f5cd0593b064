/* Splitting the pointer list as FEBuilder does, which is the only longer form that it can read.
 *
 * Each group of kinds that the code reads through one address gets a list of 256 slots. The lists
 * lie end to end, every asset keeps its index, and the old slots are zeroed. */
#pragma once

#include "cartfs/catalog/edit.h"
#include "cartfs/games/fe/layout.h"

/* Whether a split would give any kind of file more slots. */
bool cfs_fe_can_split(const struct cfs_fe_layout *layout);

/* Whether two kinds are in one list even after a split. */
bool cfs_fe_stay_together(enum cfs_fe_list a, enum cfs_fe_list b);

/* Splits the list, and gives the offset of each kind's new one. */
bool cfs_fe_split(cfs_edit *edit, uint32_t lists[CFS_FE_LIST_COUNT], GError **error);

/* The bytes of the lists if they are laid out as cfs_fe_split leaves them; otherwise empty. */
struct cfs_extent cfs_fe_split_extent(const struct cfs_fe_layout *layout, struct cfs_span rom);
