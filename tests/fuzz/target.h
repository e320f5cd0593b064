/* Fuzz targets: functions that take any bytes, and abort if cartfs breaks a promise on them. The
 * fuzzer drives them with libFuzzer; the tests replay their seeds and their past findings. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

struct fuzz_target {
    const char *name;
    /* True if the reader under test accepted the input. Files go in the current folder. */
    bool (*run)(const char *name, struct cfs_span input);
    /* Adds inputs to start from, as GByteArray. */
    void (*seed)(const char *name, GPtrArray *seeds);
};

void fuzz_register(const struct fuzz_target *target);

#define FUZZ_TARGET(identifier, ...)                                                               \
    __attribute__((constructor(200))) static void identifier##_register(void)                      \
    {                                                                                              \
        static const struct fuzz_target target = {__VA_ARGS__};                                    \
        fuzz_register(&target);                                                                    \
    }

/* The count is ready in time for `TEST_WITH(..., .repeat = fuzz_count())`. */
int fuzz_count(void);
const struct fuzz_target *fuzz_at(int index);
const struct fuzz_target *fuzz_find(const char *name); /* NULL if there is none */

GPtrArray *fuzz_seeds(const struct fuzz_target *target);

/* Adds a seed that starts with `bytes`, and lends it for appending. */
GByteArray *fuzz_add_seed(GPtrArray *seeds, struct cfs_span bytes);

/* Gives `succeeded`, after requiring that a success set no error and that a failure set one of
 * ours. Clears the error. */
bool fuzz_outcome(bool succeeded, GError **error);

void fuzz_require_same(struct cfs_span actual, struct cfs_span wanted);

/* The bytes for a string of hex digits. */
GBytes *fuzz_unhex(const char *digits);
