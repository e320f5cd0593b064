/* Maps as diagrams, since their tiles are kept in other files. */
#pragma once

#include "cartfs/draw/scene.h"

extern const struct cfs_art cfs_ted5_art;
