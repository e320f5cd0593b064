#include "samples/ted5.h"
#include "samples/ted5_art.h"

/* Wolfenstein's codes. */
enum {
    DOOR = 90,
    LIFT_SWITCH = 21,
    FLOOR = 108,
    PLAYER = 19,
    ITEM = 23,
    GUARD = 108
};
enum {
    SIDE = 64,
    BLOCK = 15,
    BLOCKS = 4,
    MAX_CELLS = 120 * 64
};

struct level {
    uint16_t width, height;
    uint16_t cells[CFS_TED5_STOCK_PLANES][MAX_CELLS];
    GRand *random;
};

static int pick(const struct level *level, int from, int to)
{
    return g_rand_int_range(level->random, from, to + 1);
}

static void fill(struct level *level, size_t plane, int x, int y, int width, int height, int code)
{
    for (int row = y; row < MIN(y + height, level->height); row++) {
        for (int column = x; column < MIN(x + width, level->width); column++) {
            level->cells[plane][row * level->width + column] = (uint16_t)code;
        }
    }
}

/* Each room covers its block's middle, so straight corridors join them. */
static void add_room(struct level *level, int column, int row)
{
    int middle_x = 9 + column * BLOCK;
    int middle_y = 9 + row * BLOCK;
    int left = middle_x - pick(level, 2, 5);
    int top = middle_y - pick(level, 2, 5);
    int width = middle_x + pick(level, 3, 6) - left;
    int height = middle_y + pick(level, 3, 6) - top;
    int floor = FLOOR + row * BLOCKS + column;
    fill(level, 0, left - 1, top - 1, width + 2, height + 2, pick(level, 2, 12));
    fill(level, 0, left, top, width, height, floor);
    if (column > 0 && (row % 2 == 0 || pick(level, 0, 1))) {
        fill(level, 0, middle_x - BLOCK, middle_y, BLOCK, 1, floor);
        fill(level, 0, left - 1, middle_y, 1, 1, DOOR + 2 * (pick(level, 0, 5) == 0));
    }
    if (row > 0 && (row % 2 == 1 || column == 0 || pick(level, 0, 1))) {
        fill(level, 0, middle_x, middle_y - BLOCK, 1, BLOCK, floor);
        fill(level, 0, middle_x, top - 1, 1, 1, DOOR + 1);
    }
    for (int i = pick(level, 2, 7); i > 0; i--) {
        int x = left + pick(level, 0, width - 1);
        int y = top + pick(level, 0, height - 1);
        fill(level, 1, x, y, 1, 1, i % 3 ? ITEM + pick(level, 0, 33) : GUARD + pick(level, 0, 7));
    }
    if (row == BLOCKS - 1 && column == BLOCKS - 1) {
        fill(level, 0, left + width, middle_y, 1, 1, LIFT_SWITCH);
    }
}

static void make_maze(struct level *level)
{
    level->width = level->height = SIDE;
    fill(level, 0, 0, 0, SIDE, SIDE, 1);
    for (int room = 0; room < BLOCKS * BLOCKS; room++) {
        add_room(level, room % BLOCKS, room / BLOCKS);
    }
    fill(level, 1, 9, 9, 1, 1, PLAYER + 1);
}

/* Returns the row of a door that stands on the ground. */
static int add_door(struct level *level, int x)
{
    int y = 0;
    while (level->cells[1][(y + 1) * level->width + x] != TED5_SAMPLE_GRASS) {
        y++;
    }
    fill(level, 1, x, y, 1, 1, TED5_SAMPLE_DOOR);
    return y;
}

/* Two doors that are linked to each other. */
static void add_doors(struct level *level, int left, int right)
{
    int left_y = add_door(level, left);
    int right_y = add_door(level, right);
    fill(level, 2, left, left_y, 1, 1, right << 8 | right_y);
    fill(level, 2, right, right_y, 1, 1, left << 8 | left_y);
}

static void make_hills(struct level *level)
{
    level->width = (uint16_t)pick(level, 60, 120);
    level->height = (uint16_t)pick(level, 24, 40);
    fill(level, 0, 0, 0, level->width, level->height, TED5_SAMPLE_SKY);
    int ground = level->height - 6;
    for (int x = 0, length = 0; x < level->width; x += length) {
        length = pick(level, 4, 10);
        int step = pick(level, -2, 2);
        ground = CLAMP(ground + step, 14, level->height - 3);
        fill(level, 0, x, pick(level, 2, 6), length / 2, 1, TED5_SAMPLE_CLOUD);
        fill(level, 1, x, ground, length, level->height, TED5_SAMPLE_EARTH);
        fill(level, 1, x, ground, length, 1, TED5_SAMPLE_GRASS);
        if (pick(level, 0, 1)) {
            fill(level, 1, x + 1, ground - 4, 3, 1, TED5_SAMPLE_LEDGE);
            fill(level, 2, x + 2, ground - 5, 1, 1, pick(level, 2, 30));
        }
    }
    fill(level, 2, 3, 8, 1, 1, 1);
    add_doors(level, 6, 40);
}

GBytes *ted5_sample_plane(bool side_on, uint32_t map, size_t plane, uint16_t *width,
                          uint16_t *height)
{
    g_autofree struct level *level = g_new0(struct level, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(map + 1);
    level->random = random;
    (side_on ? make_hills : make_maze)(level);
    *width = level->width;
    *height = level->height;
    GByteArray *cells = g_byte_array_new();
    for (int i = 0; i < level->width * level->height; i++) {
        cfs_append_int(cells, 2, CFS_LITTLE_ENDIAN,
                       plane < CFS_TED5_STOCK_PLANES ? level->cells[plane][i] : 0);
    }
    return g_byte_array_free_to_bytes(cells);
}
