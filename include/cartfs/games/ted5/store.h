/* Placing a map's bytes in the data file.
 *
 * In a GAMEMAPS a header stays where it is, because the head may be inside the game's EXE, and each
 * plane moves alone. In a MAPTEMP the whole map moves as one block. A MAPTEMP with no head is read
 * by walking from each map to the next, so there the later maps shift. */
#pragma once

#include "cartfs/catalog/edit.h"
#include "cartfs/games/ted5/map.h"

/* The cells of each plane of a map; NULL for a plane that is not given. */
typedef struct cfs_ted5_planes {
    GBytes *cells[CFS_TED5_MAX_PLANES];
} cfs_ted5_planes;

void cfs_ted5_planes_clear(cfs_ted5_planes *planes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cfs_ted5_planes, cfs_ted5_planes_clear)

/* Stores a map with this header. A plane that is not given stays as it is, and one with no cells is
 * removed. A slot that has no map gets one. */
bool cfs_ted5_store_map(cfs_edit *edit, uint32_t slot, struct cfs_ted5_header header,
                        const cfs_ted5_planes *planes, GError **error);

/* Gives up those bytes of a map that no other uses. The caller empties its slot. */
void cfs_ted5_release_map(cfs_edit *edit, uint32_t slot);
