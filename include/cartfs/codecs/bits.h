/* Streams of bits, with the highest bit of each byte first. A field has at most 16 bits. */
#pragma once

#include "cartfs/base/span.h"

struct cfs_bit_reader {
    struct cfs_span span;
    uint64_t at; /* in bits */
};

/* Bits past the end read as 0. */
static inline uint32_t cfs_bits_peek(const struct cfs_bit_reader *reader, unsigned count)
{
    size_t byte = (size_t)(reader->at / 8);
    uint32_t window = (uint32_t)cfs_span_u8(reader->span, byte) << 16 |
                      (uint32_t)cfs_span_u8(reader->span, byte + 1) << 8 |
                      cfs_span_u8(reader->span, byte + 2);
    return window >> (24 - reader->at % 8 - count) & ((1U << count) - 1);
}

static inline uint32_t cfs_bits_read(struct cfs_bit_reader *reader, unsigned count)
{
    uint32_t value = cfs_bits_peek(reader, count);
    reader->at += count;
    return value;
}

/* The bytes that have been read, wholly or in part. It is past the span's size after an overrun. */
static inline size_t cfs_bits_used(const struct cfs_bit_reader *reader)
{
    return (size_t)((reader->at + 7) / 8);
}

/* Appends to `out`, whose last byte is always padded with zeros. */
struct cfs_bit_writer {
    GByteArray *out;
    unsigned spare; /* the unwritten bits of the last byte */
};

static inline void cfs_bits_write(struct cfs_bit_writer *writer, unsigned count, uint32_t value)
{
    while (count > 0) {
        if (writer->spare == 0) {
            cfs_append_int(writer->out, 1, CFS_BIG_ENDIAN, 0);
            writer->spare = 8;
        }
        unsigned taken = MIN(count, writer->spare);
        count -= taken;
        writer->spare -= taken;
        writer->out->data[writer->out->len - 1] |=
            (uint8_t)((value >> count & ((1U << taken) - 1)) << writer->spare);
    }
}
