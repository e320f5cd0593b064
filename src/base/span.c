#include "cartfs/base/span.h"

#include <xxhash.h>
#include <zlib.h>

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

size_t cfs_span_count_leading(struct cfs_span span, uint8_t value)
{
    /* Free ranges may be megabytes long, so compare whole blocks first. */
    enum {
        BLOCK = 256
    };
    size_t count = 0;
    while (span.size - count > BLOCK && span.data[count] == value &&
           memcmp(span.data + count, span.data + count + 1, BLOCK) == 0) {
        count += BLOCK;
    }
    while (count < span.size && span.data[count] == value) {
        count++;
    }
    return count;
}

uint32_t cfs_span_crc32(struct cfs_span span)
{
    return (uint32_t)crc32_z(0, span.data, span.size);
}
