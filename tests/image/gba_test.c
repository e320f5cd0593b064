#include "cartfs/image/gba.h"

#include "support/dumps.h"

TEST(the_complement_of_a_retail_header_is_its_published_value)
{
    struct cfs_span image = dump_with(dump_noise(1, 0xC0), CFS_GBA_TITLE,
                                      CFS_SPAN_TEXT("FIREEMBLEM2EBE8E01\x96\0\0\0\0\0\0\0\0\0\0"));
    ck_assert_uint_eq(cfs_gba_complement(image), 0x9D);
    ck_assert_uint_eq(cfs_gba_complement(dump_with(image, CFS_GBA_VERSION, test_hex("01"))), 0x9C);
}

TEST(a_rom_may_be_32_mib_and_no_longer)
{
    struct cfs_span file = dump_with(dump_image(CFS_PLATFORM_GBA, 0xC0), 32 << 20, test_hex("ff"));
    UNWRAPPED full = dump_unwrap(cfs_span_slice(file, 0, 32 << 20), CFS_PLATFORM_DETECT);
    ck_assert_uint_eq(full.image.size, 32 << 20);
    assert_unwrap_fails(file, CFS_PLATFORM_DETECT, CFS_ERROR_TOO_BIG, "32 MiB");
}
