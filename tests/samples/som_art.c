/* The sample's characters, graphics sets, tilesets, attributes and palettes. */
#include <stdlib.h>

#include "samples/som.h"

enum colour {
    CLEAR,
    GRASS,
    GRASS_LIGHT,
    LEAF,
    LEAF_DARK,
    SHADOW,
    SAND,
    SAND_DARK,
    WOOD,
    WATER,
    FOAM,
    STONE,
    STONE_DARK,
    ROOF,
    ROOF_DARK,
    CREAM,
    COLOUR_COUNT,
};

/* Red, green and blue, from 0 to 31. */
static const uint8_t colours[COLOUR_COUNT][3] = {
    [GRASS] = {12, 22, 8},      [GRASS_LIGHT] = {17, 26, 10}, [LEAF] = {6, 17, 8},
    [LEAF_DARK] = {3, 12, 7},   [SHADOW] = {3, 6, 6},         [SAND] = {26, 22, 14},
    [SAND_DARK] = {21, 17, 10}, [WOOD] = {14, 9, 5},          [WATER] = {7, 16, 27},
    [FOAM] = {18, 26, 31},      [STONE] = {21, 21, 22},       [STONE_DARK] = {13, 13, 16},
    [ROOF] = {26, 10, 7},       [ROOF_DARK] = {19, 6, 6},     [CREAM] = {31, 29, 23},
};

enum {
    HALF_TILES = 192,
    DRAWN_TILES = 64, /* the door apart, later tiles repeat these */
    POOLS = 0x1C0000, /* the four kinds of unit, 32 KiB apart */
    POOL_SIZE = 0x8000,
    GRAPHICS_SETS = 4,
};

static int speckle(int x, int y, int count)
{
    return (int)(sample_som_hash(7, x, y) % (uint32_t)count);
}

static enum colour paint_grass(int variant, int x, int y)
{
    int spot = abs(x % 8 - 3 - y / 8) + abs(y % 8 - 3 - x / 8);
    if (variant >= 2 && spot <= 1 && x / 8 == y / 8) {
        return (spot == 0) == (variant == 2) ? ROOF : CREAM;
    }
    if (variant == 1 && spot == 2 && y % 8 > 3) {
        return LEAF;
    }
    return speckle(x, y, 11) == 0 ? GRASS_LIGHT : GRASS;
}

/* A ball lit from the top left, in three shades from light to dark; CLEAR around it. */
static enum colour paint_ball(int x, int y, int radius, const enum colour *shades)
{
    int distance = x * x + y * y + speckle(x, y, radius);
    if (distance > radius * radius) {
        return CLEAR;
    }
    if (distance > (radius - 1) * (radius - 1)) {
        return SHADOW;
    }
    int shade = x + y + speckle(x / 2, y / 2, radius) - radius / 2;
    return shades[(shade > -radius * 2 / 3) + (shade > radius / 3)];
}

static const enum colour leaves[] = {GRASS_LIGHT, LEAF, LEAF_DARK};
static const enum colour stones[] = {CREAM, STONE, STONE_DARK};

static enum colour paint_tree(int x, int y)
{
    enum colour crown = paint_ball(x - 16, y - 13, 14, leaves);
    if (crown != CLEAR || y < 24) {
        return crown;
    }
    if (abs(x - 16) < 3 && y < 31) {
        return WOOD;
    }
    return abs(x - 16) + 2 * abs(y - 29) < 11 ? LEAF : CLEAR;
}

/* A road or water, which gives way to grass on the sides in `edges`. */
static enum colour paint_ground(int edges, int x, int y, bool water)
{
    int down = MIN(edges & 1 ? y : 16, edges & 2 ? 15 - y : 16);
    int across = MIN(edges & 4 ? x : 16, edges & 8 ? 15 - x : 16);
    int depth = MIN(MIN(down, across), down + across - 4) - speckle(x / 2, y / 2, 2);
    if (depth < 1) {
        return CLEAR;
    }
    if (!water) {
        return depth < 2 || speckle(x, y, 13) == 0 ? SAND_DARK : SAND;
    }
    if (depth < 4) {
        return depth < 3 ? WOOD : FOAM;
    }
    return y % 8 == 3 + x / 2 % 2 && (x + y / 8 * 8) % 16 < 5 ? FOAM : WATER;
}

static enum colour paint_house(int x, int y)
{
    if (y < 27) {
        int inset = MIN(x, 63 - x) - (26 - y) / 4;
        if (inset <= 0 || y == 0 || y == 26) {
            return inset < 0 ? CLEAR : SHADOW;
        }
        return y % 5 == 0 || (x + y / 5 * 3) % 6 == 0 ? ROOF_DARK : ROOF;
    }
    if (x < 3 || x > 60) {
        return CLEAR;
    }
    if (x >= 19 && x <= 28 && y >= 33) {
        return x == 19 || x == 28 || y == 33 ? SHADOW : WOOD;
    }
    if (x >= 38 && x <= 52 && y >= 32 && y <= 40) {
        return x % 7 == 3 || y % 4 == 0 ? WOOD : FOAM;
    }
    if (x < 5 || x > 58 || y < 29) {
        return WOOD;
    }
    return y > 44 ? STONE_DARK : CREAM;
}

static enum colour paint_wall(int x, int y)
{
    if (y < 3 || y > 14) {
        return CLEAR;
    }
    if (y == 3 || y == 14) {
        return SHADOW;
    }
    return y % 4 == 3 || (x + y / 4 * 4) % 8 == 0 ? STONE_DARK : STONE;
}

/* What stands on the grass. */
static enum colour paint_thing(int tile, int x, int y)
{
    int part = tile & 0x0F;
    if (tile >= SAMPLE_SOM_HOUSE) {
        return part < 12 ? paint_house(part % 4 * 16 + x, part / 4 * 16 + y) : CLEAR;
    }
    if (tile >= SAMPLE_SOM_ROAD) {
        return paint_ground(part, x, y, tile >= SAMPLE_SOM_WATER);
    }
    if (tile >= SAMPLE_SOM_TREE && tile < SAMPLE_SOM_TREE + 4) {
        return paint_tree(part % 2 * 16 + x, part / 2 % 2 * 16 + y);
    }
    switch (tile) {
    case SAMPLE_SOM_ROCK:
        return paint_ball(x - 8, y - 9, 6, stones);
    case SAMPLE_SOM_BUSH:
        return paint_ball(x - 8, y - 8, 8, leaves);
    case SAMPLE_SOM_WALL:
        return paint_wall(x, y);
    case SAMPLE_SOM_BRIDGE:
        return x % 4 == 0 ? WOOD : SAND_DARK;
    default:
        return CLEAR;
    }
}

/* Four 4bpp characters for each tile, in the pool of those stored as they are. */
static void put_characters(uint8_t *rom)
{
    for (int tile = 0; tile < DRAWN_TILES; tile++) {
        for (int i = 0; i < 256; i++) {
            int x = i % 16;
            int y = i / 16;
            enum colour colour = paint_thing(tile, x, y);
            colour = colour == CLEAR ? paint_grass(tile < 4 ? tile : 0, x, y) : colour;
            int row = POOLS + 2 * POOL_SIZE + 32 * (4 * tile + y / 8 * 2 + x / 8) + y % 8 * 2;
            for (int plane = 0; plane < 4; plane++) {
                rom[row + plane / 2 * 16 + plane % 2] |=
                    (uint8_t)((colour >> plane & 1) << (7 - x % 8));
            }
        }
    }
}

/* Each set is 864 characters: the drawn ones, then blanks from every pool. */
static void put_graphics_sets(uint8_t *rom)
{
    static const uint16_t records[][2] = {
        {0xC000, 256}, {0x0000, 256}, {0x8000, 256}, {0xE000, 48}};
    for (uint32_t pool = 0; pool < 4; pool++) {
        sample_som_put(rom, 0xCE270 + 3 * pool, 3, 0xC00000 + POOLS + pool * POOL_SIZE);
    }
    uint32_t at = 0xCE300;
    for (uint32_t set = 0; set <= 64; set++) {
        sample_som_put(rom, 0xCE27E + 2 * set, 2, at);
        for (size_t i = 0; set < GRAPHICS_SETS && i < G_N_ELEMENTS(records); i++, at += 3) {
            sample_som_put(rom, at, 3, records[i][0] | (records[i][1] - 1U) << 16);
        }
    }
}

struct bits {
    uint8_t bytes[4096];
    uint32_t count;
};

static void put_bits(struct bits *bits, uint32_t value, uint32_t count)
{
    for (; count-- > 0; bits->count++) {
        bits->bytes[bits->count / 8] |= (uint8_t)((value >> count & 1) << (7 - bits->count % 8));
    }
}

/* Ends the tileset at `end`, and returns where it starts. The second half has another palette row.
 */
static uint32_t put_tileset(uint8_t *rom, uint32_t end)
{
    struct bits bits = {0};
    uint32_t last = 0;
    for (uint32_t i = 0; i < 8 * HALF_TILES; i++) {
        uint32_t tile = i / 4 % HALF_TILES;
        uint32_t look = tile == SAMPLE_SOM_DOOR ? SAMPLE_SOM_DOORWAY : tile % DRAWN_TILES;
        uint32_t word = (1 + i / 4 / HALF_TILES) << 10 | (4 * look + i % 4);
        if (word == last + 1) {
            put_bits(&bits, 1, 2);
        } else {
            put_bits(&bits, 0xF0000 | word, 20);
        }
        last = word;
    }
    uint32_t size = (bits.count + 7) / 8;
    memcpy(rom + end - size, bits.bytes, size);
    return end - size;
}

static void put_tilesets(uint8_t *rom)
{
    enum {
        OPEN,
        SOLID,
        TRIGGER
    };
    rom[0xB0000 + 4 * SOLID] = 3;
    rom[0xB0000 + 4 * TRIGGER + 1] = 0x80;
    uint32_t start = 0xC0BAA;
    for (uint32_t tileset = 33; tileset-- > 0;) {
        start = put_tileset(rom, start);
        sample_som_put(rom, 0xB4000 + 3 * tileset, 3, 0xC00000 + start);
        for (uint32_t i = 0; i < 2 * HALF_TILES; i++) {
            uint32_t tile = i % HALF_TILES;
            bool open = tile < SAMPLE_SOM_ROCK || tile == SAMPLE_SOM_BRIDGE ||
                        (tile & 0xF0) == SAMPLE_SOM_ROAD;
            uint8_t attribute = open ? OPEN : SOLID;
            rom[0xB0400 + 2 * HALF_TILES * tileset + i] =
                tile == SAMPLE_SOM_DOOR ? TRIGGER : attribute;
        }
    }
}

/* Summer, autumn and dusk in turn, each row a little darker than the last. */
static void put_palettes(uint8_t *rom)
{
    for (uint32_t set = 24; set < 120; set++) {
        for (uint32_t i = 0; i < 7 * 15; i++) {
            uint32_t colour = 1 + i % 15;
            uint32_t red = colours[colour][0] + (set % 3 == 1 && colour <= LEAF_DARK ? 11U : 0U);
            uint32_t light = 16 - i / 15;
            uint32_t warm = set % 3 == 2 ? light - 5 : light;
            sample_som_put(rom, 0xC8000 + 210 * set + 2 * i, 2,
                           red * warm / 16 | colours[colour][1] * warm / 16 << 5 |
                               colours[colour][2] * light / 16 << 10);
        }
    }
}

void sample_som_put_art(uint8_t *rom)
{
    put_characters(rom);
    put_graphics_sets(rom);
    put_tilesets(rom);
    put_palettes(rom);
}
