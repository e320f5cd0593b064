/* Making and applying patches in tests. Results are valid until the test ends. */
#pragma once

#include "cartfs/image/patch.h"

#include "support/dumps.h"

struct cfs_span patch_applied(struct cfs_span patch, struct cfs_span source);

/* Also asserts that the patch gives `target`. */
struct cfs_span patch_created(enum cfs_patch_format format, struct cfs_span source,
                              struct cfs_span target);

/* A BPS or UPS patch: these hex digits, then a sound footer. */
struct cfs_span patch_with_checksums(const char *digits, struct cfs_span source,
                                     struct cfs_span target);

#define assert_apply_fails(patch, source, code, part)                                              \
    do {                                                                                           \
        g_autoptr(GError) error_ = NULL;                                                           \
        ck_assert_ptr_null(cfs_patch_apply(patch, source, &error_));                               \
        assert_error(error_, code, part);                                                          \
    } while (0)
