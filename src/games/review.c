#include "cartfs/games/review.h"

bool cfs_review_reject_as(const struct cfs_review *review, enum cfs_error_code code,
                          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!review->known) {
        return cfs_fail(review->error, (int)code, "%s", reason);
    }
    g_ptr_array_add(review->warnings, g_steal_pointer(&reason));
    return true;
}
