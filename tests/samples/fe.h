/* Invented Fire Emblem ROMs, and the means to read them without the game's code. */
#pragma once

#include "cartfs/base/span.h"

enum fe_release {
    FE8U,
    FE8J,
    FE7U,
    FE7J,
    FE6,
    FE_RELEASE_COUNT,
};

/* The pointers to the list, in the order of the code. */
enum fe_location {
    FE_LOCATION_CONFIGS,
    FE_LOCATION_GRAPHICS,
    FE_LOCATION_PALETTE_RELOAD,
    FE_LOCATION_ANIMATIONS,
    FE_LOCATION_ANIMATION_RESTART,
    FE_LOCATION_MAPS,
    FE_LOCATION_CHANGES,
    FE_LOCATION_EVENTS,
    FE_LOCATION_WORLD_EVENTS,
    FE_LOCATION_COUNT,
};

struct fe_facts {
    const char *name, *title, *code;
    uint32_t size;
    uint32_t chapter_location, chapters, entry_size, chapter_count, events_at;
    uint32_t slot_count; /* the list follows the chapters */
    uint32_t locations[FE_LOCATION_COUNT];
};

extern const struct fe_facts fe_facts[FE_RELEASE_COUNT];

/* What the sample's slots hold. The list's last slot is a map too, that of the last chapter. */
enum fe_slot {
    FE_TILESET = 0x01,
    FE_PALETTE,
    FE_CONFIG,
    FE_FORD_MAP, /* 0x04: chapter 00 alone */
    FE_TILE_ANIMATION,
    FE_FORD_CHANGES, /* empty */
    FE_FORD_EVENTS,
    FE_VALLEY_MAP, /* 0x08: chapter 01 alone */
    FE_VALLEY_CHANGES,
    FE_VALLEY_EVENTS,
    FE_CASTLE_MAP, /* 0x0b: chapter 02 alone, like the next six */
    FE_CASTLE_CHANGES,
    FE_CASTLE_EVENTS,
    FE_CASTLE_TILESET, /* in FE6 and FE7 it is the second, over FE_TILESET */
    FE_CASTLE_PALETTE,
    FE_CASTLE_CONFIG,
    FE_PALETTE_ANIMATION,
    FE_ROAD_MAP,     /* 0x12: every further chapter */
    FE_WORLD_EVENTS, /* FE6 only */
};

enum fe_tables {
    FE_TABLES_STOCK,
    FE_TABLES_MOVED, /* with two more chapters, the last of which has its map in slot 0xfe */
    FE_TABLES_SPLIT,
    FE_TABLES_SHORT_SPLIT, /* lists of 255 slots end to end; the events stay in the stock list */
};

struct fe_options {
    enum fe_release release;
    enum fe_tables tables;
    bool long_entries; /* FE6's patch; the tables must be moved */
    uint32_t size;     /* 0 is the release's own */
};

GByteArray *fe_sample(struct fe_options options);

/* The offset that the pointer at `at` leads to; and its inverse. */
uint32_t fe_follow(struct cfs_span rom, uint32_t at);
void fe_point(uint8_t *at, uint32_t target);

/* The offset of a slot, found as the game finds it. */
uint32_t fe_slot_at(struct cfs_span rom, enum fe_release release, enum fe_location location,
                    uint32_t slot);

/* Greedy LZ77, padded to 4 bytes; and the inverse, which trusts its stream. */
void fe_pack(GByteArray *out, struct cfs_span plain);
GBytes *fe_unpack(struct cfs_span stream, uint32_t *padded_size);

/* The invented art. A plan is rows of letters, one for each cell, then NULL. */
void fe_draw_tiles(GByteArray *out);
void fe_draw_config(GByteArray *out, uint32_t first_tile);
void fe_draw_palette(GByteArray *out, bool dusk);
void fe_draw_map(GByteArray *out, const char *const *plan);
uint16_t fe_cell(char letter);
