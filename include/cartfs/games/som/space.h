/* The bytes that pieces may use. The image alone says which are free, so that losing the sidecar
 * loses none: whatever a piece leaves is filled with a byte that nothing else is padded with. */
#pragma once

#include "cartfs/games/som/som.h"

/* During the scan: offers every zone, and claims the tags of annexed banks. */
void cfs_som_space_declare(cfs_catalog *catalog, const struct cfs_som_loader *loader,
                           struct cfs_span rom);

/* Once the pieces are scanned: marks those whose bytes lie outside the zones, or may be a hack's
 * own data, so that they are never overwritten. */
void cfs_som_space_mark_foreign(cfs_catalog *catalog, struct cfs_span rom);

/* Takes `count` consecutive banks past the stock image that no other tool uses, growing the image
 * if need be. Makes them free and returns the first one's offset; 0 if there are none. */
uint32_t cfs_som_space_annex(cfs_edit *edit, uint32_t count);
