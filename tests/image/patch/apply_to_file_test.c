#include "support/patches.h"

static struct cfs_span original(void)
{
    return dump_image(CFS_PLATFORM_SNES, 0x10000);
}

static struct cfs_span edited(void)
{
    return dump_with(original(), 0x1000, CFS_SPAN_TEXT("edited"));
}

static struct cfs_span headered(struct cfs_span image)
{
    return dump_headered("0800", image);
}

static struct cfs_span apply(struct cfs_span patch, struct cfs_span file, enum cfs_ips_base base,
                             GError **error)
{
    g_autoptr(GBytes) bytes = cfs_span_copy(file);
    GBytes *patched = cfs_patch_apply_to_file(patch, bytes, base, error);
    return patched ? test_keep(patched) : (struct cfs_span){0};
}

TEST_WITH(a_patch_for_the_image_keeps_the_files_form, .repeat = 3)
{
    struct cfs_span patch = patch_created((enum cfs_patch_format)_i, original(), edited());
    assert_same_bytes(apply(patch, original(), CFS_IPS_BASE_IMAGE, NULL), edited());
    assert_same_bytes(apply(patch, headered(original()), CFS_IPS_BASE_IMAGE, NULL),
                      headered(edited()));
}

TEST_WITH(a_patch_that_counts_the_header_applies_even_inside_a_zip, .repeat = 3)
{
    enum cfs_patch_format format = (enum cfs_patch_format)_i;
    struct cfs_span patch = patch_created(format, headered(original()), headered(edited()));
    test_write("game.smc", headered(original()));
    sh("zip old.zip game.smc");
    enum cfs_ips_base base = format == CFS_PATCH_IPS ? CFS_IPS_BASE_FILE : CFS_IPS_BASE_IMAGE;
    test_write("new.zip", apply(patch, test_read("old.zip"), base, NULL));
    sh("unzip -o new.zip");
    assert_same_bytes(test_read("game.smc"), headered(edited()));
}

TEST(a_refusal_looks_through_the_header)
{
    struct cfs_span bare = patch_created(CFS_PATCH_BPS, original(), edited());
    struct cfs_span whole = patch_created(CFS_PATCH_BPS, headered(original()), headered(edited()));
    const struct {
        struct cfs_span patch, file;
        const char *reason;
    } cases[] = {
        {bare, headered(edited()), "already patched"},
        {whole, headered(edited()), "already patched"},
        {whole, original(), "a copy with the copier header"},
        {bare, headered(dump_image(CFS_PLATFORM_SNES, 0x20000)), "and 131072 bytes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        apply(cases[i].patch, cases[i].file, CFS_IPS_BASE_IMAGE, &error);
        assert_error(error, CFS_ERROR_INVALID, cases[i].reason);
    }
}
