#include "cartfs/image/snes.h"

#include "support/dumps.h"

/* The offset that the console reads at `at`, in an address space of `space` bytes. */
static size_t mirrored(size_t at, size_t size, size_t space)
{
    size_t base = 0;
    for (size_t half = space / 2; at >= size; half /= 2) {
        if (at >= half && size > half) {
            base += half;
            size -= half;
        }
        at %= half;
    }
    return base + at;
}

/* Fills in the header of a copy, and adds up every byte of the address space. */
static uint16_t model_checksum(struct cfs_span image, size_t header)
{
    g_autofree uint8_t *copy = g_memdup2(image.data, image.size);
    uint8_t size_byte = 0;
    while ((size_t)1024 << size_byte < image.size) {
        size_byte++;
    }
    copy[header + 0x17] = size_byte;
    cfs_put_int(copy + header + 0x1C, 4, CFS_BIG_ENDIAN, 0xFFFF0000);
    size_t space = (size_t)1024 << size_byte;
    unsigned sum = 0;
    for (size_t at = 0; at < space; at++) {
        sum += copy[mirrored(at, image.size, space)];
    }
    return (uint16_t)sum;
}

TEST(the_checksum_is_the_sum_of_the_mirrored_image_at_any_size)
{
    struct cfs_span noise = dump_noise(1, 0x50000);
    for (size_t i = 0; i < 64; i++) {
        struct cfs_span image = cfs_span_slice(noise, 0, 0x10000 + i * 0x1000 + (i % 5 / 4) * i);
        ck_assert_uint_eq(cfs_snes_checksum(image, CFS_MAPPING_HIROM),
                          model_checksum(image, 0xFFC0));
        ck_assert_uint_eq(cfs_snes_checksum(image, CFS_MAPPING_LOROM),
                          model_checksum(image, 0x7FC0));
    }
}

TEST(the_last_byte_counts_twice_in_768_kib_and_four_times_in_640)
{
    struct cfs_span three = dump_with(dump_filled(0, 0), 0xBFFFF, test_hex("01"));
    struct cfs_span five = dump_with(dump_filled(0, 0), 0x9FFFF, test_hex("01"));
    ck_assert_uint_eq(cfs_snes_checksum(three, CFS_MAPPING_HIROM), 0x1FE + 0x0A + 2);
    ck_assert_uint_eq(cfs_snes_checksum(five, CFS_MAPPING_HIROM), 0x1FE + 0x0A + 4);
}

TEST(the_size_byte_rounds_up)
{
    ck_assert_uint_eq(cfs_snes_size_byte(0), 0);
    ck_assert_uint_eq(cfs_snes_size_byte(512 << 10), 0x09);
    ck_assert_uint_eq(cfs_snes_size_byte((512 << 10) + 1), 0x0A);
    ck_assert_uint_eq(cfs_snes_size_byte(1 << 20), 0x0A);
    ck_assert_uint_eq(cfs_snes_size_byte(3 << 20), 0x0C);
    ck_assert_uint_eq(cfs_snes_size_byte(6 << 20), 0x0D);
}

TEST(a_header_is_recognised_with_any_one_sign_spoiled)
{
    static const size_t signs[] = {0xFFC0, 0xFFD5, 0xFFDE, 0xFFFD};
    struct cfs_span image = dump_image(CFS_PLATFORM_SNES, 0x20000);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        ck_assert(cfs_hirom.recognise(dump_with(image, signs[i], test_hex("00"))));
    }
}

TEST(a_lorom_header_is_recognised)
{
    struct cfs_span header = cfs_span_from(dump_image(CFS_PLATFORM_SNES, 0x10000), 0xFFC0);
    struct cfs_span image =
        dump_with(dump_noise(1, 0x8000), 0x7FC0, dump_with(header, 0x15, test_hex("20")));
    UNWRAPPED rom = dump_unwrap(dump_headered("04", image), CFS_PLATFORM_DETECT);
    assert_same_bytes(rom.image, image);
}

TEST(the_cartridge_header_tells_of_a_copier_header_whatever_the_length)
{
    static const size_t appended[] = {1, 128, 512, 1300, 1536};
    for (size_t i = 0; i < G_N_ELEMENTS(appended); i++) {
        struct cfs_span image = dump_image(CFS_PLATFORM_SNES, 0x20000 + appended[i]);
        struct cfs_span file = dump_headered("1000", image);
        UNWRAPPED bare = dump_unwrap(image, CFS_PLATFORM_DETECT);
        UNWRAPPED headered = dump_unwrap(file, CFS_PLATFORM_DETECT);
        assert_same_bytes(bare.image, image);
        assert_same_bytes(headered.image, image);
        assert_same_bytes(dump_wrap(&headered, image), file);
    }
}

TEST(the_map_mode_chooses_between_two_copies_of_a_header)
{
    struct cfs_span high = dump_image(CFS_PLATFORM_SNES, 0x10000);
    high = dump_with(high, 0x7FC0, cfs_span_from(high, 0xFFC0));
    struct cfs_span low =
        dump_with(dump_with(high, 0x7FD5, test_hex("20")), 0xFFD5, test_hex("20"));

    ck_assert(cfs_console_fits(&cfs_hirom, high));
    ck_assert(!cfs_console_fits(&cfs_lorom, high));
    ck_assert_int_eq(cfs_snes_mapping(low), CFS_MAPPING_LOROM);
    ck_assert(!cfs_console_fits(&cfs_hirom, low));
}

TEST(a_copier_header_states_the_new_size_only_if_it_stated_the_old)
{
    struct cfs_span image = dump_image(CFS_PLATFORM_SNES, 0x20000);
    struct cfs_span grown = dump_with(image, 0x2FFFF, test_hex("ff"));
    UNWRAPPED counted = dump_unwrap(dump_headered("1000 30", image), CFS_PLATFORM_DETECT);
    UNWRAPPED other = dump_unwrap(dump_headered("4741 4d", image), CFS_PLATFORM_DETECT);
    assert_same_bytes(dump_wrap(&counted, grown), dump_headered("1800 30", grown));
    assert_same_bytes(dump_wrap(&other, grown), dump_headered("4741 4d", grown));
}

TEST(split_and_interleaved_dumps_are_refused_by_name)
{
    struct cfs_span image = dump_image(CFS_PLATFORM_SNES, 0x10000);
    assert_unwrap_fails(dump_headered("0800 40 0000000000 aabb04", image), CFS_PLATFORM_DETECT,
                        CFS_ERROR_UNSUPPORTED, "split SNES");
    struct cfs_span exchanged =
        dump_with(cfs_span_from(image, 0x8000), 0x8000, cfs_span_slice(image, 0, 0x8000));
    assert_unwrap_fails(exchanged, CFS_PLATFORM_DETECT, CFS_ERROR_UNSUPPORTED, "interleaved SNES");
}
