#include "samples/shuffle.h"

GBytes *sample_shuffle(const struct cfs_asset *asset, uint32_t seed, size_t count)
{
    struct cfs_span content = cfs_asset_content(asset);
    struct cfs_grid grid = cfs_grid_of(asset, content);
    size_t width = grid.shape->cell_width;
    uint8_t *bytes = g_memdup2(content.data, content.size);
    uint8_t *cells = bytes + content.size - grid.cells.size;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    bool has_changed = count == 0;
    /* In a sparse grid, the first few copies may all change nothing. */
    for (size_t i = 0; i < count || (!has_changed && i < grid.cells.size); i++) {
        size_t to = g_rand_int(random) % (grid.width * grid.height);
        size_t from = g_rand_int(random) % (grid.width * grid.height);
        has_changed |= memcmp(cells + to * width, grid.cells.data + from * width, width) != 0;
        memcpy(cells + to * width, grid.cells.data + from * width, width);
    }
    return g_bytes_new_take(bytes, content.size);
}
