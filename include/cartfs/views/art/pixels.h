/* Works out which stored value each pixel of an edited sheet stands for. Editors may keep the
 * indexes and change the palette, or keep the colours and renumber them, or drop the palette. */
#pragma once

#include "cartfs/draw/png.h"

struct cfs_sheet_colours {
    uint32_t row_size;  /* the number of colours that one tile can have */
    uint32_t row_count; /* 1 unless each tile chooses its palette row */
};

/* `sheet` is the sheet as it is now, at the PNG's size. Its pixels are replaced by the indexes that
 * the PNG means, which for each tile are all in one row. `has_own_palette` says that the PNG is
 * known to have the palette that cartfs gave it. An error gives a pixel's coordinates. */
bool cfs_sheet_take_pixels(cfs_picture *sheet, struct cfs_sheet_colours colours, const cfs_png *png,
                           bool has_own_palette, GError **error);
