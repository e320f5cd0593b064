/* Where an object of a .tmx file lies, however it was drawn. */
#pragma once

#include "cartfs/draw/objects.h"
#include "cartfs/views/tiled/tmx.h"

enum {
    CFS_SUBPIXELS = 256 /* in a pixel */
};

/* The smallest rectangle that holds the object, in subpixels, and how much of it the object fills.
 */
struct cfs_tiled_box {
    enum cfs_outline outline;
    struct cfs_point low, high;
};

/* Fails unless the object is a point, an upright rectangle, or half of one. */
bool cfs_tiled_box_of(const struct cfs_tmx_object *object, struct cfs_tiled_box *box,
                      GError **error);
