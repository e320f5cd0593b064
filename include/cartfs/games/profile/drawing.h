/* An [art] section as it applies to one slot, and the pictures that are drawn from it. */
#pragma once

#include "cartfs/games/profile/entry.h"

/* Items `from` to `from + count - 1` of an asset, which have the numbers from `at` on. */
struct cfs_profile_piece {
    const struct cfs_asset *asset;
    uint32_t at, from, count;
};

struct cfs_profile_drawing {
    const struct cfs_profile_art *art;
    struct cfs_profile_piece *pieces[CFS_ART_LISTS]; /* a later one covers an earlier one */
    size_t counts[CFS_ART_LISTS];
    const struct cfs_asset *flags; /* this slot's grid in the art's `flags_table`; or NULL */
};

/* What the cells of a grid with this drawing select from. */
struct cfs_tileset cfs_profile_map_tileset(const struct cfs_profile_drawing *drawing);

/* Shows an asset of tiles, or one of blocks that has a drawing. */
struct cfs_tileset cfs_profile_sheet_tileset(const struct cfs_asset *asset);

/* Adds the scenes of the profile's own assets. */
void cfs_profile_list_scenes(const cfs_catalog *catalog, cfs_scenes *scenes);
