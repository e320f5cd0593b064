/* Bounded access to untrusted bytes. Nothing here reads outside a span. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Borrowed bytes. */
struct cfs_span {
    const uint8_t *data;
    size_t size;
};

enum cfs_byte_order {
    CFS_LITTLE_ENDIAN,
    CFS_BIG_ENDIAN,
};

/* The span of an array, and of a string literal without its NUL. */
#define CFS_SPAN(array) ((struct cfs_span){(array), sizeof(array)})
#define CFS_SPAN_TEXT(literal) ((struct cfs_span){(const uint8_t *)(literal), sizeof(literal) - 1})

static inline struct cfs_span cfs_span_of(GBytes *bytes)
{
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    return (struct cfs_span){data, size};
}

static inline struct cfs_span cfs_span_of_array(const GByteArray *array)
{
    return (struct cfs_span){array->data, array->len};
}

static inline GBytes *cfs_span_copy(struct cfs_span span)
{
    return g_bytes_new(span.data, span.size);
}

static inline bool cfs_span_holds(struct cfs_span span, size_t at, size_t size)
{
    return at <= span.size && size <= span.size - at;
}

/* As much of [at, at + size) as lies inside the span. */
static inline struct cfs_span cfs_span_slice(struct cfs_span span, size_t at, size_t size)
{
    if (at >= span.size) {
        return (struct cfs_span){span.data, 0};
    }
    return (struct cfs_span){span.data + at, MIN(size, span.size - at)};
}

static inline struct cfs_span cfs_span_from(struct cfs_span span, size_t at)
{
    return cfs_span_slice(span, at, SIZE_MAX);
}

static inline bool cfs_span_equal(struct cfs_span a, struct cfs_span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool cfs_span_matches(struct cfs_span span, size_t at, struct cfs_span wanted)
{
    return cfs_span_equal(cfs_span_slice(span, at, wanted.size), wanted);
}

/* The integer of `width` bytes (1 to 4) at `at`; 0 unless all of it lies inside the span. */
static inline uint32_t cfs_span_int(struct cfs_span span, size_t at, size_t width,
                                    enum cfs_byte_order order)
{
    if (!cfs_span_holds(span, at, width)) {
        return 0;
    }
    uint32_t value = 0;
    for (size_t i = 0; i < width; i++) {
        value = value << 8 | span.data[at + (order == CFS_BIG_ENDIAN ? i : width - 1 - i)];
    }
    return value;
}

static inline uint8_t cfs_span_u8(struct cfs_span span, size_t at)
{
    return at < span.size ? span.data[at] : 0;
}

static inline uint16_t cfs_span_le16(struct cfs_span span, size_t at)
{
    return (uint16_t)cfs_span_int(span, at, 2, CFS_LITTLE_ENDIAN);
}

static inline uint32_t cfs_span_le32(struct cfs_span span, size_t at)
{
    return cfs_span_int(span, at, 4, CFS_LITTLE_ENDIAN);
}

static inline uint16_t cfs_span_be16(struct cfs_span span, size_t at)
{
    return (uint16_t)cfs_span_int(span, at, 2, CFS_BIG_ENDIAN);
}

static inline uint32_t cfs_span_be32(struct cfs_span span, size_t at)
{
    return cfs_span_int(span, at, 4, CFS_BIG_ENDIAN);
}

/* As g_bytes_equal, but either may be NULL. */
static inline bool cfs_bytes_equal(GBytes *a, GBytes *b)
{
    return a == b || (a && b && g_bytes_equal(a, b));
}

/* How many bytes at the start of the span are `value`. */
size_t cfs_span_count_leading(struct cfs_span span, uint8_t value);

/* XXH3, 64 bits. Sidecars store it, so it must never change. */
uint64_t cfs_span_hash(struct cfs_span span);

/* The CRC32 by which patches and ROM lists name an image. */
uint32_t cfs_span_crc32(struct cfs_span span);

/* Reads a span front to back. A read past the end gives zeros and sets `overrun`, so a caller need
 * only test that once after a group of reads. */
struct cfs_cursor {
    struct cfs_span span;
    size_t at;
    bool overrun;
};

/* The next `size` bytes; empty on an overrun. */
static inline struct cfs_span cfs_cursor_take(struct cfs_cursor *cursor, size_t size)
{
    if (!cfs_span_holds(cursor->span, cursor->at, size)) {
        cursor->overrun = true;
        return (struct cfs_span){cursor->span.data, 0};
    }
    cursor->at += size;
    return cfs_span_slice(cursor->span, cursor->at - size, size);
}

static inline uint32_t cfs_cursor_int(struct cfs_cursor *cursor, size_t width,
                                      enum cfs_byte_order order)
{
    return cfs_span_int(cfs_cursor_take(cursor, width), 0, width, order);
}

static inline uint8_t cfs_cursor_u8(struct cfs_cursor *cursor)
{
    return cfs_span_u8(cfs_cursor_take(cursor, 1), 0);
}

static inline uint16_t cfs_cursor_le16(struct cfs_cursor *cursor)
{
    return cfs_span_le16(cfs_cursor_take(cursor, 2), 0);
}

/* Stores the low `width` bytes of `value` at `out`. The caller makes sure that they fit. */
static inline void cfs_put_int(uint8_t *out, size_t width, enum cfs_byte_order order,
                               uint32_t value)
{
    for (size_t i = 0; i < width; i++) {
        out[order == CFS_BIG_ENDIAN ? width - 1 - i : i] = (uint8_t)(value >> (8 * i));
    }
}

static inline void cfs_append(GByteArray *out, struct cfs_span bytes)
{
    if (bytes.size > 0) {
        g_byte_array_append(out, bytes.data, (guint)bytes.size);
    }
}

static inline void cfs_append_int(GByteArray *out, size_t width, enum cfs_byte_order order,
                                  uint32_t value)
{
    uint8_t bytes[4];
    cfs_put_int(bytes, width, order, value);
    g_byte_array_append(out, bytes, (guint)width);
}

void cfs_append_fill(GByteArray *out, uint8_t value, size_t count);
