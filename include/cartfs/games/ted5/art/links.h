/* The info plane of Keen 4, 5 and 6 in a scene. A door, switch or gem holder has a link in its
 * cell, which holds the place that it leads to. Links are shown as objects, so that an editor moves
 * their targets along with the map; the plane's own layer shows one and the same tile for all of
 * them. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/games/ted5/art/files.h"

enum {
    CFS_KEEN_LINK_TILE = 0x100
};

/* The size of the info plane's sheet: the codes, the link tile, and the world map's own codes. */
uint32_t cfs_keen_info_tiles(uint32_t slot);

/* How the info plane of the map in `slot` selects tiles. */
const struct cfs_coding *cfs_keen_info_coding(uint32_t slot);

/* The code that painting `tile` gives a cell. */
uint32_t cfs_keen_code_of_tile(uint32_t slot, uint32_t tile);

/* `files` may be NULL. */
struct cfs_object_layer cfs_keen_links(const cfs_catalog *catalog, const struct cfs_asset *plane,
                                       const struct cfs_ted5_files *files);
