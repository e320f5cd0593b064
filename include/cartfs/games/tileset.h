/* A tileset is a recipe for drawing tiles by number. Making one draws nothing. */
#pragma once

#include "cartfs/catalog/catalog.h"
#include "cartfs/games/picture.h"

/* In place of a tile's number: nothing is there. */
#define CFS_NO_TILE UINT32_MAX

struct cfs_tileset {
    char name[24]; /* tilesets of one image that look different are named differently */
    uint32_t tile_width, tile_height;
    uint32_t count, columns; /* of its sheet */

    /* Draws on a blank canvas of the tile's size. Takes any number, also one past the sheet. */
    void (*paint)(const struct cfs_tileset *tileset, uint32_t tile, struct cfs_canvas canvas);

    /* Sets those of the CFS_COLOUR_COUNT colours that are not black. */
    void (*colour)(const struct cfs_tileset *tileset, struct cfs_colour *colours);

    /* Whatever those two need. What is missing or damaged is an empty span, which reads as 0. */
    struct cfs_span palette;
    struct cfs_span sources[3];
    uint32_t variant;
    const cfs_catalog *catalog;
    const struct cfs_asset *asset;
};

/* All of its tiles, row by row. */
cfs_picture *cfs_tileset_draw_sheet(const struct cfs_tileset *tileset, GError **error);

/* An empty, opaque picture in its colours, with room for so many tiles. */
cfs_picture *cfs_tileset_new_picture(const struct cfs_tileset *tileset, uint32_t columns,
                                     uint32_t rows, GError **error);

/* Draws `columns` times `rows` tiles over what the canvas holds. */
void cfs_tileset_draw(const struct cfs_tileset *tileset, const uint32_t *tiles, uint32_t columns,
                      uint32_t rows, struct cfs_canvas canvas);

/* A square of colour for each of the palette's words. `colour` is as above. */
struct cfs_tileset cfs_tileset_of_swatches(struct cfs_span palette, uint32_t columns,
                                           void (*colour)(const struct cfs_tileset *tileset,
                                                          struct cfs_colour *colours));

/* A `colour` for a palette of little-endian 15-bit words. */
void cfs_tileset_colour_15_bits(const struct cfs_tileset *tileset, struct cfs_colour *colours);

/* A pixel of an 8x8 tile that has two in each byte, the left one in the low nibble. */
static inline uint8_t cfs_packed_pixel(struct cfs_span tile, uint32_t x, uint32_t y)
{
    return cfs_span_u8(tile, 4 * y + x / 2) >> 4 * (x % 2) & 0xF;
}
