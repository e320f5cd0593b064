/* Each map as a scene: in the game's own art where its files lie beside the set, or else as a
 * diagram. */
#pragma once

#include "cartfs/draw/scene.h"

extern const struct cfs_art cfs_ted5_art;
