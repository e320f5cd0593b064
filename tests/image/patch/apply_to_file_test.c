#include "cartfs/image/snes.h"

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

TEST_WITH(a_patch_that_counts_a_header_of_zeros_applies_to_a_bare_rom, .repeat = 3)
{
    enum cfs_patch_format format = (enum cfs_patch_format)_i;
    struct cfs_span grown = dump_with(edited(), 0x17FFF, test_hex("ff"));
    struct cfs_span patch =
        patch_created(format, dump_headered("00", original()), dump_headered("03", grown));
    enum cfs_ips_base base = format == CFS_PATCH_IPS ? CFS_IPS_BASE_FILE : CFS_IPS_BASE_IMAGE;

    assert_same_bytes(apply(patch, original(), base, NULL), grown);
}

TEST(only_a_snes_rom_is_given_a_header_for_a_patch)
{
    struct cfs_span rom = dump_image(CFS_PLATFORM_MEGA_DRIVE, 0x10000);
    struct cfs_span hack = dump_with(rom, 0x1000, CFS_SPAN_TEXT("edited"));
    struct cfs_span patch = patch_created(CFS_PATCH_IPS, rom, hack);

    assert_same_bytes(apply(patch, rom, CFS_IPS_BASE_FILE, NULL), hack);
}

static struct cfs_span with_right_checksum(struct cfs_span image)
{
    uint32_t sum = cfs_snes_checksum(image, CFS_MAPPING_HIROM);
    uint8_t pair[4];
    cfs_put_int(pair, sizeof pair, CFS_LITTLE_ENDIAN, sum << 16 | (sum ^ 0xFFFF));
    return dump_with(image, 0xFFDC, CFS_SPAN(pair));
}

TEST_WITH(an_ips_patch_whose_checksum_fits_only_the_other_reading_is_refused, .repeat = 2)
{
    struct cfs_span hack = with_right_checksum(edited());
    struct cfs_span bare = patch_created(CFS_PATCH_IPS, original(), hack);
    struct cfs_span whole = patch_created(CFS_PATCH_IPS, headered(original()), headered(hack));
    struct cfs_span file = _i ? headered(original()) : original();
    g_autoptr(GError) error = NULL;

    apply(whole, file, CFS_IPS_BASE_IMAGE, &error);
    assert_error(error, CFS_ERROR_INVALID, "apply it with --with-header");
    g_clear_error(&error);
    apply(bare, file, CFS_IPS_BASE_FILE, &error);
    assert_error(error, CFS_ERROR_INVALID, "apply it without --with-header");

    assert_same_bytes(apply(whole, file, CFS_IPS_BASE_FILE, NULL), _i ? headered(hack) : hack);
    assert_same_bytes(apply(bare, file, CFS_IPS_BASE_IMAGE, NULL), _i ? headered(hack) : hack);
}
