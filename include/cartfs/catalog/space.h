/* The one model of free space. It joins what the scan knows (claims, declared free ranges and how
 * the image may grow) with what only the allocation map knows, and says of every byte who may
 * write it:
 *
 *   claimed   in use. Never free, unless its asset releases it.
 *   free      for any asset: filler in a declared range, or bytes released for anyone.
 *   kept      an asset's original location, which unknown pointers may still reach. Only that
 *             asset may have it again.
 *   the rest  unknown, and never written.
 *
 * The model only keeps the books. place.h writes the bytes that go with each operation. */
#pragma once

#include "cartfs/catalog/alloc_map.h"
#include "cartfs/catalog/catalog.h"

#define CFS_NOWHERE UINT32_MAX

typedef struct cfs_space {
    const cfs_catalog *catalog; /* borrowed */
    cfs_alloc_map *alloc_map;
    cfs_extents *free; /* inside the image, not counting how far it could grow */
} cfs_space;

/* `rom` is part 0 of the image that `catalog` describes. Copies `alloc_map`, which may be NULL. */
cfs_space *cfs_space_new(const cfs_catalog *catalog, struct cfs_span rom,
                         const cfs_alloc_map *alloc_map);
cfs_space *cfs_space_copy(const cfs_space *space);
void cfs_space_free(cfs_space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_space, cfs_space_free)

/* What the bytes of `extent` hold when they are free. */
GBytes *cfs_space_filler(const cfs_catalog *catalog, struct cfs_extent extent);

/* The size of the tag that a block placed at `offset` gets; 0 if it gets none. */
uint32_t cfs_space_tag_size(const cfs_catalog *catalog, uint32_t offset);

/* The tagged block that holds `offset`, with its tag; empty if there is none. */
struct cfs_extent cfs_space_tagged_block(const cfs_catalog *catalog, struct cfs_span rom,
                                         uint32_t offset);

/* The free bytes, and those that an image of `size` bytes would gain by growing. */
cfs_extents *cfs_space_with_growth(const cfs_space *space, size_t size);

/* The bytes that are kept for `owner`. */
cfs_extents *cfs_space_kept(const cfs_space *space, const char *owner);

/* A block that needs a place. */
struct cfs_search {
    const struct cfs_placement *rules;
    uint32_t length;
    bool is_untagged; /* the place is an asset's original one, so it needs no space for a tag */
    uint32_t largest; /* raised to the most that any place seen would hold */
};

/* The lowest place for the block in `ranges`, or the highest within the game's `top_down` range.
 * It leaves space in front for a tag. CFS_NOWHERE if there is none. */
uint32_t cfs_space_find(const cfs_catalog *catalog, const cfs_extents *ranges,
                        struct cfs_search *search);

/* Makes bytes free that the image has just gained. */
void cfs_space_add(cfs_space *space, struct cfs_extent extent);

/* Marks `block` as in use. With `is_recorded`, the allocation map notes that cartfs placed those of
 * its bytes that were free, so that they become free again whatever the asset's reuse policy. */
void cfs_space_take(cfs_space *space, struct cfs_extent block, bool is_recorded);

/* Gives up `old`, which `owner` alone uses. What cartfs allocated of it becomes free, with its tag,
 * and under CFS_REUSE_POOL all of it does. The rest is kept for the owner.
 *
 * Returns the freed bytes that were filler once, or that lie in a declared range. Wiping those lets
 * a scan find them without the allocation map. */
cfs_extents *cfs_space_release(cfs_space *space, struct cfs_span rom, const char *owner,
                               enum cfs_reuse reuse, struct cfs_extent old);
