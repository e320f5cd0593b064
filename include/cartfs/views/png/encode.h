/* A picture as a PNG file. */
#pragma once

#include "cartfs/draw/picture.h"

/* The PNG has a palette, and is compressed for speed rather than size. */
GBytes *cfs_png_encode(const cfs_picture *picture, GError **error);
