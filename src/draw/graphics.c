#include "cartfs/draw/graphics.h"

const struct cfs_entry_format cfs_gba_entry = {0x03FF, 0xF000, 0x0400, 0x0800, 0};
const struct cfs_entry_format cfs_snes_entry = {0x03FF, 0x1C00, 0x4000, 0x8000, 0x2000};
const struct cfs_entry_format cfs_mega_drive_entry = {0x07FF, 0x6000, 0x0800, 0x1000, 0x8000};

/* Where a tile keeps one bit of a pixel's value: eight times the byte's offset, plus the bit. */
static uint32_t locate_bit(const struct cfs_pixel_format *format, uint32_t x, uint32_t y,
                           uint32_t plane)
{
    if (format->layout == CFS_PIXELS_PLANAR || format->layout == CFS_PIXELS_PLANES) {
        /* The rows of two planes alternate. A last plane with no partner has its rows together. */
        bool is_paired = format->layout == CFS_PIXELS_PLANAR && (plane | 1) < format->depth;
        uint32_t at = is_paired ? plane / 2 * 2 * CFS_TILE_SIDE + 2 * y + plane % 2
                                : plane * CFS_TILE_SIDE + y;
        return 8 * at + CFS_TILE_SIDE - 1 - x;
    }
    uint32_t first = (y * CFS_TILE_SIDE + x) * format->depth;
    return (format->layout == CFS_PIXELS_PACKED ? first : first ^ (8U - format->depth)) + plane;
}

uint8_t cfs_tile_pixel(const struct cfs_pixel_format *format, struct cfs_span tile, uint32_t x,
                       uint32_t y)
{
    uint32_t pixel = format->fixed_bits;
    for (uint32_t plane = 0; plane < format->depth; plane++) {
        uint32_t bit = locate_bit(format, x, y, plane);
        pixel |= (cfs_span_u8(tile, bit / 8) >> bit % 8 & 1U) << plane;
    }
    return (uint8_t)pixel;
}

void cfs_tile_put_pixel(const struct cfs_pixel_format *format, uint8_t *tile, uint32_t x,
                        uint32_t y, uint8_t value)
{
    for (uint32_t plane = 0; plane < format->depth; plane++) {
        uint32_t bit = locate_bit(format, x, y, plane);
        tile[bit / 8] =
            (uint8_t)((tile[bit / 8] & ~(1U << bit % 8)) | (value >> plane & 1U) << bit % 8);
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
