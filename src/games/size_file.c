#include "cartfs/games/size_file.h"

#include "cartfs/base/text.h"

bool cfs_size_file_parse(struct cfs_span text, uint32_t *width, uint32_t *height, GError **error)
{
    g_autofree char *line = cfs_text_of_file(text, error);
    if (!line) {
        return false;
    }
    g_auto(GStrv) sides = g_strsplit_set(g_strstrip(line), "xX", -1);
    if (g_strv_length(sides) != 2 || !cfs_text_to_number(g_strstrip(sides[0]), width) ||
        !cfs_text_to_number(g_strstrip(sides[1]), height) || *width == 0 || *height == 0) {
        g_autofree char *shown = cfs_text_one_line(line);
        return cfs_fail(error, CFS_ERROR_INVALID, "\"%s\" is no size; write one such as 64x64",
                        shown);
    }
    return true;
}

GBytes *cfs_size_file_resize(const struct cfs_asset *grid, uint32_t width, uint32_t height,
                             size_t *lost)
{
    struct cfs_grid old = cfs_asset_grid(grid);
    const struct cfs_grid resized = {.width = width, .height = height, .shape = old.shape};
    size_t cell_width = old.shape->cell_width;
    size_t size = (size_t)width * height * cell_width;
    uint8_t *cells = g_malloc0(size);
    for (uint32_t y = 0; y < old.height; y++) {
        for (uint32_t x = 0; x < old.width; x++) {
            uint32_t cell = cfs_grid_cell(&old, x, y);
            if (x < width && y < height) {
                cfs_put_int(cells + cfs_grid_offset(&resized, x, y), cell_width, old.shape->order,
                            cell);
            } else {
                *lost += cell != 0;
            }
        }
    }
    return g_bytes_new_take(cells, size);
}
