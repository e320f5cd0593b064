/* The formats in which consoles store 8x8 tiles, tilemap entries and colours. */
#pragma once

#include "cartfs/draw/picture.h"

enum {
    CFS_TILE_SIDE = 8,
    CFS_LARGEST_TILE = 64, /* bytes, at eight bits a pixel */
    CFS_PALETTE_ROW = 16,  /* colours */
};

enum cfs_pixel_layout {
    CFS_PIXELS_PACKED,      /* row by row, the left pixel in a byte's low bits, as on the GBA */
    CFS_PIXELS_PLANAR,      /* the SNES's bitplanes, interleaved in pairs */
    CFS_PIXELS_PACKED_HIGH, /* the left pixel in the high bits, as on the Mega Drive */
    CFS_PIXELS_PLANES,      /* the NES's bitplanes, one after the other */
};

struct cfs_pixel_format {
    enum cfs_pixel_layout layout;
    uint8_t depth;      /* bits that are stored for each pixel: 1, 2, 4 or 8, or any if planar */
    uint8_t fixed_bits; /* bits that are not stored, and are set in every pixel */
};

/* The number of bytes in a tile. */
static inline uint32_t cfs_tile_size(const struct cfs_pixel_format *format)
{
    return CFS_TILE_SIDE * format->depth;
}

/* A tile with a byte for each pixel. */
struct cfs_tile {
    uint8_t pixels[CFS_TILE_SIDE][CFS_TILE_SIDE]; /* by row, then column */
};

/* The tile at the start of `stored`. Missing bytes read as 0. */
struct cfs_tile cfs_tile_decode(const struct cfs_pixel_format *format, struct cfs_span stored);

/* Writes cfs_tile_size bytes, which hold the low `depth` bits of each pixel of an 8x8 canvas. */
void cfs_tile_encode(const struct cfs_pixel_format *format, struct cfs_canvas tile,
                     uint8_t *stored);

/* A tilemap entry is a 16-bit word that selects an 8x8 tile and says how to show it. Each member
 * is the mask of one field, or 0 if the console has no such field. */
struct cfs_entry_format {
    uint16_t tile, palette_row, flip_x, flip_y, priority;
};

extern const struct cfs_entry_format cfs_gba_entry, cfs_snes_entry, cfs_mega_drive_entry;

/* Each stores a colour in two bytes. */
enum cfs_colour_format {
    CFS_COLOURS_BGR555,         /* SNES and GBA, scaled so that 31 is shown as 255 */
    CFS_COLOURS_BGR555_TIMES_8, /* the same, but 31 is shown as 248 */
    CFS_COLOURS_MEGA_DRIVE,     /* big-endian 0BGR; the top three bits of each digit count */
};

/* Colour number `index` of a stored palette; black if the palette is too short. */
struct cfs_colour cfs_palette_colour(enum cfs_colour_format format, struct cfs_span palette,
                                     size_t index);

/* Stores the top bits of each channel in the two bytes at `word`, and keeps its unused bits. */
void cfs_palette_put_colour(enum cfs_colour_format format, uint8_t *word, struct cfs_colour colour);
