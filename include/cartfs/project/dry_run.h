/* A mount tries each complete write as a dry run, and saves it a moment later. Keeping the dry
 * run's result spares the save from encoding and scanning it all again. */
#pragma once

#include "cartfs/project/transaction.h"

struct cfs_dry_run {
    uint64_t key; /* a hash of all that the result depends on */
    cfs_result *result;
    cfs_outcome *outcome;
};

/* As cfs_transaction_run, for a plan that has only changes. */
bool cfs_dry_run_start(struct cfs_dry_run *dry_run, cfs_snapshot *before,
                       const struct cfs_plan *plan, cfs_outcome *outcome, GError **error);

/* As cfs_transaction_run, which it calls unless the last dry run was of this very transaction. */
cfs_result *cfs_dry_run_perform(struct cfs_dry_run *dry_run, cfs_snapshot *before,
                                const struct cfs_plan *plan, cfs_outcome *outcome, GError **error);

void cfs_dry_run_clear(struct cfs_dry_run *dry_run);
