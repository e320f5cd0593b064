/* Tracks in their theme's tiles, with their overlay. */
#pragma once

#include "cartfs/draw/scene.h"

extern const struct cfs_art cfs_smk_art;
