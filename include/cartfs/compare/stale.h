/* Stale copies: what an asset leaves behind when it moves and its old place is not wiped. */
#pragma once

#include "cartfs/project/snapshot.h"

/* Where to look for the stale copies of `version`, which is being compared with `other`. */
struct cfs_stale_search {
    const cfs_snapshot *version, *other;
    const cfs_extents *known, *known_to_other;
    /* Where a save may have put or left an asset. A stream of any kind counts here. */
    const cfs_extents *open;
    /* Whether a stream counts outside `open` too, if it resembles one of the grids. Two versions
     * that were made from a third may both have moved a grid away from its place there. */
    bool grids_anywhere;
};

/* The stale copies that hold the bytes in `changed`; NULL if one of those bytes is in none. A copy
 * is a stream that unpacks as one of the game's assets, a bookkeeping mark right behind such a
 * stream, or bytes that resemble what `other` has there, if that is not packed. */
cfs_extents *cfs_stale_copies(const struct cfs_stale_search *search, const cfs_extents *changed);
