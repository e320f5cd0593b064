/* Where things lie in Secret of Mana (USA). Words are little-endian. */
#pragma once

#include "cartfs/base/span.h"

enum {
    CFS_SOM_BANK_SIZE = 0x10000,
    CFS_SOM_ADDRESS_BASE = 0xC00000, /* the CPU address of offset 0 */
    CFS_SOM_STOCK_SIZE = 0x200000,
    CFS_SOM_MAX_SIZE = 0x400000,
    CFS_SOM_WORD_SIZE = 2,
};

/* What cartfs leaves in bytes that it frees. It is neither 00 nor FF, which other tools pad with
 * and look for, and as a piece it never decodes. */
enum {
    CFS_SOM_FILLER = 0xFA,
    CFS_SOM_FILLER_WORD = 0xFAFA,
};

enum {
    CFS_SOM_PIECE_COUNT = 1024,
    CFS_SOM_PIECE_TABLE = 0xD0000, /* three thresholds, then a word for each id from 1 */
    CFS_SOM_PIECE_BANKS = 4,
    CFS_SOM_LOWEST_PIECE = 0xC0000, /* the start of the lowest stock bank */
    CFS_SOM_NO_PIECE = 0xFFFF,      /* the word of an id that has no piece */
    CFS_SOM_LAYER_SIZE = 128,       /* tiles across and down */
    CFS_SOM_PIECE_HEADER = 2,       /* a piece's file begins with its width and height */
};

/* Each table of lists has a word for every map, and one more that only ends the last list. */
enum {
    CFS_SOM_MAP_COUNT = 511,
    CFS_SOM_MAP_TABLE_SIZE = 0x400,
};

enum {
    CFS_SOM_DOOR_COUNT = 1024,
    CFS_SOM_DOOR_SIZE = 4,
    CFS_SOM_LAYER_DOORS = 64, /* after these, the numbers of a layer's door tiles begin again */
    /* The bytes of triggers that a map can use: an entry event, three trigger tiles and the doors.
     */
    CFS_SOM_TRIGGER_REACH = (1 + 3 + CFS_SOM_LAYER_DOORS) * CFS_SOM_WORD_SIZE,
};

/* A map's header: the offsets of its bytes, and the bits of each that hold a number. */
enum {
    CFS_SOM_HEADER_SIZE = 8,
    CFS_SOM_HEADER_PALETTE = 1,
    CFS_SOM_PALETTE_MASK = 0x7F,
    CFS_SOM_HEADER_TILESET = 2,
    CFS_SOM_TILESET_MASK = 0x3F,
    CFS_SOM_LAYER_1_SECOND_HALF = 0x40, /* in the tileset byte; the next bit is layer 2's */
    CFS_SOM_HEADER_TRIGGERS = 3,
    CFS_SOM_TRIGGER_TILES_MASK = 0x03,
    CFS_SOM_HAS_ENTRY_EVENT = 0x04,
};

enum {
    CFS_SOM_PALETTES = 0xC8000, /* set 0; those below the first would overlap pieces */
    CFS_SOM_PALETTE_SIZE = 210, /* colours 1-15 of rows 1-7 */
    CFS_SOM_FIRST_PALETTE = 24,
    CFS_SOM_PALETTE_COUNT = 96,
};

enum {
    CFS_SOM_TILESET_COUNT = 64, /* that a header can name; an image has fewer */
    CFS_SOM_TILE_SIDE = 16,     /* pixels */
    CFS_SOM_TILE_SIZE = 8,      /* four words, in reading order */
    CFS_SOM_HALF_TILES = 192,   /* a layer sees one half of a tileset */
    CFS_SOM_TILESET_TILES = 2 * CFS_SOM_HALF_TILES,
    CFS_SOM_GRAPHICS_POOLS = 0xCE270, /* four 3-byte addresses */
    CFS_SOM_GRAPHICS_SETS = 0xCE27E,  /* words: where each set's records start in this bank */
};

static inline uint32_t cfs_som_header_palette(struct cfs_span header)
{
    return cfs_span_u8(header, CFS_SOM_HEADER_PALETTE) & CFS_SOM_PALETTE_MASK;
}

static inline uint32_t cfs_som_header_tileset(struct cfs_span header)
{
    return cfs_span_u8(header, CFS_SOM_HEADER_TILESET) & CFS_SOM_TILESET_MASK;
}

/* Whether a layer, counted from 0, sees the tileset's second half. */
static inline bool cfs_som_header_second_half(struct cfs_span header, size_t layer)
{
    return cfs_span_u8(header, CFS_SOM_HEADER_TILESET) & CFS_SOM_LAYER_1_SECOND_HALF << layer;
}

/* How many of a layer's highest tiles are triggers. */
static inline uint32_t cfs_som_header_trigger_tiles(struct cfs_span header)
{
    return cfs_span_u8(header, CFS_SOM_HEADER_TRIGGERS) & CFS_SOM_TRIGGER_TILES_MASK;
}

/* The index of the first door's trigger. The entry event and the trigger tiles come before it. */
static inline uint32_t cfs_som_header_first_door(struct cfs_span header)
{
    bool has_entry_event = cfs_span_u8(header, CFS_SOM_HEADER_TRIGGERS) & CFS_SOM_HAS_ENTRY_EVENT;
    return cfs_som_header_trigger_tiles(header) + has_entry_event;
}

static inline uint32_t cfs_som_palette_offset(uint32_t set)
{
    return CFS_SOM_PALETTES + set * CFS_SOM_PALETTE_SIZE;
}
