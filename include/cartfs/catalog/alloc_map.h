/* What cartfs knows of space that no scan can tell: what it allocated, and what it vacated. Losing
 * it leaks space and is otherwise harmless. */
#pragma once

#include "cartfs/image/image.h"

struct cfs_alloc_map_entry {
    struct cfs_extent extent;
    /* A block that cartfs placed, so that no pointer unknown to us leads into it. Otherwise the
     * entry is space that an asset has left. */
    bool allocated;
    const char *owner; /* interned: who alone may reuse vacated space; NULL for anyone */
    uint64_t hash;     /* of the bytes, as of the last cfs_alloc_map_rehash */
};

/* Of struct cfs_alloc_map_entry; no two overlap. */
typedef GArray cfs_alloc_map;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_alloc_map, g_array_unref)

cfs_alloc_map *cfs_alloc_map_new(void);
cfs_alloc_map *cfs_alloc_map_copy(const cfs_alloc_map *alloc_map);

static inline struct cfs_alloc_map_entry *cfs_alloc_map_at(const cfs_alloc_map *alloc_map,
                                                           size_t index)
{
    return &g_array_index(alloc_map, struct cfs_alloc_map_entry, index);
}

/* The entry that holds `offset`, or NULL. Borrowed until the allocation map changes. */
const struct cfs_alloc_map_entry *cfs_alloc_map_find(const cfs_alloc_map *alloc_map,
                                                     uint32_t offset);

/* Cuts `extent` out of every entry. */
void cfs_alloc_map_forget(cfs_alloc_map *alloc_map, struct cfs_extent extent);

void cfs_alloc_map_add_allocated(cfs_alloc_map *alloc_map, struct cfs_extent extent);
void cfs_alloc_map_add_vacated(cfs_alloc_map *alloc_map, struct cfs_extent extent,
                               const char *owner);

/* Cuts what is in use out of the vacated entries. */
void cfs_alloc_map_reconcile(cfs_alloc_map *alloc_map, const cfs_extents *claimed);

void cfs_alloc_map_rehash(cfs_alloc_map *alloc_map, const struct cfs_image *image);

/* Drops entries whose bytes have changed and, once another tool has written the image, all vacated
 * ones: it may have pointed into them. */
void cfs_alloc_map_distrust(cfs_alloc_map *alloc_map, const struct cfs_image *image,
                            bool foreign_change);

#define CFS_ALLOC_MAP_TYPE "a(uubayt)"

/* Floating, of CFS_ALLOC_MAP_TYPE. */
GVariant *cfs_alloc_map_pack(const cfs_alloc_map *alloc_map);
cfs_alloc_map *cfs_alloc_map_unpack(GVariant *packed);
