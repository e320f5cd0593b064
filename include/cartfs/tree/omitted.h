/* The levels that an imported folder leaves out. */
#pragma once

#include "cartfs/tree/listing.h"
#include "cartfs/tree/proposals.h"

/* Appends the removal of each level that no proposal speaks of, although a view that the folder
 * uses has a file for it. So a folder of Tiled maps removes no palette. */
void cfs_omitted_remove(cfs_listing *listing, const cfs_proposals *proposals, cfs_changes *changes);
