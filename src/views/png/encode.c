#include "cartfs/views/png/encode.h"

#include <png.h>

G_STATIC_ASSERT(sizeof(struct cfs_colour) == PNG_IMAGE_SAMPLE_SIZE(PNG_FORMAT_RGBA_COLORMAP));

GBytes *cfs_png_encode(const cfs_picture *picture, GError **error)
{
    const struct cfs_canvas *canvas = &picture->canvas;
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = canvas->width,
        .height = canvas->height,
        .format = PNG_FORMAT_RGBA_COLORMAP,
        .flags = PNG_IMAGE_FLAG_FAST,
        .colormap_entries = CFS_COLOUR_COUNT,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree uint8_t *file = g_malloc(size);
    if (!png_image_write_to_memory(&image, file, &size, 0, canvas->pixels,
                                   (png_int_32)canvas->stride, picture->colours)) {
        cfs_error_set(error, CFS_ERROR_FAILED, "libpng cannot write this %ux%u picture: %s",
                      canvas->width, canvas->height, image.message);
        return NULL;
    }
    return g_bytes_new(file, size);
}
