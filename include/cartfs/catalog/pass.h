/* The inside of an edit, for placement and for the transaction that drives it. Games need only
 * edit.h. */
#pragma once

#include "cartfs/catalog/changes.h"
#include "cartfs/catalog/edit.h"

struct cfs_old_bytes {
    uint32_t offset;
    GBytes *old;
};

/* A state that the edit can go back to. */
typedef struct cfs_savepoint {
    guint overwrites, links;
    size_t sizes[CFS_PART_COUNT];
    cfs_space *space;
} cfs_savepoint;

struct cfs_edit {
    struct cfs_image image;
    uint8_t *copies[CFS_PART_COUNT];   /* each made when its part is first written */
    size_t capacities[CFS_PART_COUNT]; /* never shrink, so that a truncation can be taken back */
    /* Unless NULL, bytes that placement must leave as they are, even where an asset fits. */
    const cfs_extents *frozen;
    /* A block then takes the best free place even if it fits where it is, and never gets longer. */
    bool is_compacting;
    const cfs_changes *batch; /* NULL unless one is being stored */

    /* Of the current pass. */
    const cfs_catalog *catalog;
    cfs_space *space;
    cfs_savepoint start;
    GArray *overwrites;     /* of struct cfs_old_bytes, oldest first */
    cfs_extents *touched;   /* written or released, so that the catalog is out of date there */
    cfs_extents *permitted; /* see cfs_edit_permit */
    GPtrArray *links;       /* see cfs_edit_link */
    GPtrArray *warnings;    /* of the change that is being stored */
};

/* Borrows the image, which it never changes. */
cfs_edit *cfs_edit_new(const struct cfs_image *image);
void cfs_edit_free(cfs_edit *edit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_edit, cfs_edit_free)

/* `catalog` describes the image as edited so far, and is borrowed for the pass. `alloc_map` may be
 * NULL, or that of the previous pass. */
void cfs_edit_begin_pass(cfs_edit *edit, const cfs_catalog *catalog,
                         const cfs_alloc_map *alloc_map);

cfs_savepoint cfs_edit_mark(const cfs_edit *edit);
void cfs_edit_roll_back(cfs_edit *edit, const cfs_savepoint *point);
void cfs_savepoint_clear(cfs_savepoint *point);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cfs_savepoint, cfs_savepoint_clear)

/* Hands over a part's bytes; NULL if it was never written. The edit's image still shows them. */
GBytes *cfs_edit_take_part(cfs_edit *edit, size_t part);
