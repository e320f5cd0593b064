/* The pictures in a VSWAP, the graphics file of Wolfenstein's family. Its chunks are walls and
 * doors, then sprites, then sounds. */
#pragma once

#include "cartfs/draw/picture.h"

enum {
    CFS_VSWAP_SIDE = 64
};

struct cfs_vswap {
    struct cfs_span file; /* borrowed */
    uint32_t chunk_count, first_sprite, first_sound;
};

/* Checks every picture. Fails with CFS_ERROR_DAMAGED or CFS_ERROR_UNSUPPORTED. */
bool cfs_vswap_open(struct cfs_span file, struct cfs_vswap *vswap, GError **error);

/* Shareware leaves out the pictures that it does not use. `chunk` may be any number. */
bool cfs_vswap_has(const struct cfs_vswap *vswap, uint32_t chunk);

/* Plots each opaque pixel of colour c as `indexes[c]`, shrunk to fit the canvas. Draws nothing and
 * is false if the chunk is no picture. */
bool cfs_vswap_draw(const struct cfs_vswap *vswap, uint32_t chunk, const uint8_t *indexes,
                    struct cfs_canvas canvas);
