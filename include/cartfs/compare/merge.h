/* Three-way merging of images, in memory. */
#pragma once

#include "cartfs/project/outcome.h"
#include "cartfs/project/snapshot.h"

enum cfs_version {
    CFS_BASE,
    CFS_OURS,
    CFS_THEIRS,
    CFS_VERSION_COUNT,
};

struct cfs_conflict {
    char *text;      /* "WHERE: what" */
    bool is_settled; /* the preferred side's version was taken */
};

typedef struct cfs_merge {
    /* Each with the levels in the slots that they will have in the result. */
    cfs_snapshot *versions[CFS_VERSION_COUNT];
    enum cfs_version preferred; /* in a conflict; CFS_BASE for neither side */
    GArray *conflicts;          /* of struct cfs_conflict */
    cfs_notes *warnings;        /* from moving assets out of the way */
    cfs_outcome *outcome;       /* of placing the merged assets */
    /* For ours and theirs: the stale copies and changed unused bytes that the result lacks. */
    cfs_extents *left_out[CFS_VERSION_COUNT];
    cfs_snapshot *result; /* NULL if a conflict is not settled */
} cfs_merge;

/* The versions must have passed cfs_versions_check. Fails only for reasons other than conflicts. */
cfs_merge *cfs_merge_run(cfs_snapshot *const versions[CFS_VERSION_COUNT],
                         enum cfs_version preferred, GError **error);
void cfs_merge_free(cfs_merge *merge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_merge, cfs_merge_free)
