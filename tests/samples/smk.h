/* An invented Super Mario Kart: the real tables, leading to made-up tracks and art. */
#pragma once

#include "samples/sample.h"

/* The header's region byte. */
enum smk_region {
    SMK_JAPAN,
    SMK_US,
    SMK_EUROPE,
    SMK_REGIONS
};

/* What other editors have done to it. */
enum {
    SMK_FULL_TILESETS = 1 << 0,
    SMK_MOVED_PROPERTIES = 1 << 1,
    SMK_MOVED_BATTLE_STARTS = 1 << 2,
    SMK_MOVED_ZONES = 1 << 3,
    SMK_EPIC_EDIT = (1 << 4) - 1,
    SMK_MAKE = 1 << 4, /* it keeps SMK_MAKE_TRACK */

    /* Epic Edit's older releases. */
    SMK_MOVED_AI = 1 << 5,     /* which each of its patches implies */
    SMK_SHORTER_CODE = 1 << 6, /* so that its tables lie a few bytes earlier */
    SMK_EPIC_EDIT_2_0 = SMK_MOVED_AI,
    SMK_EPIC_EDIT_2_1 = SMK_MOVED_BATTLE_STARTS,
    SMK_EPIC_EDIT_2_2 = SMK_EPIC_EDIT_2_1 | SMK_MOVED_ZONES | SMK_SHORTER_CODE,
    SMK_EPIC_EDIT_2_4 = SMK_EPIC_EDIT | SMK_SHORTER_CODE,
};

enum {
    SMK_MAKE_TRACK = 15
};

/* Written apart from the game's own offsets, so that tests hold one against the other. */
struct smk_offsets {
    uint32_t operand, maps, loader, starts, ai_bank, ai_pointers, patterns, battle_order,
        first_battle, ghost, palette_hook;
};

extern const struct smk_offsets smk_offsets[SMK_REGIONS];

GByteArray *smk_sample(enum smk_region region, unsigned edits);

/* The checksum of an image of 512 KiB, 768 KiB or 1 MiB, as the console's mirroring gives it. */
uint16_t smk_sum(struct cfs_span image);

/* The rest is what the sample is made of. */

/* Where Epic Edit's tables lie with these edits, and the first byte after all its patches. */
struct smk_patches {
    uint32_t zones, properties, end;
};

struct smk_patches smk_patches(unsigned edits);

/* Writes the instructions that name the tables, and Epic Edit's hooks over them. */
void smk_put_code(uint8_t *rom, enum smk_region region, unsigned edits);

struct smk_track {
    uint8_t map[128 * 128];
    uint8_t overlay[128];
    uint8_t objects[64];
    uint8_t start[6];
    uint8_t lap_line[6];
    uint8_t ai[512];
    size_t areas_size, ai_size;
};

/* Tiles that every theme has, then those that all but Rainbow Road have, then shared ones. */
enum smk_tile {
    SMK_OUTSIDE,
    SMK_OUTSIDE_DETAIL,
    SMK_GROUND,
    SMK_GROUND_DETAIL,
    SMK_ROAD,      /* four, for Rainbow Road's stripes */
    SMK_BLOCK = 8, /* four colours */
    SMK_KERB = 12, /* two colours of 14: which corners are road, less 1 */
    SMK_ITEM_BOX = 0xC0,
    SMK_BOOST = 0xC4,
    SMK_OIL = 0xC8,
    SMK_JUMP_BAR = 0xCC,
    SMK_COIN = 0xFE,
    SMK_FINISH = 0xF0,
    SMK_GRID_MARK,
};

enum {
    SMK_KERB_FORMS = 14,
    SMK_RAINBOW_ROAD = 7
};

void smk_draw_track(struct smk_track *track, unsigned id, unsigned theme);

/* Appends a tileset of `count` tiles, beginning with tile `first`. */
void smk_draw_tileset(GByteArray *out, unsigned theme, unsigned first, unsigned count);
void smk_draw_palette(GByteArray *out, unsigned theme);
uint8_t smk_tile_property(unsigned tile);
