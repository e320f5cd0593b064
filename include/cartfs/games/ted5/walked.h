/* Changing a MAPTEMP that has no head. A walk finds each map only right behind the one before it,
 * and allows nothing behind the last. */
#pragma once

#include "cartfs/catalog/edit.h"

/* The header, planes and mark of the map in `slot`, in the file as edited so far. For the slot
 * after the last, it is empty and lies at the end of the file. */
struct cfs_extent cfs_ted5_walked_block(const cfs_edit *edit, uint32_t slot);

/* Replaces that block, and shifts the later ones. `bytes` is a block whose header is right for the
 * offset `origin`; if it is empty, the map is removed. It may not point into the image. */
bool cfs_ted5_replace_walked(cfs_edit *edit, uint32_t slot, struct cfs_span bytes, uint32_t origin,
                             GError **error);
