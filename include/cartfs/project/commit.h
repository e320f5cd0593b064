/* Moves the image and its sidecar from one state to the next, under the lock.
 *
 * Invariants, which hold if the process dies or a call fails at any point:
 * 1. Each file of the image is wholly old or wholly new: it is only ever replaced by a rename.
 * 2. A set whose files are partly new reads as before the commit; the transaction has checked that.
 * 3. history/pending exists from before anything else is written until all is done, so its absence
 *    means that there is nothing to clear up.
 * 4. The image decides. If it is the one that history/pending describes, the commit happened and
 *    that becomes the state; if not, it never did. The pending state and the new record are on disk
 *    before the image is touched, so the history is never behind it. */
#pragma once

#include "cartfs/project/dry_run.h"
#include "cartfs/project/source.h"
#include "cartfs/project/state.h"

struct cfs_project {
    cfs_source *source;
    struct cfs_sidecar sidecar;
    unsigned lock_depth;
    bool waits_for_lock;
    cfs_state *state; /* while the lock is held */
    struct cfs_dry_run dry_run;
};

/* Makes `snapshot` the image and `next`, which it takes, the state. `record` is the content of the
 * commit that `next` appended; it is NULL for an undo or a redo. */
bool cfs_commit(struct cfs_project *project, cfs_snapshot *snapshot, cfs_state *next,
                GBytes *record, GError **error);

bool cfs_commit_was_interrupted(const struct cfs_project *project);

/* Loads the state, having finished or taken back an interrupted commit. */
bool cfs_commit_recover(struct cfs_project *project, GError **error);
