/* Marks layers of objects on a picture of their map. */
#pragma once

#include "cartfs/draw/objects.h"

/* An area gets an outline, and anything else a badge with its kind's number where that fits. A
 * dotted line leads to an object's target. */
void cfs_object_layers_draw(const struct cfs_object_layer *layers, size_t count,
                            cfs_picture *picture);
