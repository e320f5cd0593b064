/* Invented images for the built-in profiles. Each has the tables of the real game at their real
 * offsets, with its aliases, second pointers and other oddities, and none of its code or data. */
#pragma once

#include "cartfs/codecs/codec.h"

GByteArray *sonic1_sample(void);
GByteArray *sonic2_sample(void);
GByteArray *dragon_sample(void);

struct pokemon_options {
    const char *code; /* "BPRE", "BPGE" or "BPEE" */
    uint8_t version;
    bool is_full; /* 16 MiB, with as many maps and tilesets as the game, each about as large */
};

GByteArray *pokemon_sample(struct pokemon_options options);

/* What those are made with. */

/* An image that is being filled in. Each function that adds bytes returns their offset. */
struct cartridge {
    GByteArray *rom;
    GRand *random;
    enum cfs_byte_order order;
    uint32_t next; /* where bytes are added */
};

/* Noise stands for the code and data that no profile knows. */
struct cartridge cartridge_begin(uint32_t size, enum cfs_byte_order order);
GByteArray *cartridge_finish(struct cartridge *cartridge);

/* Also writes a Mega Drive header, with its checksum. */
GByteArray *cartridge_finish_mega_drive(struct cartridge *cartridge, const char *title,
                                        const char *serial);

uint32_t cartridge_random(struct cartridge *cartridge, uint32_t least, uint32_t most);
void cartridge_put(struct cartridge *cartridge, uint32_t offset, size_t width, uint32_t value);
uint32_t cartridge_add_int(struct cartridge *cartridge, size_t width, uint32_t value);
void cartridge_align(struct cartridge *cartridge, uint32_t unit);

/* Takes `plain`, and packs it unless `chain` is NULL. */
uint32_t cartridge_add(struct cartridge *cartridge, const struct cfs_chain *chain,
                       GByteArray *plain);

/* Rows of 16 colours: a sky, a ramp of earth, a ramp of leaves, and white. */
uint32_t cartridge_add_colours(struct cartridge *cartridge, uint32_t count, uint32_t hue);

/* The tiles and blocks of every set begin with these, and then repeat them. */
enum scenery {
    SCENERY_SKY,
    SCENERY_EARTH,
    SCENERY_GRASS,
    SCENERY_BRICK,
    SCENERY_COUNT,
};

/* Four bits a pixel. On a big-endian cartridge the left pixel is in a byte's high bits. */
GByteArray *cartridge_tiles(const struct cartridge *cartridge, uint32_t count);

/* Square blocks of 16-bit entries, to each of which `added` is added. Grass has earth below it. */
GByteArray *cartridge_blocks(const struct cartridge *cartridge, uint32_t count, uint32_t side,
                             uint32_t added);

/* Hills of scenery under a sky, a byte for each cell. */
GByteArray *cartridge_landscape(struct cartridge *cartridge, uint32_t width, uint32_t height);
