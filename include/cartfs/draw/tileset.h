/* A tileset says how to draw the tiles that a map's cells select. A game declares which assets hold
 * its graphics and in what formats, and this layer does the drawing. Making a tileset is cheap: it
 * reads nothing. Any asset in it may be NULL or damaged, and is then drawn as if it were empty. */
#pragma once

#include "cartfs/catalog/catalog.h"
#include "cartfs/draw/graphics.h"

/* Stands in for a tile's number where a cell is empty. */
#define CFS_NO_TILE UINT32_MAX

/* An asset that holds the 8x8 tiles numbered from `first` to `first + count - 1`. */
struct cfs_tile_source {
    const struct cfs_asset *asset;
    uint32_t first, count;
};

/* An asset that defines 16x16 tiles, each as four little-endian tilemap entries in reading order.
 */
struct cfs_metatiles {
    const struct cfs_entry_format *format; /* NULL if the tileset's tiles are the 8x8 ones */
    const struct cfs_asset *asset;
    uint32_t first; /* the metatile that is the tileset's tile 0 */
    bool hides_low_priority, hides_high_priority;
};

struct cfs_palette {
    const struct cfs_asset *asset;
    enum cfs_colour_format format;
};

struct cfs_tileset {
    char name[24]; /* identifies it in a .tmx, so it is unique among those of an image */
    uint32_t tile_width, tile_height;
    uint32_t other_side; /* unless 0, a .tmx made with or without the game's art has this size */
    uint32_t count, columns; /* of its sheet */

    struct cfs_pixel_format pixels;
    struct cfs_tile_source sources[2]; /* where both hold a tile, the second one counts */
    /* Unless 0, each source starts with a table of this size, before its pixels. The table has a
     * byte for each tile, which is ORed into the tile's pixels to select its palette row. */
    uint32_t row_table_size;
    struct cfs_metatiles metatiles;
    struct cfs_palette palette;

    /* The functions are optional, for what the members above cannot describe. */

    /* Replaces `sources` and `pixels`, for 8x8 tiles that are in no asset. Copies the tile to
     * `bytes` and returns its format, or returns NULL if there is no such tile. */
    const struct cfs_pixel_format *(*read_tile)(const struct cfs_tileset *tileset, uint32_t number,
                                                uint8_t bytes[CFS_LARGEST_TILE]);

    /* Replaces all the graphics, as in a diagram. `canvas` is blank and has the tile's size.
     * `tile` may be any number, even one past the sheet. */
    void (*paint)(const struct cfs_tileset *tileset, uint32_t tile, struct cfs_canvas canvas);

    /* Changes any of the CFS_COLOUR_COUNT colours after `palette` has been loaded into them. */
    void (*set_colours)(const struct cfs_tileset *tileset, struct cfs_colour *colours);

    /* What a tile is in the game, such as "gold door", for Tiled and `diff --cells`; NULL if that
     * is not known. `tile` may be any number. The caller frees the result. */
    char *(*tile_name)(const struct cfs_tileset *tileset, uint32_t tile);

    /* For the use of those functions; this layer never reads them. */
    const void *detail;
    struct {
        const cfs_catalog *catalog;
        const struct cfs_asset *asset;
        struct cfs_span bytes;
    } context;
};

/* A tileset that shows each colour of a palette as a square. */
struct cfs_tileset cfs_tileset_of_swatches(struct cfs_palette palette, uint32_t columns);

/* Fills in all CFS_COLOUR_COUNT colours. Those that the palette lacks are black, and a tileset
 * with neither a palette nor `set_colours` is grey. */
void cfs_tileset_colours(const struct cfs_tileset *tileset, struct cfs_colour *colours);

/* A picture of all of its tiles, row by row. */
cfs_picture *cfs_tileset_draw_sheet(const struct cfs_tileset *tileset, GError **error);

/* An empty, opaque picture in the tileset's colours. Its size is given in tiles. */
cfs_picture *cfs_tileset_new_picture(const struct cfs_tileset *tileset, uint32_t columns,
                                     uint32_t rows, GError **error);

/* Draws `columns` times `rows` tiles over what the canvas holds. */
void cfs_tileset_draw(const struct cfs_tileset *tileset, const uint32_t *tiles, uint32_t columns,
                      uint32_t rows, struct cfs_canvas canvas);
