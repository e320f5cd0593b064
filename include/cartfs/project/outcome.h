/* What a save did, or would have done. */
#pragma once

#include <stdint.h>

#include "cartfs/base/notes.h"
#include "cartfs/catalog/changes.h"

struct cfs_saved {
    char *path;
    enum cfs_change_type type;
    const char *from;                /* interned: the path that a CFS_CHANGE_MOVE left; else NULL */
    uint32_t size;                   /* of the content */
    uint32_t old_stored, new_stored; /* bytes in the image */
    bool moved;                      /* to another offset */
};

typedef struct cfs_outcome {
    GArray *saved; /* of struct cfs_saved; empty if nothing differed */
    cfs_notes *warnings;
    cfs_notes *failures; /* one for each change that was refused */
} cfs_outcome;

/* Told how far a long save has come. Embed it in a struct that has whatever `tell` needs. */
struct cfs_progress {
    void (*tell)(struct cfs_progress *progress, size_t done, size_t total);
};

cfs_outcome *cfs_outcome_new(void);
void cfs_outcome_reset(cfs_outcome *outcome);
void cfs_outcome_free(cfs_outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_outcome, cfs_outcome_free)

/* "PATH: 8192 bytes, stored in 1401 (was 1398), moved" */
char *cfs_saved_describe(const struct cfs_saved *saved);

/* Appends copies of what `more` saved, and of its warnings. */
void cfs_outcome_extend(cfs_outcome *outcome, const cfs_outcome *more);
