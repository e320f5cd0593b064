/* What the tests of profiles share. */
#pragma once

#include "support/fixture.h"

#define MOTH "profile/moth.sfc"
#define MOTH_HEAD "[profile]\nformat = 1\nplatform = snes-lorom\n"
#define MOTH_ROOMS "[table rooms]\npointers = 0x8000\ncount = 6\ncodec = lz5\ngrid = 48x28\n"

static inline void write_text(const char *path, const char *text)
{
    test_write(path, (struct cfs_span){(const uint8_t *)text, strlen(text)});
}

/* Opens the image with `text` as p.profile. */
static inline cfs_project *try_profile(const char *image, const char *text, GError **error)
{
    write_text("p.profile", text);
    return cfs_project_open(&(struct cfs_request){.image = image, .profile = "p.profile"},
                            &cfs_system_io, error);
}

static inline cfs_project *open_profile(const char *image, const char *text)
{
    g_autoptr(GError) error = NULL;
    cfs_project *project = try_profile(image, text, &error);
    assert_no_error(error);
    return project;
}

/* Seeded bytes, which no codec can shrink. */
static inline struct cfs_span noise(uint32_t seed, size_t size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *bytes = g_malloc(size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)g_rand_int(random);
    }
    return test_keep(g_bytes_new_take(bytes, size));
}
