#include "cartfs/views/rows.h"

static struct cfs_span span_of_row(const GArray *row)
{
    return (struct cfs_span){(const uint8_t *)row->data, row->len * sizeof(uint32_t)};
}

bool cfs_rows_equal(const cfs_rows *a, const cfs_rows *b)
{
    bool same = a->len == b->len;
    for (guint i = 0; same && i < a->len; i++) {
        same = cfs_span_equal(span_of_row(cfs_rows_at(a, i)), span_of_row(cfs_rows_at(b, i)));
    }
    return same;
}

bool cfs_rows_agree(const struct cfs_asset *asset, GBytes *a, GBytes *b)
{
    bool is_equal = g_bytes_equal(a, b);
    if (is_equal || asset->kind->shape.type != CFS_SHAPE_RECORDS) {
        return is_equal;
    }
    g_autoptr(cfs_rows) first = cfs_rows_split(asset, cfs_span_of(a));
    g_autoptr(cfs_rows) second = cfs_rows_split(asset, cfs_span_of(b));
    return cfs_rows_equal(first, second);
}
