/* PNG files, through libpng. */
#pragma once

#include "cartfs/draw/picture.h"

/* The PNG has a palette, and is compressed for speed rather than size. */
GBytes *cfs_png_encode(const cfs_picture *picture, GError **error);

/* The same with only the first `colour_count` colours, and with `note` as a text chunk unless it is
 * NULL. */
GBytes *cfs_png_encode_with(const cfs_picture *picture, uint32_t colour_count, const char *note,
                            GError **error);

/* A PNG of any type and depth, at eight bits a channel. Gamma and colour profiles are ignored. */
typedef struct cfs_png {
    uint32_t width, height;
    uint32_t colour_count; /* of its palette; 0 unless it is indexed */
    struct cfs_colour colours[CFS_COLOUR_COUNT];
    uint8_t *pixels; /* row by row: an index each if it is indexed, or else a struct cfs_colour */
    char *note;      /* from cfs_png_encode_with, if the editor has kept it; or NULL */
} cfs_png;

bool cfs_png_has_signature(struct cfs_span file);

/* Fails before decoding a picture of more than `pixel_limit` pixels. */
cfs_png *cfs_png_decode(struct cfs_span file, uint32_t pixel_limit, GError **error);
void cfs_png_free(cfs_png *png);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_png, cfs_png_free)

/* Only for a PNG that is indexed. */
static inline uint8_t cfs_png_index(const cfs_png *png, uint32_t x, uint32_t y)
{
    return png->pixels[(size_t)y * png->width + x];
}

struct cfs_colour cfs_png_colour(const cfs_png *png, uint32_t x, uint32_t y);
