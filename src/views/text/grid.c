/* `size W H`, then a row a line. */
#include "cartfs/views/text/form.h"

static void write_grid(const struct cfs_asset *asset, GString *text)
{
    struct cfs_grid grid = cfs_asset_grid(asset);
    g_string_append_printf(text, "size %u %u\n", grid.width, grid.height);
    for (uint32_t y = 0; y < grid.height; y++) {
        for (uint32_t x = 0; x < grid.width; x++) {
            cfs_text_append_hex(text, grid.shape->cell_width, cfs_grid_cell(&grid, x, y));
            g_string_append_c(text, x + 1 < grid.width ? ' ' : '\n');
        }
    }
}

struct size {
    uint16_t width, height;
};

static bool read_size(struct cfs_reader *reader, struct size *size, GError **error)
{
    if (!cfs_reader_take(reader, "size")) {
        return cfs_reader_expected(reader, error, "the line `size WIDTH HEIGHT`");
    }
    return cfs_reader_decimal(reader, "the width", &size->width, error) &&
           cfs_reader_decimal(reader, "the height", &size->height, error) &&
           cfs_reader_end_line(reader, "the height", error);
}

static bool read_row(struct cfs_reader *reader, uint16_t width, size_t cell_width, GArray *cells,
                     GError **error)
{
    for (uint32_t x = 0; x < width; x++) {
        if (!cfs_reader_has_word(reader)) {
            return cfs_reader_expected(reader, error, "cell %u of the %u that `size` gives a row",
                                       x + 1, width);
        }
        uint32_t cell = 0;
        if (!cfs_reader_hex(reader, "a cell", cell_width, &cell, error)) {
            return false;
        }
        g_array_append_val(cells, cell);
    }
    g_autofree char *last = g_strdup_printf("the %u cells that `size` gives a row", width);
    return cfs_reader_end_line(reader, last, error);
}

static bool read_cells(struct cfs_reader *reader, struct size size, size_t cell_width,
                       GArray *cells, GError **error)
{
    for (uint32_t y = 0; size.width > 0 && y < size.height; y++) {
        if (!cfs_reader_has_word(reader)) {
            return cfs_reader_expected(reader, error, "row %u of the %u that `size` gives", y + 1,
                                       size.height);
        }
        if (!read_row(reader, size.width, cell_width, cells, error)) {
            return false;
        }
    }
    return !cfs_reader_has_word(reader) ||
           cfs_reader_expected(reader, error, "no more than the %u rows that `size` gives",
                               size.height);
}

static bool is_unchanged(const struct cfs_asset *asset, struct size size, const GArray *cells)
{
    struct cfs_grid grid = cfs_asset_grid(asset);
    bool same = asset->content && grid.width == size.width && grid.height == size.height;
    for (uint32_t y = 0; same && y < size.height; y++) {
        for (uint32_t x = 0; same && x < size.width; x++) {
            same = g_array_index(cells, uint32_t, y * size.width + x) == cfs_grid_cell(&grid, x, y);
        }
    }
    return same;
}

static bool read_grid(const struct cfs_asset *asset, struct cfs_reader *reader,
                      cfs_changes *changes, GError **error)
{
    struct cfs_reader size_line = *reader;
    struct size size = {0};
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (!read_size(reader, &size, error) ||
        !read_cells(reader, size, asset->kind->shape.grid.cell_width, cells, error)) {
        return false;
    }
    if (is_unchanged(asset, size, cells)) {
        cfs_changes_set(changes, asset->path, asset->content);
        return true;
    }
    const uint32_t *values = (const uint32_t *)cells->data;
    return cfs_grid_change(asset, size.width, size.height, values, changes, error) ||
           cfs_reader_locate(&size_line, error);
}

const struct cfs_text_form cfs_text_grid = {
    .legend = "width and height in decimal, then a row a line in hex",
    .write = write_grid,
    .read = read_grid,
};
