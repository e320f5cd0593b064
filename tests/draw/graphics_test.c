/* Each expected value is worked out from the format's definition. */
#include "cartfs/draw/graphics.h"

#include "support/test.h"

/* A row of a tile's pixels, as a hex digit for each. */
static uint32_t row_of(struct cfs_pixel_format format, struct cfs_span tile, uint32_t y)
{
    uint32_t row = 0;
    for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
        row = row << 4 | cfs_tile_pixel(&format, tile, x, y);
    }
    return row;
}

static uint32_t rgb_of(enum cfs_colour_format format, const char *hex, size_t index)
{
    struct cfs_colour colour = cfs_palette_colour(format, test_hex(hex), index);
    return (uint32_t)(colour.red << 16 | colour.green << 8 | colour.blue);
}

TEST(a_packed_tile_has_its_left_pixel_in_the_low_nibble)
{
    struct cfs_pixel_format packed = {CFS_PIXELS_PACKED, 4, 0};
    struct cfs_span two_rows = test_hex("10325476 98badcfe");

    ck_assert_uint_eq(row_of(packed, two_rows, 0), 0x01234567);
    ck_assert_uint_eq(row_of(packed, two_rows, 1), 0x89ABCDEF);
    ck_assert_uint_eq(row_of(packed, two_rows, 2), 0);
}

TEST(bitplanes_come_in_pairs_and_an_odd_one_stands_alone)
{
    struct cfs_span tile = test_hex("0000 8040 0000 0000 0000 0000 0000 0000"
                                    "0001 2010 0000 0000 0000 0000 0000 0000");

    ck_assert_uint_eq(row_of((struct cfs_pixel_format){CFS_PIXELS_PLANAR, 4, 0}, tile, 1),
                      0x12480000);
    ck_assert_uint_eq(row_of((struct cfs_pixel_format){CFS_PIXELS_PLANAR, 3, 0}, tile, 1),
                      0x12000004);
    ck_assert_uint_eq(row_of((struct cfs_pixel_format){CFS_PIXELS_PLANAR, 2, 8}, tile, 1),
                      0x9A888888);
}

TEST(each_colour_format_is_scaled_to_eight_bits)
{
    ck_assert_uint_eq(rgb_of(CFS_COLOURS_BGR555, "0000 1f06", 1), 0xFF8408);
    ck_assert_uint_eq(rgb_of(CFS_COLOURS_BGR555_TIMES_8, "0000 1f06", 1), 0xF88008);
    ck_assert_uint_eq(rgb_of(CFS_COLOURS_MEGA_DRIVE, "0000 038e", 1), 0xFF9124);
}

TEST(a_colour_past_the_end_of_a_palette_is_black)
{
    ck_assert_uint_eq(rgb_of(CFS_COLOURS_BGR555, "ff7f ff", 1), 0);
}
