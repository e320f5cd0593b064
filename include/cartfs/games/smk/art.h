/* Tracks in their theme's tiles, with their overlay. */
#pragma once

#include "cartfs/games/art.h"

extern const struct cfs_art cfs_smk_art;
