/* The files that lie beside a TED5 set, with invented pictures in the games' own formats. */
#pragma once

#include "samples/sample.h"

#define TED5_SAMPLE_CLEAR (-1)

/* A DOS program with this image, packed as LZEXE does it. */
GBytes *ted5_sample_exe(struct cfs_span image);

enum {
    TED5_SAMPLE_FIRST_SPRITE = 106,
    TED5_SAMPLE_WALLS = 40, /* the later ones are left out, and so is every boss but Hans */
};

/* VSWAP.WL6 and WOLF3D.EXE. */
void ted5_write_wolfenstein_art(const char *folder);

GBytes *ted5_sample_vswap(void);
GBytes *ted5_sample_palette(void); /* 768 levels up to 63 */

/* A colour of that palette, or TED5_SAMPLE_CLEAR. */
int ted5_sample_chunk_pixel(uint32_t chunk, int x, int y);

/* Tiles of the background and then the foreground. */
enum {
    TED5_SAMPLE_SKY = 18,
    TED5_SAMPLE_CLOUD = 40,

    TED5_SAMPLE_GRASS = 7,
    TED5_SAMPLE_EARTH = 25,
    TED5_SAMPLE_LEDGE = 61,
    TED5_SAMPLE_DOOR = 70,
    TED5_SAMPLE_GEM_HOLDER = 71,
    TED5_SAMPLE_FIRST_ANIMATED = 80,

    TED5_SAMPLE_DRAWN_TILES = 9 * 18, /* in each plane; nearly all later ones are left out */
};

/* EGAGRAPH.CK4, with its tables in KEEN4E.EXE. */
void ted5_write_keen_art(const char *folder);

/* KDREAMS.EGA, with EGAHEAD.KDR and EGADICT.KDR. */
void ted5_write_dreams_art(const char *folder);

/* Free with ted5_egagraph_clear. */
struct ted5_egagraph {
    GByteArray *graph, *head, *dictionary;
};

/* `tint` is XORed into every colour, as a mod's art differs from the game's. */
struct ted5_egagraph ted5_sample_egagraph(bool is_dreams, int tint);
void ted5_egagraph_clear(struct ted5_egagraph *files);

/* Keen 4's tables of attributes for those tiles. */
GBytes *ted5_sample_keen_tileinfo(void);

/* An EGA colour, or TED5_SAMPLE_CLEAR. */
int ted5_sample_tile_pixel(bool is_foreground, uint32_t tile, int x, int y);
