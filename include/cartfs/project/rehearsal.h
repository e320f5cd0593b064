/* A mount tries each complete write as a dry run, and saves it a moment later. Keeping the dry
 * run's result spares the save from encoding and scanning it all again. */
#pragma once

#include "cartfs/project/transaction.h"

struct cfs_rehearsal {
    uint64_t key; /* a hash of all that the result depends on */
    cfs_result *result;
    cfs_outcome *outcome;
};

/* As cfs_transaction_run, for a plan that has only changes. */
bool cfs_rehearsal_run(struct cfs_rehearsal *rehearsal, cfs_snapshot *before,
                       const struct cfs_plan *plan, cfs_outcome *outcome, GError **error);

/* As cfs_transaction_run, which it calls unless this very transaction was rehearsed last. */
cfs_result *cfs_rehearsal_perform(struct cfs_rehearsal *rehearsal, cfs_snapshot *before,
                                  const struct cfs_plan *plan, cfs_outcome *outcome,
                                  GError **error);

void cfs_rehearsal_clear(struct cfs_rehearsal *rehearsal);
