/* Invented walls, doors and sprites for the Wolfenstein sample. */
#include "samples/ted5_art.h"

enum {
    SIDE = 64,
    FIRST_DOOR = TED5_SAMPLE_FIRST_SPRITE - 8,
    FIRST_SOUND = TED5_SAMPLE_FIRST_SPRITE + 436,
    CHUNKS = FIRST_SOUND + 1,
    LAST_STATIC = 49,
    RAMPS = 15,
};

/* After the 16 EGA colours the palette has ramps of 16 shades, each from dark to bright. */
enum ramp {
    GREY,
    RED,
    BROWN,
    GOLD,
    GREEN,
    TEAL,
    BLUE,
    PURPLE,
    SKIN,
};

static int shade(int ramp, int level)
{
    return 16 + ramp % RAMPS * 16 + CLAMP(level, 0, 15);
}

GBytes *ted5_sample_palette(void)
{
    static const uint8_t tops[RAMPS][3] = {
        {63, 63, 63}, {63, 14, 12}, {46, 30, 16}, {63, 58, 12}, {16, 60, 18},
        {14, 60, 60}, {18, 28, 63}, {58, 16, 60}, {63, 47, 37}, {40, 44, 52},
        {52, 46, 34}, {34, 44, 26}, {50, 28, 24}, {28, 36, 48}, {42, 32, 46},
    };
    GByteArray *levels = g_byte_array_new();
    for (int colour = 0; colour < 256; colour++) {
        for (int channel = 0; channel < 3; channel++) {
            int level = colour < 16 ? (colour >> (2 - channel) & 1) * 42 + colour / 8 * 21
                                    : tops[colour / 16 - 1][channel] * (colour % 16 + 1) / 16;
            cfs_append_fill(levels, (uint8_t)level, 1);
        }
    }
    return g_byte_array_free_to_bytes(levels);
}

/* Courses of stones, lit from the top left. A wall's second chunk is darker. */
static int wall_pixel(int chunk, int x, int y)
{
    static const int ramps[] = {9, 10, 12, 13, 11, BROWN, 14, GREY};
    int wall = chunk / 2;
    int height = wall % 3 ? 16 : 32;
    int across = (x + y / height * 16 + wall) % 32;
    int down = y % height;
    int level = (wall == 0 ? 6 : 11) - chunk % 2 * 2 + (x * 7 + y * 13 + x * y) % 3 / 2;
    level += down >= height - 2 || across >= 30 ? -4 : down < 2 || across < 2 ? 2 : 0;
    return shade(ramps[wall % 8], level);
}

static int door_pixel(int chunk, int x, int y)
{
    if (x >= 46 && x < 54 && y >= 28 && y < 38) {
        return shade(GOLD, 14);
    }
    bool is_panel = x >= 10 && x < 42 && y % 32 >= 6 && y % 32 < 26;
    return shade(TEAL + (chunk - FIRST_DOOR) / 2, (is_panel ? 7 : 10) - chunk % 2);
}

static bool is_in_oval(int x, int y, int middle_x, int middle_y, int half_width, int half_height)
{
    int across = (x - middle_x) * half_height;
    int down = (y - middle_y) * half_width;
    return across * across + down * down < half_width * half_width * half_height * half_height;
}

/* A globe over a pot, with a gap between them so that some columns have two posts. */
static int ornament_pixel(int sprite, int x, int y)
{
    if (is_in_oval(x, y, 32, 20, 8 + sprite % 7, 12)) {
        return shade(1 + sprite % 7, 19 - (x + y) / 7);
    }
    return y > 34 && is_in_oval(x, y, 32, 44, 18, 18) ? shade(10 + sprite % 5, 16 - x / 6)
                                                      : TED5_SAMPLE_CLEAR;
}

static int robot_pixel(int sprite, int x, int y)
{
    int from_middle = ABS(2 * x - 63) / 2;
    if (is_in_oval(x, y, 32, 16, 11, 10)) {
        return y / 4 == 3 && from_middle / 3 == 1 ? 0 : shade(GREY, 13);
    }
    if (y >= 27 && y < 48 && from_middle < (y < 40 ? 17 : 11)) {
        return shade(1 + sprite % 7, 14 - from_middle / 3);
    }
    return y >= 48 && from_middle >= 3 && from_middle < 10 ? shade(GREY, 9) : TED5_SAMPLE_CLEAR;
}

int ted5_sample_chunk_pixel(uint32_t chunk, int x, int y)
{
    int sprite = (int)chunk - TED5_SAMPLE_FIRST_SPRITE;
    if (sprite < 0) {
        return (chunk < FIRST_DOOR ? wall_pixel : door_pixel)((int)chunk, x, y);
    }
    return (sprite <= LAST_STATIC ? ornament_pixel : robot_pixel)(sprite, x, y);
}

static bool is_present(uint32_t chunk)
{
    static const uint16_t actors[] = {50, 95, 99, 138, 187, 238, 296};
    for (size_t i = 0; i < G_N_ELEMENTS(actors); i++) {
        if (chunk - TED5_SAMPLE_FIRST_SPRITE == actors[i]) {
            return true;
        }
    }
    return chunk < 2 * TED5_SAMPLE_WALLS || chunk == FIRST_SOUND ||
           (chunk >= FIRST_DOOR && chunk <= TED5_SAMPLE_FIRST_SPRITE + LAST_STATIC);
}

static void append_word(GByteArray *out, int value)
{
    cfs_append_int(out, 2, CFS_LITTLE_ENDIAN, (uint32_t)value);
}

/* As in the game, all the colours come first and the posts after them. Columns 8 to 55 are used. */
static void append_sprite(GByteArray *file, uint32_t chunk)
{
    enum {
        FIRST = 8,
        LAST = 55,
        COLOURS_AT = 4 + 2 * (LAST + 1 - FIRST),
    };
    g_autoptr(GByteArray) colours = g_byte_array_new();
    g_autoptr(GByteArray) posts = g_byte_array_new();
    guint columns[SIDE];
    for (int x = FIRST; x <= LAST; x++) {
        columns[x] = posts->len;
        for (int y = 0, top = 0; y <= SIDE; y++) {
            int colour = y < SIDE ? ted5_sample_chunk_pixel(chunk, x, y) : TED5_SAMPLE_CLEAR;
            if (colour != TED5_SAMPLE_CLEAR) {
                cfs_append_int(colours, 1, CFS_LITTLE_ENDIAN, (uint32_t)colour);
                continue;
            }
            if (y > top) {
                append_word(posts, 2 * y);
                append_word(posts, COLOURS_AT + (int)colours->len - y);
                append_word(posts, 2 * top);
            }
            top = y + 1;
        }
        append_word(posts, 0);
    }
    append_word(file, FIRST);
    append_word(file, LAST);
    for (int x = FIRST; x <= LAST; x++) {
        append_word(file, (int)(COLOURS_AT + colours->len + columns[x]));
    }
    cfs_append(file, cfs_span_of_array(colours));
    cfs_append(file, cfs_span_of_array(posts));
}

static void append_wall(GByteArray *file, uint32_t chunk)
{
    uint8_t columns[SIDE * SIDE];
    for (int at = 0; at < SIDE * SIDE; at++) {
        columns[at] = (uint8_t)ted5_sample_chunk_pixel(chunk, at / SIDE, at % SIDE);
    }
    cfs_append(file, CFS_SPAN(columns));
}

GBytes *ted5_sample_vswap(void)
{
    GByteArray *file = g_byte_array_new();
    append_word(file, CHUNKS);
    append_word(file, TED5_SAMPLE_FIRST_SPRITE);
    append_word(file, FIRST_SOUND);
    cfs_append_fill(file, 0, 6 * CHUNKS);
    for (uint32_t chunk = 0; chunk < CHUNKS; chunk++) {
        uint32_t start = file->len;
        if (!is_present(chunk)) {
            continue;
        }
        if (chunk == FIRST_SOUND) {
            cfs_append_fill(file, 0x80, 100);
        } else {
            (chunk < TED5_SAMPLE_FIRST_SPRITE ? append_wall : append_sprite)(file, chunk);
        }
        cfs_put_int(file->data + 6 + 4 * chunk, 4, CFS_LITTLE_ENDIAN, start);
        cfs_put_int(file->data + 6 + 4 * CHUNKS + 2 * chunk, 2, CFS_LITTLE_ENDIAN,
                    file->len - start);
    }
    return g_byte_array_free_to_bytes(file);
}

void ted5_write_wolfenstein_art(const char *folder)
{
    g_autoptr(GBytes) vswap = ted5_sample_vswap();
    sample_write_file(folder, "VSWAP.WL6", cfs_span_of(vswap));

    /* The palette's first colours also occur before it, with no palette behind them. */
    g_autoptr(GBytes) palette = ted5_sample_palette();
    g_autoptr(GByteArray) image = g_byte_array_new();
    cfs_append(image, cfs_span_slice(cfs_span_of(palette), 0, 48));
    cfs_append_fill(image, 0x90, 0x10000);
    cfs_append(image, cfs_span_of(palette));
    g_autoptr(GBytes) program = ted5_sample_exe(cfs_span_of_array(image));
    sample_write_file(folder, "WOLF3D.EXE", cfs_span_of(program));
}
