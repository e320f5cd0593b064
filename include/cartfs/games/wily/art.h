/* Screens and stages as diagrams, since the format of the game's graphics is not known. */
#pragma once

#include "cartfs/draw/scene.h"

extern const struct cfs_art cfs_wily_art;
