/* The layer that shows one plane of a map. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/games/ted5/art/files.h"

/* `art` is NULL for a diagram. */
struct cfs_layer cfs_ted5_layer(const cfs_catalog *catalog, uint32_t slot, size_t plane,
                                const struct cfs_ted5_files *art);
