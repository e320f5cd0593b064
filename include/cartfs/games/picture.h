/* Pictures of up to 256 colours, and drawing on them. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

enum {
    CFS_PICTURE_LIMIT = 4096 * 4096,  /* pixels */
    CFS_PICTURE_SIDE_LIMIT = 1000000, /* libpng's, for writing and for reading */
    CFS_COLOUR_COUNT = 256,
    CFS_BACKDROP = 0, /* the colour of a new picture, and that of a tile's holes */
};

struct cfs_colour {
    uint8_t red, green, blue, alpha;
};

/* A rectangle of some picture's pixels, each a colour's number. Drawing is clipped to it. */
struct cfs_canvas {
    uint8_t *pixels;
    uint32_t width, height;
    size_t stride;
};

typedef struct cfs_picture {
    struct cfs_canvas canvas;
    struct cfs_colour colours[CFS_COLOUR_COUNT];
} cfs_picture;

/* Its colours are all black. Fails for a size that is empty or past the limit. */
cfs_picture *cfs_picture_new(uint64_t width, uint64_t height, GError **error);
void cfs_picture_free(cfs_picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_picture, cfs_picture_free)

/* As much of that rectangle as lies inside the canvas. */
struct cfs_canvas cfs_canvas_part(struct cfs_canvas canvas, uint32_t x, uint32_t y, uint32_t width,
                                  uint32_t height);

/* The canvas without `margin` pixels on each side. */
struct cfs_canvas cfs_canvas_inset(struct cfs_canvas canvas, uint32_t margin);

static inline void cfs_canvas_plot(struct cfs_canvas canvas, uint32_t x, uint32_t y, uint8_t colour)
{
    if (x < canvas.width && y < canvas.height) {
        canvas.pixels[y * canvas.stride + x] = colour;
    }
}

void cfs_canvas_fill(struct cfs_canvas canvas, uint8_t colour);

/* Copies all but the backdrop from `top`. */
void cfs_canvas_overlay(struct cfs_canvas canvas, struct cfs_canvas top);

/* Five bits each of red, green and blue, from the low end, widened to the full range. */
struct cfs_colour cfs_colour_from_15_bits(uint32_t word);
