#include "cartfs/draw/graphics.h"

const struct cfs_entry_format cfs_gba_entry = {0x03FF, 0xF000, 0x0400, 0x0800, 0};
const struct cfs_entry_format cfs_snes_entry = {0x03FF, 0x1C00, 0x4000, 0x8000, 0x2000};
const struct cfs_entry_format cfs_mega_drive_entry = {0x07FF, 0x6000, 0x0800, 0x1000, 0x8000};

static bool is_packed(const struct cfs_pixel_format *format)
{
    return format->layout == CFS_PIXELS_PACKED || format->layout == CFS_PIXELS_PACKED_HIGH;
}

/* The offset of the byte that holds row `y` of a bitplane. The SNES alternates the rows of two
 * planes, but keeps together those of a last plane that has no partner. */
static uint32_t plane_row(const struct cfs_pixel_format *format, uint32_t plane, uint32_t y)
{
    bool is_paired = format->layout == CFS_PIXELS_PLANAR && (plane | 1) < format->depth;
    return is_paired ? plane / 2 * 2 * CFS_TILE_SIDE + 2 * y + plane % 2
                     : plane * CFS_TILE_SIDE + y;
}

/* Where a packed pixel begins: eight times its byte's offset, plus its lowest bit. */
static uint32_t packed_bit(const struct cfs_pixel_format *format, uint32_t pixel)
{
    uint32_t bit = pixel * format->depth;
    return format->layout == CFS_PIXELS_PACKED ? bit : bit ^ (8U - format->depth);
}

/* Moves bit 7 - n of the byte to the lowest bit of byte n. The product is eight copies of the byte
 * that lie nine bits apart, so they never overlap. */
static uint64_t spread_bits(uint8_t byte)
{
    return byte * UINT64_C(0x8040201008040201) >> 7 & UINT64_C(0x0101010101010101);
}

struct cfs_tile cfs_tile_decode(const struct cfs_pixel_format *format, struct cfs_span stored)
{
    uint8_t bytes[CFS_LARGEST_TILE] = {0};
    if (stored.size > 0) {
        memcpy(bytes, stored.data, MIN(stored.size, cfs_tile_size(format)));
    }
    struct cfs_tile tile;
    for (uint32_t y = 0; y < CFS_TILE_SIDE; y++) {
        uint64_t row = 0; /* a byte for each pixel, with the leftmost in the lowest */
        if (is_packed(format)) {
            for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
                uint32_t bit = packed_bit(format, y * CFS_TILE_SIDE + x);
                uint64_t byte = bytes[bit / 8];
                row |= (byte >> bit % 8 & ((1U << format->depth) - 1)) << 8 * x;
            }
        } else {
            for (uint32_t plane = 0; plane < format->depth; plane++) {
                row |= spread_bits(bytes[plane_row(format, plane, y)]) << plane;
            }
        }
        for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
            tile.pixels[y][x] = (uint8_t)(row >> 8 * x) | format->fixed_bits;
        }
    }
    return tile;
}

void cfs_tile_encode(const struct cfs_pixel_format *format, struct cfs_canvas tile, uint8_t *stored)
{
    memset(stored, 0, cfs_tile_size(format));
    for (uint32_t y = 0; y < CFS_TILE_SIDE; y++) {
        for (uint32_t x = 0; x < CFS_TILE_SIDE; x++) {
            for (uint32_t plane = 0; plane < format->depth; plane++) {
                uint32_t bit = is_packed(format)
                                   ? packed_bit(format, y * CFS_TILE_SIDE + x) + plane
                                   : 8 * plane_row(format, plane, y) + CFS_TILE_SIDE - 1 - x;
                stored[bit / 8] |=
                    (uint8_t)(((unsigned)tile.pixels[y * tile.stride + x] >> plane & 1U)
                              << bit % 8);
            }
        }
    }
}

/* `channel` is 0 for red, 1 for green and 2 for blue. */
static uint8_t level_of(enum cfs_colour_format format, struct cfs_span word, uint32_t channel)
{
    if (format == CFS_COLOURS_MEGA_DRIVE) {
        return (uint8_t)((cfs_span_be16(word, 0) >> (4 * channel + 1) & 7) * UINT8_MAX / 7);
    }
    uint32_t level = cfs_span_le16(word, 0) >> 5 * channel & 0x1F;
    return (uint8_t)(level << 3 | (format == CFS_COLOURS_BGR555 ? level >> 2 : 0));
}

struct cfs_colour cfs_palette_colour(enum cfs_colour_format format, struct cfs_span palette,
                                     size_t index)
{
    struct cfs_span word = cfs_span_from(palette, 2 * index);
    return (struct cfs_colour){level_of(format, word, 0), level_of(format, word, 1),
                               level_of(format, word, 2), UINT8_MAX};
}

/* Tools widen a channel to eight bits in different ways, and all of them keep its top bits. */
void cfs_palette_put_colour(enum cfs_colour_format format, uint8_t *word, struct cfs_colour colour)
{
    struct cfs_span old = {word, 2};
    uint32_t red = colour.red, green = colour.green, blue = colour.blue;
    if (format == CFS_COLOURS_MEGA_DRIVE) {
        cfs_put_int(word, 2, CFS_BIG_ENDIAN,
                    (cfs_span_be16(old, 0) & 0xF111U) | red >> 5 << 1 | green >> 5 << 5 |
                        blue >> 5 << 9);
    } else {
        cfs_put_int(word, 2, CFS_LITTLE_ENDIAN,
                    (cfs_span_le16(old, 0) & 0x8000U) | red >> 3 | green >> 3 << 5 |
                        blue >> 3 << 10);
    }
}
