/* What the Fire Emblem tests share. Spans are valid until the test ends. */
#pragma once

#include "samples/fe.h"
#include "support/fixture.h"

#define ROM "fe.gba"

static inline cfs_project *open_rom(const GByteArray *rom)
{
    sample_write_file(".", ROM, cfs_span_of_array(rom));
    return fixture_open(ROM);
}

static inline cfs_project *open_sample(struct fe_options options)
{
    g_autoptr(GByteArray) rom = fe_sample(options);
    return open_rom(rom);
}

static inline cfs_project *open_fe8u(void)
{
    return open_sample((struct fe_options){.release = FE8U});
}

static inline GByteArray *new_fe8u(void)
{
    return fe_sample((struct fe_options){.release = FE8U});
}

/* The offset of a slot of FE8U's stock list, and of a chapter's entry. */
static inline uint32_t fe8u_slot(uint32_t slot)
{
    return 0x8B363C + 4 * slot;
}

static inline uint32_t fe8u_entry(uint32_t chapter)
{
    return 0x8B0890 + 148 * chapter;
}

static inline uint32_t fe8u_target(const GByteArray *rom, uint32_t slot)
{
    return fe_follow(cfs_span_of_array(rom), fe8u_slot(slot));
}

static inline const cfs_catalog *catalog_of(const cfs_project *project)
{
    return cfs_project_snapshot(project)->catalog;
}

static inline bool is_listed(const cfs_project *project, const char *path)
{
    return cfs_catalog_find(catalog_of(project), path) != NULL;
}

/* "" if there is no such symlink. */
static inline const char *link_of(const cfs_project *project, const char *path)
{
    const GArray *symlinks = catalog_of(project)->symlinks;
    for (guint i = 0; i < symlinks->len; i++) {
        const struct cfs_symlink *symlink = &g_array_index(symlinks, struct cfs_symlink, i);
        if (strcmp(symlink->path, path) == 0) {
            return symlink->target;
        }
    }
    return "";
}

static inline struct cfs_span kept_content(const cfs_project *project, const char *path)
{
    return test_keep(cfs_span_copy(fixture_content(project, path)));
}

/* The file at `path` with these hex digits put at `at`. */
static inline struct cfs_span edited(const cfs_project *project, const char *path, size_t at,
                                     const char *digits)
{
    return fixture_patched(fixture_content(project, path), at, test_hex(digits));
}

/* A map of `kinds` metatiles from `first` on, at random: with one kind it packs to almost nothing.
 */
static inline struct cfs_span made_map(uint8_t width, uint8_t height, int first, int kinds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    GByteArray *map = g_byte_array_new();
    cfs_append(map, CFS_SPAN(((const uint8_t[]){width, height})));
    for (int i = 0; i < width * height; i++) {
        cfs_append_int(map, 2, CFS_LITTLE_ENDIAN,
                       4 * (uint32_t)g_rand_int_range(random, first, first + kinds));
    }
    return test_keep(g_byte_array_free_to_bytes(map));
}

/* The stream at `offset` unpacks to `wanted`. Gives its padded extent. */
static inline struct cfs_extent assert_stream(struct cfs_span rom, uint32_t offset,
                                              struct cfs_span wanted)
{
    struct cfs_extent extent = {offset, 0};
    ck_assert_uint_eq(offset % 4, 0);
    g_autoptr(GBytes) plain = fe_unpack(cfs_span_from(rom, offset), &extent.length);
    assert_same_bytes(cfs_span_of(plain), wanted);
    return extent;
}

/* No byte of `before` outside `allowed` is different in `after`. */
static inline void assert_only_changed(struct cfs_span before, struct cfs_span after,
                                       struct cfs_extent allowed)
{
    size_t end = cfs_extent_end(allowed);
    assert_same_bytes(cfs_span_slice(after, 0, allowed.offset),
                      cfs_span_slice(before, 0, allowed.offset));
    assert_same_bytes(cfs_span_slice(after, end, before.size - end), cfs_span_from(before, end));
}
