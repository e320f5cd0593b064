/* The padding at the end of a ROM that cartfs or another tool has enlarged. */
#pragma once

#include "cartfs/catalog/scan.h"

/* The byte that pads `added`, the part of the image past the game's own: 00 if it ends in zeros, as
 * many SNES tools leave it, and otherwise FF. */
uint8_t cfs_padding_filler(struct cfs_span image, struct cfs_extent added);

/* Declares as free the padding in `added` that follows the last bytes of unknown purpose. The
 * catalog's `growth` must be set: it gives the filler, and says whether RATS tags mark known
 * blocks. */
void cfs_padding_declare_free(cfs_catalog *catalog, struct cfs_span image, struct cfs_extent added);
