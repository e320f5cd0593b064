/* size.txt, the file that resizes a grid whose width and height are stored apart from its cells. */
#pragma once

#include "cartfs/catalog/asset.h"

/* Takes a byte-order mark, and white space around either number. Neither may be 0. */
bool cfs_size_file_parse(struct cfs_span text, uint32_t *width, uint32_t *height, GError **error);

/* The grid's cells, cropped or padded with 0 from the top left. Adds to `*lost` the number of cells
 * other than 0 that fall off. The grid has no size fields of its own. */
GBytes *cfs_size_file_resize(const struct cfs_asset *grid, uint32_t width, uint32_t height,
                             size_t *lost);
