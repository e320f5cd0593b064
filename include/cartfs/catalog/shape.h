/* How an asset's bytes are structured. Views, diff and merge know shapes and no games. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"
#include "cartfs/catalog/changes.h"

struct cfs_asset;

enum cfs_shape_type {
    CFS_SHAPE_BYTES,
    CFS_SHAPE_GRID,
    CFS_SHAPE_RECORDS,
    CFS_SHAPE_TEXT, /* UTF-8 already */
};

/* Cells from the top left, row by row unless `is_by_column`. The content may begin with its width
 * and height; if it does not, the asset says what they are. */
struct cfs_grid_shape {
    uint8_t cell_width; /* bytes */
    uint8_t size_width; /* bytes of each leading size field; 0 if there are none */
    enum cfs_byte_order order;
    uint16_t width, height; /* when every asset of the kind has this size */
    bool is_by_column;
    uint8_t size_bias; /* added to each size field, for a game that stores the size less one */
};

/* Bytes that no field covers, such as pointers, are not shown, and a write preserves them. */
struct cfs_field {
    const char *name; /* lower case, without spaces */
    uint16_t offset;  /* of the first record's value */
    uint8_t width;    /* 1 to 4 bytes */
    enum cfs_byte_order order;
    uint16_t stride; /* for a field kept in an array of its own; 0 is the record's size */

    /* Unless `bits` is 0, the value is that many bits of those bytes, from bit `shift` up. Fields
     * that share a byte must cover all of it between them. */
    uint8_t shift, bits;

    const char *(*label)(uint32_t value); /* optional: the name of a known id, else NULL */
};

static inline uint32_t cfs_field_largest(const struct cfs_field *field)
{
    unsigned bits = field->bits ? field->bits : 8U * field->width;
    return (uint32_t)((UINT64_C(1) << bits) - 1);
}

/* The bytes that it takes to write out any value of the field. */
static inline uint8_t cfs_field_value_width(const struct cfs_field *field)
{
    return field->bits ? (uint8_t)((field->bits + 7) / 8) : field->width;
}

/* Read and write the field's value in the bytes that begin at `at`. */
uint32_t cfs_field_get(const struct cfs_field *field, struct cfs_span content, size_t at);
void cfs_field_put(const struct cfs_field *field, uint8_t *at, uint32_t value);

/* `count` if no field has that name, or if it is NULL. */
size_t cfs_field_index(const struct cfs_field *fields, size_t count, const char *name);

/* Records as numbers: a GArray of uint32_t for each, holding its fields and then its tail. */
typedef GPtrArray cfs_rows;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_rows, g_ptr_array_unref)

struct cfs_record_shape {
    const struct cfs_field *fields;
    size_t field_count;
    uint16_t size;    /* of one record */
    uint16_t count;   /* 0: as many as the content holds */
    uint16_t trailer; /* bytes after the last record, such as an end mark; a write keeps them */
    const struct cfs_field *tail; /* optional: any number of these may follow a record's fields */

    /* Both or neither, for a list that is no plain array; of each field only the name, width and
     * label then count. `split` must take any bytes. `join` gets values that fit their widths, and
     * keeps what it can of whatever else `asset` holds now. */
    void (*split)(const struct cfs_asset *asset, struct cfs_span content, cfs_rows *rows);
    GBytes *(*join)(const struct cfs_asset *asset, const cfs_rows *rows, GError **error);

    /* Optional, for a plain array: the fields and size of one record that comes before the others.
     * It counts as record 0. */
    const struct cfs_record_shape *head;

    /* Optional: a comment for record `index`, where that takes more than its fields' labels. NULL
     * leaves it to those. The caller frees it. */
    char *(*describe)(const struct cfs_asset *asset, const GArray *row, size_t index);

    /* Optional: the shape that an earlier release wrote as text, so that such files still read. */
    const struct cfs_record_shape *former;
};

/* The shape that has the fields of record `index`. */
static inline const struct cfs_record_shape *
cfs_record_shape_at(const struct cfs_record_shape *shape, size_t index)
{
    return shape->head && index == 0 ? shape->head : shape;
}

struct cfs_shape {
    enum cfs_shape_type type;
    struct cfs_grid_shape grid;
    struct cfs_record_shape records;
};

/* A grid's content, taken apart. */
struct cfs_grid {
    uint32_t width, height;
    struct cfs_span cells;
    const struct cfs_grid_shape *shape;
};

struct cfs_grid cfs_grid_of(const struct cfs_asset *asset, struct cfs_span content);

/* Where a cell that is inside the grid lies in `cells`. */
size_t cfs_grid_offset(const struct cfs_grid *grid, uint32_t x, uint32_t y);

/* 0 outside the grid. */
uint32_t cfs_grid_cell(const struct cfs_grid *grid, uint32_t x, uint32_t y);

/* The content of a grid's size file: "WxH" and a newline. */
GBytes *cfs_size_file_text(uint32_t width, uint32_t height);

/* Adds to `changes` what makes `asset` this grid: its content, and its size file if it has one
 * and the size differs. `cells` are row by row. Fails if the asset cannot take that size. */
bool cfs_grid_change(const struct cfs_asset *asset, uint32_t width, uint32_t height,
                     const uint32_t *cells, cfs_changes *changes, GError **error);

/* For records that are a plain array: how many there are, and where a field of one lies. */
size_t cfs_records_count(const struct cfs_record_shape *shape, size_t content_size);
size_t cfs_field_offset(const struct cfs_record_shape *shape, const struct cfs_field *field,
                        size_t record);

cfs_rows *cfs_rows_new(void);

/* Appends a row of these values, and returns it so that a tail can be added. */
GArray *cfs_rows_add(cfs_rows *rows, const uint32_t *values, size_t count);

static inline const GArray *cfs_rows_at(const cfs_rows *rows, size_t index)
{
    return g_ptr_array_index(rows, index);
}

static inline uint32_t cfs_row_value(const GArray *row, size_t index)
{
    return g_array_index(row, uint32_t, index);
}

static inline const uint32_t *cfs_row_values(const GArray *row)
{
    return &g_array_index(row, uint32_t, 0);
}

cfs_rows *cfs_rows_split(const struct cfs_asset *asset, struct cfs_span content);

/* Content for `asset` with these rows, each of which has a value for every field. */
GBytes *cfs_rows_join(const struct cfs_asset *asset, const cfs_rows *rows, GError **error);

/* Adds to `changes` what gives `asset` these rows. */
bool cfs_rows_change(const struct cfs_asset *asset, const cfs_rows *rows, cfs_changes *changes,
                     GError **error);

/* Little-endian 15-bit colours, a record each: the SNES's and the GBA's palettes. */
extern const struct cfs_field cfs_colour_field;
#define CFS_SHAPE_OF_COLOURS                                                                       \
    {                                                                                              \
        .type = CFS_SHAPE_RECORDS,                                                                 \
        .records = {.fields = &cfs_colour_field, .field_count = 1, .size = 2},                     \
    }
