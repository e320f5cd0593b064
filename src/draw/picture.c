#include "cartfs/draw/picture.h"

#include <inttypes.h>

cfs_picture *cfs_picture_new(uint64_t width, uint64_t height, GError **error)
{
    if (width == 0 || height == 0) {
        cfs_error_set(error, CFS_ERROR_DAMAGED, "there is nothing to draw; give it a size");
        return NULL;
    }
    if (width > CFS_PICTURE_LIMIT / height || MAX(width, height) > CFS_PICTURE_SIDE_LIMIT) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "%" PRIu64 "x%" PRIu64
                      " is past a picture's limit of %d pixels, or %d a side; use the "
                      "text view",
                      width, height, CFS_PICTURE_LIMIT, CFS_PICTURE_SIDE_LIMIT);
        return NULL;
    }
    cfs_picture *picture = g_new0(cfs_picture, 1);
    picture->canvas = (struct cfs_canvas){g_malloc0((size_t)(width * height)), (uint32_t)width,
                                          (uint32_t)height, (size_t)width};
    return picture;
}

void cfs_picture_free(cfs_picture *picture)
{
    g_free(picture->canvas.pixels);
    g_free(picture);
}

void cfs_picture_add_colours(cfs_picture *picture, const struct cfs_colour *colours,
                             uint8_t *indexes, size_t count)
{
    const struct cfs_canvas *canvas = &picture->canvas;
    uint32_t uses[CFS_COLOUR_COUNT] = {0};
    for (uint32_t y = 0; y < canvas->height; y++) {
        for (uint32_t x = 0; x < canvas->width; x++) {
            uses[canvas->pixels[y * canvas->stride + x]]++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t rarest = CFS_COLOUR_COUNT - 1;
        for (size_t index = rarest; index > CFS_BACKDROP; index--) {
            rarest = uses[index] < uses[rarest] ? index : rarest;
        }
        uses[rarest] = UINT32_MAX;
        picture->colours[rarest] = colours[i];
        indexes[i] = (uint8_t)rarest;
    }
}

struct cfs_canvas cfs_canvas_part(struct cfs_canvas canvas, uint32_t x, uint32_t y, uint32_t width,
                                  uint32_t height)
{
    if (x >= canvas.width || y >= canvas.height) {
        return (struct cfs_canvas){.pixels = canvas.pixels};
    }
    return (struct cfs_canvas){canvas.pixels + y * canvas.stride + x, MIN(width, canvas.width - x),
                               MIN(height, canvas.height - y), canvas.stride};
}

struct cfs_canvas cfs_canvas_inset(struct cfs_canvas canvas, uint32_t margin)
{
    return cfs_canvas_part(canvas, margin, margin, canvas.width - MIN(canvas.width, 2 * margin),
                           canvas.height - MIN(canvas.height, 2 * margin));
}

void cfs_canvas_fill(struct cfs_canvas canvas, uint8_t colour)
{
    for (uint32_t y = 0; y < canvas.height; y++) {
        memset(canvas.pixels + y * canvas.stride, colour, canvas.width);
    }
}

void cfs_canvas_overlay(struct cfs_canvas canvas, struct cfs_canvas top)
{
    canvas = cfs_canvas_part(canvas, 0, 0, top.width, top.height);
    for (uint32_t y = 0; y < canvas.height; y++) {
        uint8_t *to = canvas.pixels + y * canvas.stride;
        const uint8_t *from = top.pixels + y * top.stride;
        for (uint32_t x = 0; x < canvas.width; x++) {
            to[x] = from[x] == CFS_BACKDROP ? to[x] : from[x];
        }
    }
}
