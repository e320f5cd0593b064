/* For the Super Mario Kart tests: sample files, and a reader of raw images that is written apart
 * from the game's own code. Every span is valid until the test ends. */
#pragma once

#include "samples/smk.h"
#include "support/fixture.h"

#define KART "kart.sfc"
#define CIRCUIT "tracks/07-mario-circuit-1/"
#define BYTES(...) CFS_SPAN(((const uint8_t[]){__VA_ARGS__}))

enum {
    CIRCUIT_ID = 7,
    MAP_SIZE = 128 * 128,
    STOCK_SIZE = 0x80000
};

struct cfs_span kart_image(enum smk_region region, unsigned edits);

/* Writes the image as KART and opens it. */
cfs_project *kart_open(struct cfs_span image);

/* Where the long pointer at `entry` leads. */
uint32_t kart_target(struct cfs_span image, uint32_t entry);

/* The stream there, unpacked `layers` times, and the bytes that it takes. */
struct cfs_span kart_unpack(struct cfs_span image, uint32_t entry, int layers);
struct cfs_extent kart_stream(struct cfs_span image, uint32_t entry);

/* A track's areas, end mark and targets, found as the game finds them. */
struct cfs_span kart_ai(struct cfs_span image, enum smk_region region, unsigned track);

/* `content` with `count` random bytes below `limit` from `at` on. */
struct cfs_span kart_noisy(struct cfs_span content, size_t at, size_t count, unsigned limit);

/* A valid list of `count` rectangles. */
struct cfs_span kart_areas(unsigned count);

/* Asserts that the header's size byte and checksum are right, and that `after` differs from
 * `before` only there and in these extents. New bytes count as changed unless they are FF. */
void kart_assert_only(struct cfs_span before, struct cfs_span after,
                      const struct cfs_extent *extents, size_t count);
#define assert_only_changed(before, after, ...)                                                    \
    kart_assert_only(before, after, (const struct cfs_extent[]){__VA_ARGS__},                      \
                     G_N_ELEMENTS(((const struct cfs_extent[]){__VA_ARGS__})))
