#include "support/patches.h"

#include "cartfs/image/patch/frame.h"

struct cfs_span patch_applied(struct cfs_span patch, struct cfs_span source)
{
    g_autoptr(GError) error = NULL;
    GBytes *target = cfs_patch_apply(patch, source, &error);
    assert_no_error(error);
    return test_keep(target);
}

struct cfs_span patch_created(enum cfs_patch_format format, struct cfs_span source,
                              struct cfs_span target)
{
    g_autoptr(GError) error = NULL;
    GBytes *created = cfs_patch_create(format, source, target, &error);
    assert_no_error(error);
    struct cfs_span patch = test_keep(created);
    assert_same_bytes(patch_applied(patch, source), target);
    return patch;
}

struct cfs_span patch_with_checksums(const char *digits, struct cfs_span source,
                                     struct cfs_span target)
{
    GByteArray *patch = g_byte_array_new();
    cfs_append(patch, test_hex(digits));
    return test_keep(cfs_frame_finish(patch, source, target));
}
