/* Storing bytes in the image. A block goes to the first of these that holds it:
 *
 * 1. the asset's original location, also when it had moved away from there;
 * 2. where it is now, with any free bytes behind it;
 * 3. free space;
 * 4. new bytes at the end of the image.
 *
 * After a failure the edit is half done. Return the failure, and the transaction takes it back. */
#pragma once

#include "cartfs/catalog/edit.h"

/* The usual way to store an asset: encodes it, then calls cfs_store_packed. */
bool cfs_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
               GError **error);

/* Places the bytes by the asset's own rules, within reach of its pointers, and repoints those. */
bool cfs_store_packed(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span packed,
                      GError **error);

/* The steps of the above, for assets that are stored in some other way. `owner` is the name under
 * which an original location is kept, normally the asset's path. */

/* The rules, confined to what all of the asset's pointers can reach. */
struct cfs_placement cfs_placement_within_reach(struct cfs_placement rules,
                                                const struct cfs_asset *asset);

/* The original location that the asset has left, if that would hold `bytes`; else CFS_NOWHERE. */
uint32_t cfs_find_home(const cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span bytes);

/* Releases `old` and writes `bytes` to the best place. Nothing but the owner may use `old`: pass an
 * empty extent for bytes that are shared. Repoints nothing. Fails with CFS_ERROR_NO_SPACE, saying
 * how many bytes are missing. */
bool cfs_place(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
               struct cfs_extent old, struct cfs_span bytes, uint32_t *offset, GError **error);

/* The bytes that any asset may be given, with those that the image would gain by growing. */
cfs_extents *cfs_usable_ranges(const cfs_edit *edit);

/* Writes `bytes` and their tag at an offset that cfs_space_find found in those ranges, or
 * cfs_find_home for `owner`, which may be NULL. */
void cfs_place_at(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
                  uint32_t offset, struct cfs_span bytes);

/* Gives up bytes that nothing but the owner uses. They may be wiped with filler, so
 * read what you need of them first. */
void cfs_release(cfs_edit *edit, const char *owner, enum cfs_reuse reuse, struct cfs_extent old);

/* Fills all free space with its filler. It never fails. */
bool cfs_wipe_free_space(cfs_edit *edit, GError **error);

/* The error for a search that found no place. */
bool cfs_fail_no_space(const cfs_edit *edit, const struct cfs_search *search, GError **error);
