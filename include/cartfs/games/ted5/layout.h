/* Laying out a whole data file afresh, with no byte that a map does not need. */
#pragma once

#include "cartfs/games/ted5/store.h"
#include "cartfs/games/ted5/ted5.h"

typedef struct cfs_ted5_layout {
    GByteArray *data;
    struct cfs_extent *headers; /* by slot */
    cfs_extents *gaps;          /* zeros between headers that could not move */
} cfs_ted5_layout;

void cfs_ted5_layout_clear(cfs_ted5_layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cfs_ted5_layout, cfs_ted5_layout_clear)

/* For both, the set must have no damage, and `streams` has each slot's packed planes. Bytes that
 * maps shared stay shared, except between the blocks of a MAPTEMP. */

/* Puts the maps behind `prefix` in the order of their slots, each as TED5 lays it out. */
bool cfs_ted5_lay_out_in_order(const struct cfs_ted5_set *set, const cfs_ted5_planes *streams,
                               struct cfs_span prefix, cfs_ted5_layout *layout, GError **error);

/* Leaves each header where it is in `old`, the present file, and packs the planes around them. */
void cfs_ted5_lay_out_around_headers(const struct cfs_ted5_set *set, const cfs_ted5_planes *streams,
                                     struct cfs_span old, cfs_ted5_layout *layout);
