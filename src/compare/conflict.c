#include "cartfs/compare/conflict.h"

void cfs_conflict_add(cfs_merge *merge, enum cfs_settled_by settled_by, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct cfs_conflict conflict = {
        .text = g_strdup_vprintf(format, arguments),
        .is_settled = merge->preferred == CFS_OURS
                          ? settled_by != CFS_SETTLED_BY_NEITHER
                          : merge->preferred == CFS_THEIRS && settled_by == CFS_SETTLED_BY_EITHER,
    };
    va_end(arguments);
    g_array_append_val(merge->conflicts, conflict);
}
