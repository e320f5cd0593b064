/* Warnings of what would break the game, although the set is sound. */
#pragma once

#include "cartfs/base/notes.h"
#include "cartfs/catalog/catalog.h"

/* The game's `warn_of_play`. */
void cfs_ted5_warn_of_play(const struct cfs_image *image, const cfs_catalog *catalog,
                           const cfs_catalog *before, cfs_notes *warnings);
