/* Chapters in their own tiles, with their map changes. */
#pragma once

#include "cartfs/draw/scene.h"

extern const struct cfs_art cfs_fe_art;
