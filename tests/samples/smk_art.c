/* The tiles and colours of the Super Mario Kart sample. */
#include "samples/smk.h"

/* Palette row 1 has a theme's own colours, and row 2 those that all themes share. */
enum {
    THEME_ROW = 0x10,
    SHARED_ROW = 0x20
};
enum {
    OUTSIDE = 1,
    GROUND = 3,
    ROAD = 5,
    KERB = 7,
    BLOCK = 9,
    SHADOW = 13,
    LIGHT
};
enum {
    BLACK = 1,
    WHITE,
    YELLOW,
    ORANGE,
    RED,
    OIL
};

/* Outside, ground and road in two shades each, two kerbs, four blocks. */
static const uint32_t theme_colours[8][12] = {
    {0x080818, 0x282848, 0x181020, 0x201830, 0x886038, 0x684828, 0xB08850, 0x503018, 0x787888,
     0x606070, 0x787888, 0x606070},
    {0x38A038, 0x289028, 0xE0C080, 0xC8A868, 0x686870, 0x787880, 0xE02828, 0xF8F8F8, 0xE03030,
     0xF0D020, 0x3060E0, 0x30C040},
    {0x3878E0, 0x78B0F8, 0x40B040, 0x289030, 0x807870, 0x908880, 0xC8A060, 0xD8B878, 0xE03030,
     0xF0D020, 0x3060E0, 0xF8F8F8},
    {0x583018, 0x482410, 0x885028, 0x704020, 0xC08850, 0xB07840, 0xA06838, 0xD8A868, 0xE8D0A0,
     0xB04828, 0xE8D0A0, 0xB04828},
    {0x4880D0, 0x88B8F0, 0xF0F0F8, 0xD0D8F0, 0xA8D0F0, 0xC0E0F8, 0x80A8E0, 0xE0F0F8, 0x70C8E8,
     0xA0E0F8, 0x70C8E8, 0xA0E0F8},
    {0x1850C0, 0x4078E0, 0x48B8E0, 0x80D8F0, 0xF0D898, 0xE0C880, 0xF8F8F8, 0xD8F0F8, 0x2878D0,
     0x3088D8, 0x2878D0, 0x3088D8},
    {0xD03008, 0xF89018, 0x403840, 0x302830, 0x888088, 0x706870, 0xB0A8B0, 0x585058, 0x685868,
     0x786878, 0x685868, 0x786878},
    {0x000010, 0xF8F8C0, 0x000010, 0x8080F8, 0xF84060, 0xF8C020, 0x30D860, 0x4080F8, 0xB050F0,
     0xF87820, 0x20D0E0, 0xF860C0},
};

void smk_draw_palette(GByteArray *out, unsigned theme)
{
    uint32_t colours[256] = {
        [THEME_ROW + SHADOW] = 0x202028,
        0xF8F8F8,
        [SHARED_ROW + BLACK] = 0x101010,
        0xF8F8F8,
        0xF8D820,
        0xD88010,
        0xE02020,
        0x282040,
    };
    memcpy(colours + THEME_ROW + OUTSIDE, theme_colours[theme], sizeof theme_colours[theme]);
    for (size_t i = 0; i < G_N_ELEMENTS(colours); i++) {
        uint32_t rgb = colours[i];
        cfs_append_int(out, 2, CFS_LITTLE_ENDIAN,
                       rgb >> 19 | (rgb >> 11 & 31) << 5 | (rgb >> 3 & 31) << 10);
    }
}

/* 1 for about one pixel in `rarity`. */
static unsigned speckle(unsigned x, unsigned y, unsigned rarity)
{
    uint32_t hash = (y * 8 + x + 1) * 2654435761U;
    return (hash ^ hash >> 15) * 40503U / 64 % rarity == 0;
}

static unsigned bevelled(unsigned colour, unsigned x, unsigned y)
{
    return x == 7 || y == 7 ? SHADOW : x + y == 0 ? LIGHT : colour;
}

/* The road's edge runs where the four corners, blended, are half road. */
static unsigned kerb_pixel(unsigned form, unsigned x, unsigned y)
{
    unsigned corners = form % SMK_KERB_FORMS + 1;
    unsigned right = 2 * x + 1;
    unsigned down = 2 * y + 1;
    unsigned road = (corners & 1) * (16 - right) * (16 - down) +
                    (corners >> 1 & 1) * right * (16 - down) +
                    (corners >> 2 & 1) * (16 - right) * down + (corners >> 3) * right * down;
    return road > 184  ? ROAD + speckle(x, y, 5)
           : road > 64 ? KERB + form / SMK_KERB_FORMS
                       : GROUND + speckle(x, y, 9);
}

static unsigned theme_pixel(unsigned theme, unsigned tile, unsigned x, unsigned y)
{
    bool in_space = theme == SMK_RAINBOW_ROAD;
    if (tile < SMK_ROAD) {
        unsigned base = tile < SMK_GROUND ? OUTSIDE : GROUND;
        return in_space   ? base + (tile % 2 && x == 3 && y == 4)
               : tile % 2 ? base + (y == 2 + x % 4 / 2 || speckle(x, y, 6))
                          : base + speckle(x, y, 9);
    }
    if (tile < SMK_BLOCK) {
        return in_space ? bevelled(ROAD + tile - SMK_ROAD, x, y) : ROAD + speckle(x, y, 5);
    }
    if (tile < SMK_KERB) {
        return bevelled(BLOCK + tile - SMK_BLOCK, x, y);
    }
    return tile < SMK_KERB + 2 * SMK_KERB_FORMS ? kerb_pixel(tile - SMK_KERB, x, y) : 0;
}

/* A quarter of a picture of 16 x 16. */
static unsigned large_pixel(unsigned tile, unsigned x, unsigned y)
{
    static const uint8_t question_mark[8] = {0x3C, 0x66, 0x06, 0x0C, 0x18, 0x18, 0x00, 0x18};
    x += tile % 2 * 8;
    y += tile / 2 % 2 * 8;
    int across = ABS(2 * (int)x - 15);
    int down = ABS(2 * (int)y - 15);
    if (tile >= SMK_OIL) {
        return across * across + down * down < 200 ? OIL : BLACK;
    }
    if (tile >= SMK_BOOST) {
        return (y + 16 - (unsigned)across / 2) / 4 % 2 ? YELLOW : RED;
    }
    bool inked = MAX(across, down) < 8 && question_mark[y - 4] >> (11 - x) & 1;
    return MAX(across, down) == 15 ? ORANGE : inked ? RED : YELLOW;
}

static unsigned shared_pixel(unsigned tile, unsigned x, unsigned y)
{
    int across = 2 * (int)x - 7;
    int down = 2 * (int)y - 7;
    switch (tile) {
    case SMK_FINISH:
        return (x / 4 + y / 4) % 2 ? BLACK : WHITE;
    case SMK_GRID_MARK:
        return y < 2 || x == 0 || x == 7 ? WHITE : OIL;
    case SMK_JUMP_BAR:
        return (x + y) / 4 % 2 ? YELLOW : BLACK;
    case SMK_COIN:
        return across * across + down * down > 40 || (ABS(across) < 2 && ABS(down) < 4) ? ORANGE
                                                                                        : YELLOW;
    default:
        return tile < SMK_OIL + 4 ? large_pixel(tile, x, y) : 0;
    }
}

static unsigned pixel(unsigned theme, unsigned tile, unsigned x, unsigned y)
{
    return tile < SMK_ITEM_BOX ? theme_pixel(theme, tile, x, y) : shared_pixel(tile, x, y);
}

void smk_draw_tileset(GByteArray *out, unsigned theme, unsigned first, unsigned count)
{
    uint8_t bases[256] = {0};
    for (unsigned i = 0; i < count; i++) {
        bases[i] = first + i < SMK_ITEM_BOX ? THEME_ROW : SHARED_ROW;
    }
    cfs_append(out, CFS_SPAN(bases));
    for (unsigned tile = first; tile < first + count; tile++) {
        uint8_t pixels[32];
        for (unsigned i = 0; i < sizeof pixels; i++) {
            pixels[i] = (uint8_t)(pixel(theme, tile, i % 4 * 2, i / 4) |
                                  pixel(theme, tile, i % 4 * 2 + 1, i / 4) << 4);
        }
        cfs_append(out, CFS_SPAN(pixels));
    }
}

uint8_t smk_tile_property(unsigned tile)
{
    static const uint8_t large[] = {0x14, 0x16, 0x18};
    if (tile >= SMK_ITEM_BOX && tile < SMK_OIL + 4) {
        return large[(tile - SMK_ITEM_BOX) / 4];
    }
    return tile < SMK_GROUND                      ? 0x26
           : tile < SMK_ROAD                      ? 0x5A
           : tile >= SMK_BLOCK && tile < SMK_KERB ? 0x80
           : tile == SMK_JUMP_BAR                 ? 0x10
           : tile == SMK_COIN                     ? 0x1A
                                                  : 0x40;
}
