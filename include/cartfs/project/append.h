/* Turns a plan or a finished image into a commit of the history. Committing needs the lock. */
#pragma once

#include "cartfs/project/project.h"
#include "cartfs/project/state.h"
#include "cartfs/project/transaction.h"

struct cfs_save_options {
    uint64_t step;      /* unless 0, consecutive saves with this number are one step of history */
    bool through_mount; /* refuse a pointer value from which cartfs moved that slot, as stale */
    bool dry_run;
    bool no_history;               /* writes the image alone, as any other program would */
    struct cfs_progress *progress; /* optional */
};

/* Gives the plan the state's allocation map and, for a mount, its stale pointers. Returns that map,
 * which the caller frees after the plan has run. */
cfs_alloc_map *cfs_plan_use_state(struct cfs_plan *plan, const cfs_project *project,
                                  const cfs_state *state, bool through_mount);

/* Carries out the plan and commits the result, unless that changes no byte. `command` names it in
 * the log. */
bool cfs_project_commit_plan(cfs_project *project, struct cfs_plan plan, const char *command,
                             struct cfs_save_options options, cfs_outcome *outcome, GError **error);

/* Commits the result, even if it changes no byte. */
bool cfs_project_commit_result(cfs_project *project, const cfs_result *result, const char *command,
                               uint64_t step, cfs_outcome *outcome, GError **error);

/* Saves a whole image that was derived from the current snapshot, as one step that `command` names
 * in the log. Hold the lock from taking that snapshot until here. */
bool cfs_project_adopt(cfs_project *project, cfs_snapshot *snapshot, const char *command,
                       cfs_outcome *outcome, GError **error);
