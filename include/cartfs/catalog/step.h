/* The inside of an edit, for placement and for the transaction that drives it. Games need only
 * edit.h. */
#pragma once

#include "cartfs/catalog/edit.h"
#include "cartfs/catalog/ledger.h"

struct cfs_overwrite {
    uint32_t offset;
    GBytes *old;
};

/* A state that the edit can go back to. */
struct cfs_savepoint {
    guint overwrites;
    size_t sizes[CFS_PART_COUNT];
    cfs_ledger *ledger;
    cfs_extents *busy;
};

struct cfs_edit {
    struct cfs_image image;
    uint8_t *copies[CFS_PART_COUNT]; /* each made when its part is first written */
    cfs_ledger *ledger;
    /* Unless NULL, bytes that placement must leave as they are, even where an asset fits. */
    const cfs_extents *frozen;

    /* Of the current step. */
    const cfs_catalog *catalog;
    struct cfs_savepoint start;
    GArray *overwrites; /* of struct cfs_overwrite, oldest first */
    cfs_extents *busy;  /* claimed or allocated, and not vacated since */
    cfs_extents *repacked;
    GPtrArray *warnings;
};

/* Borrows the image, which it never changes, and copies the ledger. */
cfs_edit *cfs_edit_new(const struct cfs_image *image, const cfs_ledger *ledger);
void cfs_edit_free(cfs_edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_edit, cfs_edit_free)

/* `catalog` describes the image as edited so far, and is borrowed for the step. */
void cfs_edit_begin_step(cfs_edit *edit, const cfs_catalog *catalog);

struct cfs_savepoint cfs_edit_mark(const cfs_edit *edit);
void cfs_edit_roll_back(cfs_edit *edit, const struct cfs_savepoint *point);
void cfs_savepoint_clear(struct cfs_savepoint *point);

/* Hands over a part's bytes; NULL if it was never written. The edit's image still shows them. */
GBytes *cfs_edit_take_part(cfs_edit *edit, size_t part);
