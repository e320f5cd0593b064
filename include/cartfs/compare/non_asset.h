/* Non-asset changes: code and data that differ between two versions, and that no asset shows.
 *
 * Every byte that differs is one, except for what saving assets writes:
 *   1. known bytes (known.h);
 *   2. filler, where a save may have put or left an asset, and any bytes there that lie between the
 *      assets of a file with no code;
 *   3. what the game's `expand` writes;
 *   4. stale copies (stale.h), but only if the version has no other non-asset change. New data can
 *      look just like an asset, and changed code could lead to it. */
#pragma once

#include "cartfs/project/snapshot.h"

/* Each array has a set for the first version and one for the second. */
typedef struct cfs_non_asset {
    /* The non-asset changes. A pointer is in the set whole or not at all. */
    cfs_extents *changed[2];
    /* Those with the filler between and around them, which may be part of the new data. */
    cfs_extents *occupied[2];
    /* The stale copies that differ, and were passed over under rule 4. */
    cfs_extents *stale[2];
} cfs_non_asset;

/* `may_be_siblings` is false if the second version is known to be made from the first. */
cfs_non_asset *cfs_non_asset_compare(cfs_snapshot *first, cfs_snapshot *second,
                                     bool may_be_siblings);
void cfs_non_asset_free(cfs_non_asset *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_non_asset, cfs_non_asset_free)

/* Adds the rest of each pointer that `changed` has a byte of. Otherwise a merge could combine bytes
 * of both sides' pointers into one that leads nowhere. */
void cfs_complete_pointers(const cfs_catalog *catalog, cfs_extents *changed);
