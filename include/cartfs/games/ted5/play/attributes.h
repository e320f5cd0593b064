/* What Keen 4, 5 and 6 know of each tile: their TILEINFO, taken apart. */
#pragma once

#include "cartfs/catalog/catalog.h"
#include "cartfs/games/ted5/art/files.h"

struct cfs_keen_attributes {
    GBytes *tables; /* NULL if there are none. Every tile is then plain */
    uint32_t counts[2];
};

/* From the set's tileinfo.bin if that is whole, or else from the game's program. `files` may be
 * NULL. */
struct cfs_keen_attributes cfs_keen_attributes_read(const cfs_catalog *catalog,
                                                    const struct cfs_ted5_files *files);
void cfs_keen_attributes_clear(struct cfs_keen_attributes *attributes);

/* What a foreground tile does with the link in its cell. */
enum cfs_keen_use {
    CFS_KEEN_NO_USE,
    CFS_KEEN_DOOR,
    CFS_KEEN_PLATFORM_SWITCH,
    CFS_KEEN_BRIDGE_SWITCH,
    CFS_KEEN_GEM_HOLDER,
};

enum cfs_keen_use cfs_keen_use_of(const struct cfs_keen_attributes *attributes, uint32_t tile);

/* Whether the tile changes into another as time passes. */
bool cfs_keen_is_animated(const struct cfs_keen_attributes *attributes,
                          enum cfs_egagraph_plane plane, uint32_t tile);
