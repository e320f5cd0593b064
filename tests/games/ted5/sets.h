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

/* An unpacked DOS program that holds these tables, each behind some filler. Either may be empty. */
static inline void write_exe(const char *path, struct cfs_span head, struct cfs_span dictionary)
{
    g_autoptr(GByteArray) program = g_byte_array_new();
    cfs_append(program, test_hex("4d5a 0000 0000 0000 0200"));
    cfs_append_fill(program, 0, 32 - program->len);
    cfs_append_fill(program, 0x90, 0x100);
    cfs_append(program, head);
    cfs_append_fill(program, 0x90, 0x100);
    cfs_append(program, dictionary);
    test_write(path, cfs_span_of_array(program));
}

/* What a set's maps hold, whatever their packing and places. */
static inline const char *maps_of(const char *image)
{
    sh("rm -rf extracted && cartfs extract %s extracted", image);
    return sh("cd extracted && find maps -type f | sort | xargs -r sha256sum");
}

static inline bool file_holds(const char *path, struct cfs_span bytes)
{
    struct cfs_span file = test_read(path);
    return memmem(file.data, file.size, bytes.data, bytes.size) != NULL;
}

/* A set of each packing, under the names that its games use. */
struct named_set {
    enum cfs_ted5_packing packing;
    const char *data, *head;
};

enum {
    PACKINGS = 3
};

/* Writes the set for the `index`th packing into the working folder. */
static inline struct named_set write_named_set(int index, struct ted5_sample sample)
{
    static const struct named_set sets[PACKINGS] = {
        {CFS_TED5_RLEW, "MAPTEMP.BS6", "MAPHEAD.BS6"},
        {CFS_TED5_CARMACK, "GAMEMAPS.N3D", "MAPHEAD.N3D"},
        {CFS_TED5_HUFFMAN, "GAMEMAPS.KDR", "MAPHEAD.KDR"},
    };
    sample.packing = sets[index].packing;
    write_set(sample, sets[index].data, sets[index].head);
    return sets[index];
}
