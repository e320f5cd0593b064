/* Recording the conflicts of a merge. */
#pragma once

#include "cartfs/compare/merge.h"

/* Which of --ours and --theirs settles a conflict. */
enum cfs_settled_by {
    CFS_SETTLED_BY_EITHER,
    CFS_SETTLED_BY_OURS,    /* their edit cannot be carried over, so it can only be left out */
    CFS_SETTLED_BY_NEITHER, /* the result would be neither side's */
};

/* The text has the form "WHERE: what". */
void cfs_conflict_add(cfs_merge *merge, enum cfs_settled_by settled_by, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
