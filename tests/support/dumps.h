/* Console headers over noise, for tests of containers and patches. They hold no game. */
#pragma once

#include "cartfs/image/container.h"

#include "support/test.h"

/* Every result is valid until the test ends. */

struct cfs_span dump_noise(uint32_t seed, size_t size);
struct cfs_span dump_filled(uint8_t value, size_t size);

/* A copy with `bytes` at `at`, grown with zeros if they do not fit. */
struct cfs_span dump_with(struct cfs_span dump, size_t at, struct cfs_span bytes);

/* A plain image. For SNES it is HiROM. */
struct cfs_span dump_image(enum cfs_platform platform, size_t size);

/* The image behind a copier header that starts with these hex digits and is otherwise zero. */
struct cfs_span dump_headered(const char *digits, struct cfs_span image);

struct unwrapped {
    cfs_container *container; /* NULL if there is an error */
    struct cfs_span image;
    GError *error;
};

void unwrapped_clear(struct unwrapped *unwrapped);
#define UNWRAPPED __attribute__((cleanup(unwrapped_clear))) struct unwrapped

struct unwrapped dump_unwrap(struct cfs_span file, enum cfs_platform platform);
struct cfs_span dump_wrap(const struct unwrapped *unwrapped, struct cfs_span image);

#define assert_unwrap_fails(file, platform, code, part)                                            \
    do {                                                                                           \
        UNWRAPPED refused_ = dump_unwrap(file, platform);                                          \
        ck_assert_ptr_null(refused_.container);                                                    \
        assert_error(refused_.error, code, part);                                                  \
    } while (0)
