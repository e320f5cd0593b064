/* Each expected value is worked out from the format's definition. */
#include "cartfs/draw/graphics.h"

#include "support/test.h"

/* A row of a tile's pixels, as a hex digit for each. */
static uint32_t row_of(struct cfs_pixel_format format, struct cfs_span tile, uint32_t y)
{
    uint32_t row = 0;
    for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
        row = row << 4 | cfs_tile_decode(&format, tile).pixels[y][x];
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

TEST(the_nes_keeps_each_bitplane_apart)
{
    struct cfs_span tile = test_hex("00a0000000000000 0060000000000000");
    ck_assert_uint_eq(row_of((struct cfs_pixel_format){CFS_PIXELS_PLANES, 2, 0}, tile, 1),
                      0x12300000);
}

/* Reading is checked against the definitions above, so this checks writing. */
TEST_WITH(a_tile_that_is_decoded_and_encoded_has_the_same_bytes, .repeat = CFS_PIXELS_PLANES + 1)
{
    struct cfs_span tile =
        test_hex("0123456789abcdef f1e2d3c4b5a69788 13579bdf02468ace 0f1e2d3c4b5a6978");
    for (uint8_t depth = 1; depth <= 4; depth *= 2) {
        const struct cfs_pixel_format format = {(enum cfs_pixel_layout)_i, depth, 0};
        uint8_t copy[CFS_LARGEST_TILE];
        memset(copy, 0x5A, sizeof copy);
        struct cfs_tile decoded = cfs_tile_decode(&format, tile);
        cfs_tile_encode(&format, (struct cfs_canvas){(uint8_t *)decoded.pixels, 8, 8, 8}, copy);
        ck_assert_mem_eq(copy, tile.data, cfs_tile_size(&format));
    }
}

TEST(a_mega_drive_colour_is_cut_to_three_bits_and_keeps_its_unused_ones)
{
    uint8_t word[] = {0xF1, 0x11};
    cfs_palette_put_colour(CFS_COLOURS_MEGA_DRIVE, word, (struct cfs_colour){36, 146, 255, 255});
    assert_same_bytes(CFS_SPAN(word), test_hex("ff93"));
}
