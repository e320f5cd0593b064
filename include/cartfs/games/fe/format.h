/* The layouts that all five GBA Fire Emblem releases share. Numbers are little-endian. */
#pragma once

#include "cartfs/base/span.h"

/* A map is its width, its height, then a 16-bit cell for each 16x16 metatile. */
enum {
    CFS_FE_MAP_CELLS = 2,
    CFS_FE_CELL_SIZE = 2,
    CFS_FE_CELL_STEP = 4, /* a cell is the metatile's number times this */
    CFS_FE_METATILES = 1024,
    CFS_FE_SCREEN_WIDTH = 15, /* metatiles */
    CFS_FE_SCREEN_HEIGHT = 10,
    CFS_FE_MAP_RAM = 1976, /* bytes in each of the game's per-cell work maps */
};

/* A tile config is four corners for each metatile, in reading order, then a terrain for each. */
enum {
    CFS_FE_METATILE_SIZE = 8,
    CFS_FE_CONFIG_TERRAINS = 0x2000,
    CFS_FE_CONFIG_SIZE = 0x2400,
    CFS_FE_CORNER_ROW_SHIFT = 12, /* below it: the tile (10 bits), then the two mirror flags */
};

/* Tiles are 8x8 at 4 bits a pixel. A chapter's second tileset loads over the upper half. */
enum {
    CFS_FE_TILE_SIZE = 32,
    CFS_FE_TILESET_LIMIT = 0x8000,
    CFS_FE_TILESET2_START = 0x4000,
    CFS_FE_TILESET2_LIMIT = CFS_FE_TILESET_LIMIT - CFS_FE_TILESET2_START,
};

/* A palette is five rows of 16 colours, then the same five under fog. */
enum {
    CFS_FE_PALETTE_ROWS = 5,
    CFS_FE_PALETTE_SIZE = 320,
};

static inline size_t cfs_fe_map_size(size_t width, size_t height)
{
    return CFS_FE_MAP_CELLS + CFS_FE_CELL_SIZE * width * height;
}

/* A work map has height + 4 rows, each of width + 2 bytes and a 4-byte pointer. */
static inline uint32_t cfs_fe_map_ram(uint32_t width, uint32_t height)
{
    return (width + 6) * (height + 4);
}

static inline bool cfs_fe_is_cell(uint32_t cell)
{
    return cell % CFS_FE_CELL_STEP == 0 && cell / CFS_FE_CELL_STEP < CFS_FE_METATILES;
}

/* How a refusal of any other value ends. */
#define CFS_FE_CELL_ADVICE "use a metatile's number times 4, from 0x0000 to 0x0ffc"
