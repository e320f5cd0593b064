/* The steps that saves made, and moving back and forth among them. */
#pragma once

#include "cartfs/project/project.h"

struct cfs_step {
    int64_t time;  /* of its last commit, in seconds since 1970 */
    char *command; /* "save", "expand", "merge" or "patch" */
    cfs_outcome *outcome;
    bool only_added_files; /* beside the image; an undo leaves those where they are */
    bool is_undone;
    bool precedes_foreign_change; /* another program then wrote the image, so undo stops here */
};

/* Of struct cfs_step. */
typedef GArray cfs_steps;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_steps, g_array_unref)

/* Every step that is kept, oldest first. */
cfs_steps *cfs_history_list(cfs_project *project, GError **error);

/* These return the steps that they took, in that order. If any of the steps cannot be taken, none
 * is. Killed midway, they leave the image as after some commit in between. */
cfs_steps *cfs_history_undo(cfs_project *project, uint32_t count, GError **error);
cfs_steps *cfs_history_redo(cfs_project *project, uint32_t count, GError **error);
