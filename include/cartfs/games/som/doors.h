/* The game's one table of doors. A door says where the party arrives, and any map's triggers or any
 * event may use it. */
#pragma once

#include "cartfs/games/som/som.h"

void cfs_som_scan_doors(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som);

/* Such as "door 035 to maps/131 at 10,12". */
char *cfs_som_describe_door(const struct cfs_som *som, uint32_t door);

/* Adds a warning if the door leads to no map, or to a place outside its map. */
void cfs_som_check_door(const struct cfs_som *som, uint32_t door, GPtrArray *warnings);
