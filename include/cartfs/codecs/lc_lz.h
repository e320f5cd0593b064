/* The family that Lunar Compress calls LC_LZ1, LC_LZ2, LC_LZ5 and LC_LZ19 (HAL). A stream is a list
 * of commands, each with a 3-bit kind and a length, and then an end mark. The dialects differ in
 * what the kinds mean. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/codecs/parser.h"

enum cfs_lz_command {
    CFS_LZ_LITERAL,
    CFS_LZ_FILL,
    CFS_LZ_PAIR,        /* two bytes in turn */
    CFS_LZ_WHOLE_PAIRS, /* likewise, but the header counts pairs */
    CFS_LZ_RAMP,
    CFS_LZ_COPY, /* this and the next three are followed by a 16-bit position */
    CFS_LZ_COPY_INVERTED,
    CFS_LZ_COPY_MIRRORED,  /* each byte has its bits in reverse order */
    CFS_LZ_COPY_BACKWARDS, /* from the position downwards */
    CFS_LZ_NEAR,           /* this and the next are followed by an 8-bit distance */
    CFS_LZ_NEAR_INVERTED,
};

enum {
    CFS_LZ_KINDS = 8,
    CFS_LZ_LONG_FORM = 0xe0, /* 111kkkll llllllll; below it, kkklllll. Both store the length - 1 */
    CFS_LZ_END_MARK = 0xff,
    CFS_LZ_LONGEST_SHORT = 32,
    CFS_LZ_LONGEST = 1024,
    CFS_LZ_LARGEST_PLAIN = 0x10000, /* positions are 16 bits */
};

struct cfs_lz_dialect {
    const char *name;
    enum cfs_lz_command commands[CFS_LZ_KINDS]; /* by kind */
    enum cfs_byte_order order;                  /* of a position */

    /* The kinds that the encoder may write. Ties go to the earlier one. */
    uint8_t written[CFS_LZ_KINDS];
    size_t written_count;
    const struct cfs_band *headers; /* the lengths that it may write, and their headers' sizes */
};

/* How many bytes follow the header of a command that gives `length` bytes. */
static inline size_t cfs_lz_operand_size(enum cfs_lz_command command, size_t length)
{
    if (command == CFS_LZ_LITERAL) {
        return length;
    }
    return command == CFS_LZ_FILL || command == CFS_LZ_RAMP || command >= CFS_LZ_NEAR ? 1 : 2;
}

static inline uint8_t cfs_lz_mirror(uint8_t byte)
{
    unsigned bits = (byte & 0x0fU) << 4 | byte >> 4;
    bits = (bits & 0x33) << 2 | (bits >> 2 & 0x33);
    return (uint8_t)((bits & 0x55) << 1 | (bits >> 1 & 0x55));
}

/* As a codec's `decode` and `encode`. */
GBytes *cfs_lz_decode(const struct cfs_lz_dialect *dialect, struct cfs_span in, size_t limit,
                      size_t *used, GError **error);
GBytes *cfs_lz_encode(const struct cfs_lz_dialect *dialect, struct cfs_span plain,
                      enum cfs_ties ties, GError **error);
