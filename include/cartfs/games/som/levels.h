/* Adding and removing pieces. */
#pragma once

#include "cartfs/games/game.h"

extern const struct cfs_levels cfs_som_levels;
