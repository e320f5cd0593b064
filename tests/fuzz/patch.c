/* The input is a patch for one small source. BPS and UPS come without their footer, which the
 * target adds so that the fuzzer gets past the checksums. */
#include "cartfs/image/patch.h"

#include "cartfs/image/patch/frame.h"

#include "fuzz/target.h"

enum {
    FOOTER_SIZE = 12
};

#define SOURCE CFS_SPAN_TEXT("The source: 0123456789, then 0123456789 again, and ..............")
#define TARGET                                                                                     \
    CFS_SPAN_TEXT("The target: 0123456789, and .............. then zzzzzzzzzzzzzzzzzzzzzz")

static void require_round_trip(enum cfs_patch_format format, struct cfs_span source,
                               struct cfs_span target)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) patch = cfs_patch_create(format, source, target, &error);
    g_assert_no_error(error);
    g_autoptr(GBytes) made = cfs_patch_apply(cfs_span_of(patch), source, &error);
    g_assert_no_error(error);
    fuzz_require_same(cfs_span_of(made), target);
}

static bool run(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    enum cfs_patch_format format = CFS_PATCH_IPS;
    bool known = cfs_patch_format_of(input, &format, NULL);
    if (known) { /* the input's two halves also serve as a pair of files */
        size_t cut = cfs_span_u8(input, input.size - 1) * input.size / UINT8_MAX;
        require_round_trip(format, cfs_span_slice(input, 0, cut), cfs_span_from(input, cut));
    }
    GByteArray *body = g_byte_array_new();
    cfs_append(body, input);
    g_autoptr(GBytes) patch = format == CFS_PATCH_IPS ? g_byte_array_free_to_bytes(body)
                                                      : cfs_frame_finish(body, SOURCE, TARGET);
    /* Both are copied to the heap at their exact size, so that a sanitizer sees any overread. */
    g_autoptr(GBytes) exact = cfs_span_copy(cfs_span_of(patch));
    g_autoptr(GBytes) file = cfs_span_copy(SOURCE);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) made =
        cfs_patch_apply_to_file(cfs_span_of(exact), file, CFS_IPS_BASE_IMAGE, &error);
    if (made && format != CFS_PATCH_IPS) {
        fuzz_require_same(cfs_span_of(made), TARGET);
    }
    return fuzz_outcome(made, &error);
}

static void seed(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    for (enum cfs_patch_format format = CFS_PATCH_BPS; format <= CFS_PATCH_UPS; format++) {
        g_autoptr(GBytes) patch = cfs_patch_create(format, SOURCE, TARGET, NULL);
        size_t size = g_bytes_get_size(patch) - (format == CFS_PATCH_IPS ? 0 : FOOTER_SIZE);
        fuzz_add_seed(seeds, cfs_span_slice(cfs_span_of(patch), 0, size));
    }
}

FUZZ_TARGET(patch, "patch", run, seed)
