/* Where else the bytes that a target changed can be found, for the BPS encoder to copy from.
 *
 * Sorting the suffixes of a 32 MiB source takes seconds. An edit is small, so this indexes the edit
 * instead, and passes the source through it once. */
#pragma once

#include "cartfs/base/span.h"

enum {
    CFS_ECHO_LEVELS = 3, /* strings of 4, 8 and 16 bytes */
    CFS_ECHO_PLACES = 8,
};

/* The first few offsets at which a string occurs. */
struct cfs_echo_places {
    uint32_t count;
    uint32_t offsets[CFS_ECHO_PLACES];
};

struct cfs_echo {
    uint64_t hash;
    struct cfs_echo_places source;
    struct cfs_echo_places target; /* only where it differs from the source */
};

typedef struct cfs_echoes cfs_echoes;

/* Borrows `target`. Memory is bounded: of a large change only a sample is indexed. */
cfs_echoes *cfs_echoes_new(struct cfs_span source, struct cfs_span target);

/* The places that probably hold the string of this level that starts at `at` in the target.
 * Borrowed; NULL if it is not indexed, and then no longer string there is. */
const struct cfs_echo *cfs_echoes_find(const cfs_echoes *echoes, size_t at, unsigned level);

void cfs_echoes_free(cfs_echoes *echoes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_echoes, cfs_echoes_free)
