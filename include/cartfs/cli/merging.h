/* Merging three images on disk, for `merge` and `git-merge`. */
#pragma once

#include "cartfs/cli/command.h"
#include "cartfs/compare/merge.h"

struct cfs_merging {
    struct cfs_request inputs[CFS_VERSION_COUNT];
    enum cfs_version preferred; /* in a conflict; CFS_BASE for neither side */
    const char *out;            /* a file, or a folder for a set of files */
    const char *name;           /* of the result, in messages */
    const char *advice;         /* what to do about a conflict that no side was chosen for */
};

/* Lists conflicts and warnings, writes the result if there is one, and gives the exit status. */
enum cfs_exit cfs_merging_run(const struct cfs_call *call, const struct cfs_merging *merging);

/* The options --ours and --theirs, for two gbooleans. */
#define CFS_OPTIONS_SIDES(ours, theirs)                                                            \
    {"ours", 0, 0, G_OPTION_ARG_NONE, ours, "settle each conflict our way", NULL},                 \
    {                                                                                              \
        "theirs", 0, 0, G_OPTION_ARG_NONE, theirs, "settle each conflict their way", NULL          \
    }
