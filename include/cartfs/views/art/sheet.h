/* An asset's 8x8 tiles as an indexed PNG, in stored order. A pixel's index is its stored value,
 * plus the first colour of the tile's palette row if the tile has one. */
#pragma once

#include "cartfs/draw/scene.h"

/* The asset must decode. */
GBytes *cfs_sheet_write(const struct cfs_paintable *tiles, GError **error);

/* Adds the asset's new content to `changes`. */
bool cfs_sheet_read(const struct cfs_paintable *tiles, struct cfs_span file, cfs_changes *changes,
                    GError **error);
