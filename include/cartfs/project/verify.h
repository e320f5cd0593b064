/* The checks that stand between a game's code and the disk. They look at the bytes that a pass
 * overwrote, and at the scans from before and after it. They take no encoder's or allocator's word
 * for what it did.
 *
 * They do trust three things that no scan can confirm: the allocation map as the pass began, the
 * free ranges that the game declares, and bytes that the game permitted with cfs_edit_permit. */
#pragma once

#include "cartfs/catalog/pass.h"

/* What a pass meant to do. */
struct cfs_intent {
    const cfs_writes *writes;       /* by the assets of the earlier scan */
    const struct cfs_change *level; /* a level that it added, removed or moved; or NULL */
    bool is_pointer;                /* its one write is to a pointer file */
};

/* Checks the pass that `edit` has just made, given a scan of the result:
 *
 * - Each asset reads as intended, and all the others as before, unless they are linked to it.
 * - Each changed byte was free, or bookkeeping, or belonged only to assets that were written, are
 *   linked to those, or have moved.
 * - Each asset that moved keeps to its alignment and its bank.
 * - What a written pointer or an added level brings into the tree is valid.
 *
 * Adds to the edit's warnings. */
bool cfs_verify_pass(cfs_edit *edit, struct cfs_intent intent, const cfs_catalog *after,
                     GError **error);

/* Whether both catalogs have the same assets, with the same content. */
bool cfs_verify_same(const cfs_catalog *before, const cfs_catalog *after);
