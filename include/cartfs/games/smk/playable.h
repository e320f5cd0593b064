/* Warnings of what spoils a race and depends on more than one file. Each is a kind's `cross_check`.
 */
#pragma once

#include "cartfs/catalog/catalog.h"

/* For a track's start or its AI: a kart that starts in no AI area. */
void cfs_smk_check_start(const cfs_catalog *catalog, const struct cfs_asset *asset,
                         GPtrArray *warnings);

/* For a track's map or its theme byte: a tile that the theme has no picture of. */
void cfs_smk_check_track_tiles(const cfs_catalog *catalog, const struct cfs_asset *asset,
                               GPtrArray *warnings);

/* The same for a tileset, in each track of its theme. */
void cfs_smk_check_theme_tiles(const cfs_catalog *catalog, const struct cfs_asset *tileset,
                               GPtrArray *warnings);
