/* A picture as a PNG file. */
#pragma once

#include "cartfs/draw/picture.h"

/* Indexed, and packed for speed. */
GBytes *cfs_png_encode(const cfs_picture *picture, GError **error);
