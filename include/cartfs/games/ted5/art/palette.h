/* A game's 256 colours, and a picture's palette that holds both them and the marks of a diagram. */
#pragma once

#include "cartfs/draw/picture.h"

/* Finds the palette in a program, or in id's GAMEPAL.OBJ, by the colours that it opens with. */
bool cfs_ted5_palette_find(struct cfs_span program, struct cfs_colour *colours);

/* Reads a palette file: 768 bytes of levels up to 63 or 255, or a program or object file that
 * holds one. Fails with CFS_ERROR_UNSUPPORTED. */
bool cfs_ted5_palette_parse(struct cfs_span file, struct cfs_colour *colours, GError **error);

/* Index 0 of a picture is transparent, so the game's colours cannot keep their numbers. */
struct cfs_ted5_palette {
    struct cfs_colour shown[CFS_COLOUR_COUNT];
    uint8_t of_game[CFS_COLOUR_COUNT];    /* the index in `shown` of each of the game's colours */
    uint8_t of_diagram[CFS_COLOUR_COUNT]; /* that of the nearest to each colour of a diagram */
};

/* Diagram colours fill whatever room the game's `count` leave. Of 256, the two that are most alike
 * become one; the stock palettes have two that are equal. */
void cfs_ted5_palette_make(struct cfs_ted5_palette *palette, const struct cfs_colour *game,
                           size_t count);

/* Draws a square in a diagram's colours over the canvas, whose side is a multiple of its own. */
void cfs_ted5_palette_overlay(const struct cfs_ted5_palette *palette, struct cfs_canvas canvas,
                              struct cfs_canvas diagram);
