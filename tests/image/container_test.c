#include "cartfs/image/gba.h"

#include "support/dumps.h"

TEST(a_plain_rom_is_recognised_and_never_copied)
{
    for (enum cfs_platform platform = CFS_PLATFORM_SNES; platform < CFS_PLATFORM_DETECT;
         platform++) {
        struct cfs_span file = dump_image(platform, 0x20000);
        UNWRAPPED rom = dump_unwrap(file, CFS_PLATFORM_DETECT);
        ck_assert_ptr_eq(dump_wrap(&rom, rom.image).data, file.data);
        ck_assert_int_eq(cfs_container_platform(rom.container), platform);
        ck_assert_str_eq(cfs_container_describe(rom.container), "plain");
    }
}

TEST(a_copier_header_is_set_aside_and_put_back_whole)
{
    struct cfs_span image = dump_image(CFS_PLATFORM_SNES, 0x20000);
    struct cfs_span file = dump_with(dump_noise(9, 512), 512, image);
    UNWRAPPED rom = dump_unwrap(file, CFS_PLATFORM_DETECT);
    assert_same_bytes(rom.image, image);
    assert_same_bytes(dump_wrap(&rom, rom.image), file);
}

TEST(only_a_snes_rom_loses_512_bytes_for_its_length)
{
    const size_t size = 0x20200;
    const struct cfs_span files[] = {
        dump_noise(5, size),
        dump_filled(0, size),
        dump_filled(0xFF, size),
        dump_filled('!', size),
        dump_image(CFS_PLATFORM_GBA, size),
        dump_image(CFS_PLATFORM_MEGA_DRIVE, size),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        UNWRAPPED file = dump_unwrap(files[i], CFS_PLATFORM_DETECT);
        assert_same_bytes(file.image, files[i]);
    }
}

TEST(a_sound_gba_header_outweighs_text_that_looks_like_a_snes_header)
{
    struct cfs_span text = cfs_span_from(dump_image(CFS_PLATFORM_SNES, 0x10000), 0xFFC0);
    struct cfs_span image = dump_with(dump_image(CFS_PLATFORM_GBA, 0x20000), 0x101C0, text);
    const uint8_t complement[] = {cfs_gba_complement(image)};
    image = dump_with(image, CFS_GBA_COMPLEMENT, CFS_SPAN(complement));

    UNWRAPPED rom = dump_unwrap(image, CFS_PLATFORM_DETECT);

    ck_assert_int_eq(cfs_container_platform(rom.container), CFS_PLATFORM_GBA);
}

TEST(a_named_platform_overrules_the_content)
{
    struct cfs_span noise = dump_noise(1, 0x20000);
    UNWRAPPED odd = dump_unwrap(dump_headered("00", noise), CFS_PLATFORM_SNES);
    assert_same_bytes(odd.image, noise);

    struct cfs_span headered = dump_headered("504b0304", dump_image(CFS_PLATFORM_SNES, 0x20000));
    UNWRAPPED flat = dump_unwrap(headered, CFS_PLATFORM_FLAT);
    assert_same_bytes(flat.image, headered);
}

TEST(a_file_too_short_for_a_header_wraps_back_on_any_platform)
{
    static const size_t sizes[] = {0, 1, 0x103, 512, 513};
    for (enum cfs_platform platform = 0; platform <= CFS_PLATFORM_DETECT; platform++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            struct cfs_span file = dump_noise(1, sizes[i]);
            UNWRAPPED rom = dump_unwrap(file, platform);
            assert_same_bytes(dump_wrap(&rom, rom.image), file);
        }
    }
}

TEST(other_archives_are_refused_by_name)
{
    assert_unwrap_fails(test_hex("377abcaf271c 0004"), CFS_PLATFORM_DETECT, CFS_ERROR_UNSUPPORTED,
                        "7z");
    assert_unwrap_fails(test_hex("526172211a07 0100"), CFS_PLATFORM_GBA, CFS_ERROR_UNSUPPORTED,
                        "RAR");
}
