/* Telling a version's own code and data from what placing its assets wrote, by the two images
 * alone. Placement accounts for assets, their pointers and tags, bookkeeping, filler where assets
 * were or may go, dead copies and the game's `expand`. Every other differing byte is someone's own.
 * Own code may reach new data in ways that no search finds, so beside own bytes a doubtful copy is
 * own too. */
#pragma once

#include "cartfs/compare/dead.h"

typedef struct cfs_own {
    /* For each of the two: the bytes that the other lacks or has otherwise, and that placement does
     * not account for. A pointer is in it whole or not at all. */
    cfs_extents *bytes[2];
    /* The unused bytes next to those, where assets may go: data may begin or end like filler. */
    cfs_extents *margins[2];
    /* The dead copies that hold differing bytes. That nothing uses them is a guess. */
    cfs_extents *dead[2];
} cfs_own;

cfs_own *cfs_own_find(cfs_snapshot *first, cfs_snapshot *second, enum cfs_kinship kinship);
void cfs_own_free(cfs_own *own);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_own, cfs_own_free)

/* Adds the offsets within `extent` that `image` has and `other` lacks or fills differently. */
void cfs_add_differences(cfs_extents *set, const struct cfs_image *image,
                         const struct cfs_image *other, struct cfs_extent extent);
