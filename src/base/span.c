#include "cartfs/base/span.h"

#include <xxhash.h>

uint64_t cfs_span_hash(struct cfs_span span)
{
    return XXH3_64bits(span.data, span.size);
}

void cfs_append_fill(GByteArray *out, uint8_t value, size_t count)
{
    if (count > 0) {
        g_byte_array_set_size(out, out->len + (guint)count);
        memset(out->data + out->len - count, value, count);
    }
}
