/* Tells catalog/space.h which bytes pieces may use. Bytes that a piece vacates get a filler that no
 * other tool pads with, so a scan finds them again even if the sidecar is lost. */
#pragma once

#include "cartfs/games/som/som.h"

/* During the scan: declares the free ranges, and claims the tags of the banks that cartfs added. */
void cfs_som_space_declare(cfs_catalog *catalog, const struct cfs_som_loader *loader,
                           struct cfs_span rom);

/* Once the pieces are scanned: marks those whose bytes lie outside those ranges, or may be a hack's
 * own data, so that they are never overwritten. */
void cfs_som_space_mark_foreign(cfs_catalog *catalog, struct cfs_span rom);

/* Takes `count` consecutive banks past the stock image that no other tool uses, growing the image
 * if need be. Makes them free and returns the first one's offset; 0 if there are none. */
uint32_t cfs_som_space_add_banks(cfs_edit *edit, uint32_t count);
