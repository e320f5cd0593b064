/* Applies a batch of changes to an edit, with as few scans as it can.
 *
 * A pass stores all changes to one kind of asset that do not depend on each other. It then fixes
 * the checksums, scans the result and verifies it, once. Only if that fails is the pass tried again
 * in halves, to find the change at fault. */
#pragma once

#include "cartfs/catalog/pass.h"
#include "cartfs/games/game.h"
#include "cartfs/project/outcome.h"

struct cfs_batch {
    const struct cfs_game *game;
    cfs_edit *edit;                /* with a pass begun */
    cfs_outcome *outcome;          /* gets the warnings and failures */
    struct cfs_progress *progress; /* optional */
    const cfs_extents *keep_clear; /* optional; see struct cfs_plan */
    bool skips_forbidden_removals; /* likewise */
    size_t stored, total;          /* for the progress */
    cfs_catalog
        *scanned; /* of the edit's image, for the caller to free; NULL if that is unchanged */
};

/* Calls `change` in a pass of its own, after which every asset must read as before. */
bool cfs_batch_run(struct cfs_batch *batch, bool (*change)(cfs_edit *edit, GError **error),
                   GError **error);

/* False if any change failed. The edit then holds the others, and is to be discarded. */
bool cfs_batch_apply(struct cfs_batch *batch, const cfs_changes *changes);
