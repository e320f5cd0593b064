/* Sample images: the real layouts, filled with invented levels. `make demo` mounts each, and the
 * tests that hold for every game run on each. */
#pragma once

#include "cartfs/base/span.h"

struct sample {
    const char *name;  /* of its folder */
    const char *image; /* the IMAGE argument, inside that folder */
    const char *game;
    /* A glob for grids that stay valid when their cells are shuffled among themselves, and that
     * may move. */
    const char *grids;
    void (*write)(const char *folder); /* the folder exists; always writes the same bytes */
};

void sample_register(const struct sample *sample);

#define SAMPLE(identifier, ...)                                                                    \
    __attribute__((constructor(200))) static void identifier##_register(void)                      \
    {                                                                                              \
        static const struct sample sample = {__VA_ARGS__};                                         \
        sample_register(&sample);                                                                  \
    }

/* In order of name. The count is ready in time for `TEST_WITH(..., .repeat = sample_count())`. */
int sample_count(void);
const struct sample *sample_at(int index);
const struct sample *sample_find(const char *name);

/* Writes FOLDER/NAME, or aborts. */
void sample_write_file(const char *folder, const char *name, struct cfs_span content);
