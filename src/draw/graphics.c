#include "cartfs/draw/graphics.h"

const struct cfs_entry_format cfs_gba_entry = {0x03FF, 0xF000, 0x0400, 0x0800, 0};
const struct cfs_entry_format cfs_snes_entry = {0x03FF, 0x1C00, 0x4000, 0x8000, 0x2000};

uint8_t cfs_tile_pixel(const struct cfs_pixel_format *format, struct cfs_span tile, uint32_t x,
                       uint32_t y)
{
    uint32_t pixel = format->fixed_bits;
    if (format->layout == CFS_PIXELS_PACKED) {
        return (uint8_t)(pixel | (cfs_span_u8(tile, 4 * y + x / 2) >> 4 * (x % 2) & 0xF));
    }
    /* The rows of two planes alternate. A last plane with no partner has its rows together. */
    for (uint32_t plane = 0; plane < format->depth; plane++) {
        bool is_paired = (plane | 1) < format->depth;
        uint32_t at = plane / 2 * 2 * CFS_TILE_SIDE + (is_paired ? 2 * y + plane % 2 : y);
        pixel |= (cfs_span_u8(tile, at) >> (CFS_TILE_SIDE - 1 - x) & 1U) << plane;
    }
    return (uint8_t)pixel;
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
