/* An invented Secret of Mana, as full as the retail one: 821 pieces that fill their three areas to
 * the byte, and 394 maps with everything needed to draw them. Their lists lie in the
 * retail game's five runs. */
#pragma once

#include "samples/sample.h"

/* Kinds of piece, by what their id is a multiple of. The first that applies counts. */
enum {
    SAMPLE_SOM_ALIAS_EVERY = 17,    /* below 741: repeats the next id's pointer */
    SAMPLE_SOM_OUTSIDE_EVERY = 101, /* begins by copying from above itself */
    SAMPLE_SOM_STAMPS_EVERY = 9,    /* draws its trees with a stamp */
    SAMPLE_SOM_LOOSE_EVERY = 43,    /* never copies a row, so packing it again gains much */
};

/* The tiles of every tileset half. */
enum {
    SAMPLE_SOM_GRASS = 0x00, /* plain, tufts, then two with flowers */
    SAMPLE_SOM_ROCK = 0x04,
    SAMPLE_SOM_BUSH = 0x05,
    SAMPLE_SOM_WALL = 0x06,
    SAMPLE_SOM_BRIDGE = 0x07,
    SAMPLE_SOM_TREE = 0x08,  /* 2x2 */
    SAMPLE_SOM_ROAD = 0x10,  /* plus a bit for each side with an edge: up, down, left, right */
    SAMPLE_SOM_WATER = 0x20, /* likewise */
    SAMPLE_SOM_HOUSE = 0x30, /* 4x3 */
    SAMPLE_SOM_DOORWAY = SAMPLE_SOM_HOUSE + 9, /* looks like the door, which takes its place */
    SAMPLE_SOM_DOOR = 0xB1,
};

/* Maps at the oddities of the lists. */
enum {
    SAMPLE_SOM_BEFORE_PLACEMENT_BREAK = 243, /* has no header, nor has the one before */
    SAMPLE_SOM_BEFORE_TRIGGER_BREAK = 298,
    SAMPLE_SOM_WITHOUT_TRIGGERS = 257,
    SAMPLE_SOM_CROWDED = 250, /* has 42 objects */
    SAMPLE_SOM_LAST_MAP = 495,
};

/* The 2 MiB image. */
GByteArray *sample_som_new(void);

/* Does what the randomizer does: pads to 4 MiB, adds data at 0x200000, and patches the loader to
 * use a table of 3-byte addresses there. Piece 5 moves there too. */
void sample_som_randomize(GByteArray *rom);

/* The parts of sample_som_new. */
void sample_som_put_art(uint8_t *rom);
void sample_som_put_pieces(uint8_t *rom);
bool sample_som_has_body(uint32_t id);

static inline uint32_t sample_som_hash(uint32_t seed, int x, int y)
{
    uint32_t hash = seed * 0x9E3779B1U + (uint32_t)x * 0x85EBCA77U + (uint32_t)y * 0xC2B2AE3DU;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    return hash ^ hash >> 13;
}

static inline void sample_som_put(uint8_t *rom, uint32_t offset, size_t width, uint32_t value)
{
    cfs_put_int(rom + offset, width, CFS_LITTLE_ENDIAN, value);
}
