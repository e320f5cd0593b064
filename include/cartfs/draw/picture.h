/* Pictures of up to 256 colours, and drawing on them. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

enum {
    CFS_PICTURE_LIMIT = 4096 * 4096,  /* pixels */
    CFS_PICTURE_SIDE_LIMIT = 1000000, /* the most that libpng writes or reads */
    CFS_COLOUR_COUNT = 256,
    CFS_BACKDROP = 0, /* the colour of a new picture, and of a tile's transparent pixels */
};

struct cfs_colour {
    uint8_t red, green, blue, alpha;
};

/* A rectangle within a picture. Each pixel is a palette index. Drawing is clipped to the canvas. */
struct cfs_canvas {
    uint8_t *pixels;
    uint32_t width, height;
    size_t stride;
};

typedef struct cfs_picture {
    struct cfs_canvas canvas;
    struct cfs_colour colours[CFS_COLOUR_COUNT];
} cfs_picture;

/* Every pixel is CFS_BACKDROP, and the caller sets the colours. Fails if the size is empty or past
 * the limits. */
cfs_picture *cfs_picture_new(uint64_t width, uint64_t height, GError **error);
void cfs_picture_free(cfs_picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_picture, cfs_picture_free)

/* Puts `count` colours in the palette, in place of those that the fewest pixels have: nearly always
 * ones that none has. Gives their indexes. */
void cfs_picture_add_colours(cfs_picture *picture, const struct cfs_colour *colours,
                             uint8_t *indexes, size_t count);

/* As much of that rectangle as lies inside the canvas. */
struct cfs_canvas cfs_canvas_part(struct cfs_canvas canvas, uint32_t x, uint32_t y, uint32_t width,
                                  uint32_t height);

/* Cell number `index`, when the canvas is divided into rows of `columns` cells of that size. */
static inline struct cfs_canvas cfs_canvas_cell(struct cfs_canvas canvas, uint32_t index,
                                                uint32_t columns, uint32_t width, uint32_t height)
{
    return cfs_canvas_part(canvas, index % columns * width, index / columns * height, width,
                           height);
}

/* The canvas without `margin` pixels on each side. */
struct cfs_canvas cfs_canvas_inset(struct cfs_canvas canvas, uint32_t margin);

static inline void cfs_canvas_plot(struct cfs_canvas canvas, uint32_t x, uint32_t y, uint8_t colour)
{
    if (x < canvas.width && y < canvas.height) {
        canvas.pixels[y * canvas.stride + x] = colour;
    }
}

void cfs_canvas_fill(struct cfs_canvas canvas, uint8_t colour);

/* Copies the pixels of `top` onto the canvas, except those that are CFS_BACKDROP. */
void cfs_canvas_overlay(struct cfs_canvas canvas, struct cfs_canvas top);
