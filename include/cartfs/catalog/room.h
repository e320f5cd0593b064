/* Which bytes of part 0 are provably free. */
#pragma once

#include "cartfs/catalog/catalog.h"

/* "STAR", the block's length - 1, and the inverse of that. */
enum {
    CFS_RATS_TAG_SIZE = 8
};

/* Adds the filler that the game offers and that nothing claims. */
void cfs_room_add_offered(cfs_extents *room, const cfs_catalog *catalog, struct cfs_span image);

/* Removes every block that a RATS tag protects, with its tag. */
void cfs_room_remove_tagged(cfs_extents *room, const cfs_catalog *catalog, struct cfs_span image);

void cfs_rats_make_tag(uint8_t tag[CFS_RATS_TAG_SIZE], uint32_t length);

/* The first tagged block at or after `from`, with its tag; empty if there is none. */
struct cfs_extent cfs_rats_find(struct cfs_span image, uint32_t from);
