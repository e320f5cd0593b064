/* Pieces and whole maps, in the tiles that a map's header names. */
#pragma once

#include "cartfs/draw/scene.h"

extern const struct cfs_art cfs_som_art;
