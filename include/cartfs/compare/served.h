/* The bytes of an image that its decoded assets account for. */
#pragma once

#include "cartfs/project/snapshot.h"

/* The stored bytes of each asset that decodes, the pointers and tags that follow those around, and
 * bookkeeping. A pointer to data of unknown format is not among them. */
cfs_extents *cfs_served_bytes(const cfs_snapshot *snapshot);

/* Adds the ranges that the game's notes call free, whatever they hold now. */
void cfs_add_offers(cfs_extents *set, const cfs_catalog *catalog);

/* The block that a RATS tag at `offset` protects, with the tag; empty if there is no tag. */
struct cfs_extent cfs_tagged_block_at(const cfs_snapshot *snapshot, uint32_t offset);

/* The width of the pointers that a pointer file holds, or its length if it is only one. */
uint32_t cfs_pointer_file_word(const cfs_catalog *catalog, struct cfs_extent file);

/* The format of the game's widest pointers; its width is 0 if no asset has a site. */
struct cfs_pointer_format cfs_widest_pointer(const cfs_catalog *catalog);
