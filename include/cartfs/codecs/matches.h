/* Finds the longest earlier match at every position, in a time that hardly depends on content. */
#pragma once

#include "cartfs/base/span.h"

/* A suffix array. Positions, lengths and distances are all counted in units, not in bytes. */
typedef struct cfs_suffixes cfs_suffixes;

/* Borrows `text`, whose units are `unit` bytes (1 or 2). No match will be longer than `longest`. */
cfs_suffixes *cfs_suffixes_new(struct cfs_span text, size_t unit, uint16_t longest);
void cfs_suffixes_free(cfs_suffixes *suffixes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_suffixes, cfs_suffixes_free)

/* Where a copy's source may start, as distances back. */
struct cfs_window {
    size_t nearest;
    size_t farthest;
    bool may_overlap; /* a copy may read what it has itself written */
};

/* Both arrays have an entry for each position. A source means nothing where the length is 0. */
typedef struct cfs_matches {
    uint16_t *length;
    uint32_t *source;
} cfs_matches;

cfs_matches *cfs_matches_find(const cfs_suffixes *suffixes, struct cfs_window window);

/* A changed form of the input that stands later in the same text. One that is reversed must end
 * the text. Zeroed, this is the input itself. */
struct cfs_variant {
    size_t start;
    bool is_reversed;
};

/* The text begins with an input of `count` units. For each of its positions, finds the longest
 * match that starts in the variant at the counterpart of any earlier position. That earlier
 * position is the source. */
cfs_matches *cfs_matches_find_in(const cfs_suffixes *suffixes, size_t count,
                                 struct cfs_variant variant);

void cfs_matches_free(cfs_matches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_matches, cfs_matches_free)
