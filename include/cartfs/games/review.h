/* For a kind's `validate`: refusals that are never stricter than the game's own data. */
#pragma once

#include "cartfs/base/error.h"

#define cfs_warn(warnings, ...) g_ptr_array_add(warnings, g_strdup_printf(__VA_ARGS__))

struct cfs_review {
    GPtrArray *warnings;
    GError **error;
    bool known; /* the asset already has the flaw in hand */
};

/* Refuses a new flaw and is false. A known one is only warned of, so that a flaw in a hack does
 * not stand in the way of other edits. */
bool cfs_review_reject_as(const struct cfs_review *review, enum cfs_error_code code,
                          const char *format, ...) G_GNUC_PRINTF(3, 4);

#define cfs_review_reject(review, ...) cfs_review_reject_as(review, CFS_ERROR_INVALID, __VA_ARGS__)
