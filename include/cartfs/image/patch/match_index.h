/* Where else the bytes that a target changed can be found, for the BPS encoder to copy from.
 *
 * Sorting the suffixes of a 32 MiB source takes seconds. An edit is small, so this indexes the edit
 * instead, and passes the source through it once. */
#pragma once

#include "cartfs/base/span.h"

enum {
    CFS_MATCH_INDEX_LEVELS = 3, /* strings of 4, 8 and 16 bytes */
    CFS_MATCH_INDEX_OFFSETS = 8,
};

/* The first few offsets at which a string occurs. */
struct cfs_occurrence_list {
    uint32_t count;
    uint32_t offsets[CFS_MATCH_INDEX_OFFSETS];
};

struct cfs_occurrences {
    uint64_t hash;
    struct cfs_occurrence_list source;
    struct cfs_occurrence_list target; /* only where it differs from the source */
};

typedef struct cfs_match_index cfs_match_index;

/* Borrows `target`. Memory is bounded: of a large change only a sample is indexed. */
cfs_match_index *cfs_match_index_new(struct cfs_span source, struct cfs_span target);

/* The places that probably hold the string of this level that starts at `at` in the target.
 * Borrowed; NULL if it is not indexed, and then no longer string there is. */
const struct cfs_occurrences *cfs_match_index_find(const cfs_match_index *index, size_t at,
                                                   unsigned level);

void cfs_match_index_free(cfs_match_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_match_index, cfs_match_index_free)
