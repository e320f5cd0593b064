#include "cartfs/catalog/shape.h"

#include "cartfs/catalog/asset.h"

const struct cfs_field cfs_colour_field = {.name = "colour", .width = 2};

struct cfs_grid cfs_grid_of(const struct cfs_asset *asset, struct cfs_span content)
{
    const struct cfs_grid_shape *shape = &asset->kind->shape.grid;
    size_t field = shape->size_width;
    return (struct cfs_grid){
        .width =
            field ? cfs_span_int(content, 0, field, shape->order) + shape->size_bias : asset->width,
        .height = field ? cfs_span_int(content, field, field, shape->order) + shape->size_bias
                        : asset->height,
        .cells = cfs_span_from(content, 2 * field),
        .shape = shape,
    };
}

size_t cfs_grid_offset(const struct cfs_grid *grid, uint32_t x, uint32_t y)
{
    size_t index =
        grid->shape->is_by_column ? (size_t)x * grid->height + y : (size_t)y * grid->width + x;
    return index * grid->shape->cell_width;
}

uint32_t cfs_grid_cell(const struct cfs_grid *grid, uint32_t x, uint32_t y)
{
    if (x >= grid->width || y >= grid->height) {
        return 0;
    }
    return cfs_span_int(grid->cells, cfs_grid_offset(grid, x, y), grid->shape->cell_width,
                        grid->shape->order);
}

GBytes *cfs_size_file_text(uint32_t width, uint32_t height)
{
    char *line = g_strdup_printf("%ux%u\n", width, height);
    return g_bytes_new_take(line, strlen(line));
}

/* The grids of one size file each ask for it, and it must be among the changes once. */
static void change_size_file(const char *path, uint32_t width, uint32_t height,
                             cfs_changes *changes)
{
    if (cfs_changes_content(changes, path)) {
        return;
    }
    g_autoptr(GBytes) content = cfs_size_file_text(width, height);
    cfs_changes_set(changes, path, content);
}

bool cfs_grid_change(const struct cfs_asset *asset, uint32_t width, uint32_t height,
                     const uint32_t *cells, cfs_changes *changes, GError **error)
{
    const struct cfs_grid_shape *shape = &asset->kind->shape.grid;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (shape->size_width) {
        uint32_t largest =
            MIN(UINT32_MAX >> (32 - 8 * shape->size_width), UINT32_MAX - shape->size_bias) +
            shape->size_bias;
        if (MIN(width, height) < shape->size_bias) {
            return cfs_fail(error, CFS_ERROR_INVALID, "%ux%u is too small; no side may be under %u",
                            width, height, shape->size_bias);
        }
        if (width > largest || height > largest) {
            return cfs_fail(error, CFS_ERROR_TOO_BIG, "%ux%u is too large; no side may pass %u",
                            width, height, largest);
        }
        cfs_append_int(bytes, shape->size_width, shape->order, width - shape->size_bias);
        cfs_append_int(bytes, shape->size_width, shape->order, height - shape->size_bias);
    } else if (width != asset->width || height != asset->height) {
        if (!asset->size_path) {
            return cfs_fail(error, CFS_ERROR_INVALID, "the size is %ux%u, but a %s must be %ux%u",
                            width, height, asset->kind->noun, asset->width, asset->height);
        }
        change_size_file(asset->size_path, width, height, changes);
    }
    for (size_t i = 0; i < (size_t)width * height; i++) {
        size_t at = shape->is_by_column ? i % height * width + i / height : i;
        cfs_append_int(bytes, shape->cell_width, shape->order, cells[at]);
    }
    g_autoptr(GBytes) content = g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    cfs_changes_set(changes, asset->path, content);
    return true;
}

static void free_row(gpointer row)
{
    g_array_unref(row);
}

cfs_rows *cfs_rows_new(void)
{
    return g_ptr_array_new_with_free_func(free_row);
}

GArray *cfs_rows_add(cfs_rows *rows, const uint32_t *values, size_t count)
{
    GArray *row = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), (guint)count);
    g_array_append_vals(row, values, (guint)count);
    g_ptr_array_add(rows, row);
    return row;
}

uint32_t cfs_field_get(const struct cfs_field *field, struct cfs_span content, size_t at)
{
    return cfs_span_int(content, at, field->width, field->order) >> field->shift &
           cfs_field_largest(field);
}

void cfs_field_put(const struct cfs_field *field, uint8_t *at, uint32_t value)
{
    uint32_t mask = cfs_field_largest(field) << field->shift;
    uint32_t old = cfs_span_int((struct cfs_span){at, field->width}, 0, field->width, field->order);
    cfs_put_int(at, field->width, field->order, (old & ~mask) | (value << field->shift & mask));
}

/* Where record `index` begins, if records are `stride` bytes apart. */
static size_t record_offset(const struct cfs_record_shape *shape, size_t index, size_t stride)
{
    return shape->head && index > 0 ? shape->head->size + (index - 1) * stride : index * stride;
}

size_t cfs_field_index(const struct cfs_field *fields, size_t count, const char *name)
{
    size_t index = 0;
    while (index < count && g_strcmp0(fields[index].name, name) != 0) {
        index++;
    }
    return index;
}

size_t cfs_field_offset(const struct cfs_record_shape *shape, const struct cfs_field *field,
                        size_t record)
{
    return field->offset +
           record_offset(shape, record, field->stride ? field->stride : shape->size);
}

size_t cfs_records_count(const struct cfs_record_shape *shape, size_t content_size)
{
    size_t heads = shape->head != NULL;
    size_t others = record_offset(shape, heads, shape->size) + shape->trailer;
    size_t body = content_size - MIN(content_size, others);
    return shape->count ? shape->count : heads + body / shape->size;
}

cfs_rows *cfs_rows_split(const struct cfs_asset *asset, struct cfs_span content)
{
    const struct cfs_record_shape *shape = &asset->kind->shape.records;
    cfs_rows *rows = cfs_rows_new();
    if (shape->split) {
        shape->split(asset, content, rows);
        return rows;
    }
    for (size_t record = 0; record < cfs_records_count(shape, content.size); record++) {
        GArray *row = cfs_rows_add(rows, NULL, 0);
        const struct cfs_record_shape *own = cfs_record_shape_at(shape, record);
        for (size_t i = 0; i < own->field_count; i++) {
            const struct cfs_field *field = &own->fields[i];
            uint32_t value = cfs_field_get(field, content, cfs_field_offset(shape, field, record));
            g_array_append_val(row, value);
        }
    }
    return rows;
}

/* The present content, resized for `count` records, so that what no field covers is kept. */
static GByteArray *resized_records(const struct cfs_asset *asset, size_t count, GError **error)
{
    const struct cfs_record_shape *shape = &asset->kind->shape.records;
    struct cfs_span old = cfs_asset_content(asset);
    size_t old_count = cfs_records_count(shape, old.size);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (count == old_count) {
        cfs_append(bytes, old);
    } else if (shape->count || asset->kind->length == CFS_LENGTH_FIXED) {
        cfs_error_set(error, CFS_ERROR_INVALID, "has %zu records, but this %s must have %zu", count,
                      asset->kind->noun, old_count);
        return NULL;
    } else {
        size_t end = record_offset(shape, count, shape->size);
        size_t old_end = record_offset(shape, old_count, shape->size);
        cfs_append(bytes, cfs_span_slice(old, 0, MIN(end, old_end)));
        cfs_append_fill(bytes, 0, end - bytes->len);
        cfs_append(bytes, cfs_span_from(old, old_end));
    }
    return g_steal_pointer(&bytes);
}

GBytes *cfs_rows_join(const struct cfs_asset *asset, const cfs_rows *rows, GError **error)
{
    const struct cfs_record_shape *shape = &asset->kind->shape.records;
    if (shape->join) {
        return shape->join(asset, rows, error);
    }
    g_autoptr(GByteArray) bytes = resized_records(asset, rows->len, error);
    if (!bytes) {
        return NULL;
    }
    for (size_t record = 0; record < rows->len; record++) {
        const struct cfs_record_shape *own = cfs_record_shape_at(shape, record);
        for (size_t i = 0; i < own->field_count; i++) {
            const struct cfs_field *field = &own->fields[i];
            size_t at = cfs_field_offset(shape, field, record);
            uint32_t value = cfs_row_value(cfs_rows_at(rows, record), i);
            if (value > cfs_field_largest(field)) {
                cfs_error_set(error, CFS_ERROR_INVALID, "`%s` is 0x%x; it can be at most 0x%x",
                              field->name, value, cfs_field_largest(field));
                return NULL;
            }
            if (at + field->width <= bytes->len) {
                cfs_field_put(field, bytes->data + at, value);
            }
        }
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

bool cfs_rows_change(const struct cfs_asset *asset, const cfs_rows *rows, cfs_changes *changes,
                     GError **error)
{
    g_autoptr(GBytes) content = cfs_rows_join(asset, rows, error);
    if (content) {
        cfs_changes_set(changes, asset->path, content);
    }
    return content != NULL;
}
