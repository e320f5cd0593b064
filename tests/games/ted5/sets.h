/* Making and examining TED5 files in tests, apart from the game's code. */
#pragma once

#include "samples/ted5.h"
#include "support/fixture.h"

#define PLANE_0 "maps/01/plane0.bin"
#define PLANE_1 "maps/01/plane1.bin"

static inline void write_set(struct ted5_sample sample, const char *data, const char *head)
{
    struct ted5_files files = ted5_sample_make(sample);
    test_write(data, cfs_span_of_array(files.data));
    test_write(head, cfs_span_of_array(strcasestr(head, "thead") ? files.editor_head : files.head));
    if (sample.packing == CFS_TED5_HUFFMAN) {
        test_write("MAPDICT.KDR", cfs_span_of_array(files.dictionary));
    }
    ted5_files_clear(&files);
}

static inline void poke(const char *file, size_t at, size_t width, uint32_t value)
{
    uint8_t bytes[4];
    cfs_put_int(bytes, width, CFS_LITTLE_ENDIAN, value);
    test_write(file, fixture_patched(test_read(file), at, (struct cfs_span){bytes, width}));
}

/* From a MAPHEAD. */
static inline uint32_t header_offset(const char *head, size_t slot)
{
    return cfs_span_le32(test_read(head), 2 + 4 * slot);
}

static inline struct cfs_span sample_plane(bool side_on, uint32_t map, size_t plane)
{
    uint16_t width = 0;
    uint16_t height = 0;
    return test_keep(ted5_sample_plane(side_on, map, plane, &width, &height));
}

/* The header at `offset`, its stored planes and `!ID!` follow one another with no gap. */
static inline void assert_gapless(struct cfs_span data, uint32_t offset)
{
    uint32_t next = offset + 38;
    for (size_t plane = 0; plane < 3; plane++) {
        uint32_t length = cfs_span_le16(data, offset + 12 + 2 * plane);
        ck_assert(length == 0 || cfs_span_le32(data, offset + 4 * plane) == next);
        next += length;
    }
    assert_same_bytes(cfs_span_slice(data, next, 4), CFS_SPAN_TEXT("!ID!"));
}
