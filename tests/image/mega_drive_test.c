#include "cartfs/image/mega_drive.h"

#include "support/dumps.h"

/* Each block becomes its odd bytes, then its even ones. */
static struct cfs_span interleaved(struct cfs_span image, size_t block)
{
    GByteArray *out = g_byte_array_new();
    for (size_t start = 0; start < image.size; start += block) {
        for (size_t at = 1; at < block; at += 2) {
            cfs_append(out, cfs_span_slice(image, start + at, 1));
        }
        for (size_t at = 0; at < block; at += 2) {
            cfs_append(out, cfs_span_slice(image, start + at, 1));
        }
    }
    return test_keep(g_byte_array_free_to_bytes(out));
}

TEST(the_sum_is_that_of_big_endian_words_at_any_length_and_alignment)
{
    struct cfs_span noise = dump_noise(1, 3000);
    for (size_t size = 0; size < 2900; size += 37) {
        struct cfs_span words = cfs_span_slice(noise, size % 7, size);
        unsigned sum = 0;
        for (size_t at = 0; at < size; at++) {
            sum += words.data[at] * (at % 2 ? 1u : 256u);
        }
        ck_assert_uint_eq(cfs_mega_drive_sum(words), sum % 0x10000);
    }
}

TEST_WITH(every_form_gives_the_same_image_and_wraps_back, .repeat = 2)
{
    struct cfs_span image = dump_image(CFS_PLATFORM_MEGA_DRIVE, 0xC000);
    image = _i ? dump_with(image, 0x100, CFS_SPAN_TEXT(" SEGA")) : image;
    test_write("plain", image);
    sh("dd conv=swab if=plain of=swapped");
    const struct {
        const char *description;
        struct cfs_span file;
    } forms[] = {
        {"plain", image},
        {"byte-swapped", test_read("swapped")},
        {"copier header", dump_headered("07", image)},
        {"SMD", dump_headered("0303 00 0000000000 aabb06", interleaved(image, 0x4000))},
        {"SMD", dump_headered("00", interleaved(image, 0x4000))},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        UNWRAPPED rom = dump_unwrap(forms[i].file, CFS_PLATFORM_DETECT);
        assert_same_bytes(dump_wrap(&rom, image), forms[i].file);
        assert_same_bytes(rom.image, image);
        ck_assert_int_eq(cfs_container_platform(rom.container), CFS_PLATFORM_MEGA_DRIVE);
        ck_assert_str_eq(cfs_container_describe(rom.container), forms[i].description);
    }
}

TEST(a_grown_smd_is_padded_to_whole_blocks_and_counts_them)
{
    struct cfs_span image = dump_image(CFS_PLATFORM_MEGA_DRIVE, 0x4000);
    UNWRAPPED rom =
        dump_unwrap(dump_headered("0103", interleaved(image, 0x4000)), CFS_PLATFORM_DETECT);
    struct cfs_span grown = dump_with(image, 0x4000, test_hex("123456"));
    struct cfs_span padded = dump_with(dump_filled(0xFF, 0x8000), 0, grown);
    assert_same_bytes(dump_wrap(&rom, grown), dump_headered("0203", interleaved(padded, 0x4000)));
}

TEST(a_named_platform_undoes_an_smd_with_no_console_name)
{
    struct cfs_span image = dump_noise(1, 0x8000);
    UNWRAPPED rom =
        dump_unwrap(dump_headered("00", interleaved(image, 0x4000)), CFS_PLATFORM_MEGA_DRIVE);
    assert_same_bytes(rom.image, image);
}

TEST(split_cut_and_wholly_interleaved_dumps_are_refused_by_name)
{
    struct cfs_span image = dump_image(CFS_PLATFORM_MEGA_DRIVE, 0x8000);
    struct cfs_span blocks = interleaved(image, 0x4000);
    assert_unwrap_fails(dump_headered("0203 40 0000000000 aabb06", blocks), CFS_PLATFORM_DETECT,
                        CFS_ERROR_UNSUPPORTED, "split SMD");
    assert_unwrap_fails(dump_headered("02", cfs_span_slice(blocks, 0, 0x4010)), CFS_PLATFORM_DETECT,
                        CFS_ERROR_DAMAGED, "ends 16 bytes into");
    assert_unwrap_fails(interleaved(image, image.size), CFS_PLATFORM_DETECT, CFS_ERROR_UNSUPPORTED,
                        "interleaved as a whole");
}
