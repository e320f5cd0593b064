#include "samples/wily_stages.h"

#include "samples/wily.h"

enum {
    LEVELS = 0x100000,
    ENEMY_POINTERS = 0x779C4,
    MAP_WIDTH = 18,
    MAP_HEIGHT = 8,
    SCREEN_SIZE = 240,
};

enum block {
    AIR,
    GROUND,
    SURFACE,
    WALL,
    LADDER,
    SPIKES,
    LEDGE,
    DOOR
};

/* Ways out of a screen, as a map cell's flags. */
enum {
    BOSS_DOOR = 0x08,
    RIGHT = 0x10,
    LEFT = 0x20,
    DOWN = 0x40,
    UP = 0x80
};

static const struct group {
    uint32_t first, count, data, stride;
} groups[] = {
    {0x00, 10, 0xE4000, 0x2C00}, {0x14, 14, 0x10A000, 0x4480}, {0x28, 19, 0x148000, 0x4000},
    {0x3C, 7, 0x1A0000, 0x4000}, {0x50, 2, 0x1C0000, 0x4000},
};

/* The published enemy tables and screen counts. Other stages follow their predecessor. */
static const struct published {
    uint32_t table, screens;
} published[0x53] = {
    [0x03] = {0x781C4, 24}, [0x04] = {0x783E4, 20}, [0x05] = {0x78614, 24}, [0x15] = {0x79156, 22},
    [0x16] = {0x792BA, 24}, [0x17] = {0x7959A, 24}, [0x18] = {0x7981A, 24}, [0x19] = {0x799DA, 22},
    [0x1A] = {0x79B2E, 20}, [0x1B] = {0x79CA6, 20}, [0x29] = {0x7A7F6, 26}, [0x2A] = {0x7AAE2, 19},
    [0x2B] = {0x7AC6C, 24}, [0x2C] = {0x7AE5C, 22}, [0x2D] = {0x7B030, 30}, [0x2E] = {0x7B2FC, 21},
    [0x2F] = {0x7B4B2, 23},
};

struct stage {
    uint8_t *rom;
    GRand *random;
    uint32_t id, screens;
    uint32_t first_screen;
};

static uint32_t between(const struct stage *stage, uint32_t low, uint32_t high)
{
    return (uint32_t)g_rand_int_range(stage->random, (gint32)low, (gint32)high + 1);
}

static void paint(uint8_t *screen, uint32_t left, uint32_t top, uint32_t right, uint32_t bottom,
                  enum block block)
{
    for (uint32_t y = top; y <= bottom; y++) {
        memset(screen + y * 16 + left, (int)block, right - left + 1);
    }
}

static void draw_screen(const struct stage *stage, uint8_t *screen, uint32_t ways)
{
    memset(screen, AIR, SCREEN_SIZE);
    for (uint32_t x = 0; x < 16; x += 4) {
        uint32_t top = x == 0 || x == 12 || ways & BOSS_DOOR ? 11 : between(stage, 9, 13);
        paint(screen, x, top, x + 3, 14, GROUND);
        paint(screen, x, top, x + 3, top, top == 13 ? SPIKES : SURFACE);
        if (top > 11) {
            paint(screen, x + 1, top - 4, x + 2, top - 4, LEDGE);
        }
    }
    if (!(ways & LEFT)) {
        paint(screen, 0, 0, 0, 14, WALL);
    }
    if (!(ways & RIGHT)) {
        paint(screen, 15, 0, 15, 14, WALL);
    }
    if (ways & (UP | DOWN | BOSS_DOOR)) {
        paint(screen, 0, 0, 15, 1, WALL);
        paint(screen, 13, ways & UP ? 0 : 11, 13, ways & DOWN ? 14 : 10, LADDER);
    }
    if (ways & BOSS_DOOR) {
        paint(screen, 0, 0, 0, 10, WALL);
        paint(screen, 0, 7, 0, 10, DOOR);
    }
}

/* Walks rightwards, with shafts up and down, drawing each screen to fit its ways out. */
static void lay_out(const struct stage *stage, uint32_t map, uint32_t continue_points)
{
    uint8_t *rom = stage->rom;
    wily_sample_put(rom, map, 4, MAP_WIDTH << 16 | MAP_HEIGHT);
    memset(rom + map + 4, 0xFF, 2 * MAP_WIDTH * MAP_HEIGHT);
    uint32_t x = 0, y = 4, back = 0;
    for (uint32_t screen = 0; screen < stage->screens; screen++) {
        uint32_t way = screen + 1 < stage->screens ? RIGHT : BOSS_DOOR;
        bool is_ahead = x * stage->screens > screen * 14 || between(stage, 0, 5) == 0;
        if (screen > 1 && screen + 2 < stage->screens && is_ahead) {
            bool up = back == DOWN || (back != UP && between(stage, 1, MAP_HEIGHT - 1) <= y);
            way = (up ? y == 0 : y == MAP_HEIGHT - 1) ? RIGHT : up ? UP : DOWN;
        }
        uint32_t cell = y * MAP_WIDTH + x;
        wily_sample_put(rom, map + 4 + 2 * cell, 2, (way | back) << 8 | screen);
        draw_screen(stage, rom + stage->first_screen + screen * SCREEN_SIZE, way | back);
        if (screen % ((stage->screens - 1) / 2) == 0) {
            wily_sample_put(rom, continue_points + 2 * (screen / ((stage->screens - 1) / 2)), 2,
                            cell);
        }
        x += way == RIGHT;
        y = y + (way == DOWN) - (way == UP);
        back = way == RIGHT ? LEFT : way == UP ? DOWN : UP;
    }
}

static void add_level(struct stage *stage, uint32_t tsa)
{
    uint32_t properties = tsa + 0x872;
    uint32_t map = properties + (stage->id == 0x01 ? 0x80 : 0x100);
    uint32_t continue_points = map + 4 + 2 * MAP_WIDTH * MAP_HEIGHT;
    uint32_t table = continue_points + 8;
    stage->first_screen = table + 4 * stage->screens;
    uint32_t graphics = stage->first_screen + SCREEN_SIZE * stage->screens;
    const uint32_t entry[] = {map,   table,           tsa, properties, continue_points, graphics,
                              0x200, graphics + 0x200};
    for (uint32_t i = 0; i < G_N_ELEMENTS(entry); i++) {
        wily_sample_put(stage->rom, LEVELS + 0x20 * stage->id + 4 * i, 4, entry[i]);
    }
    for (uint32_t i = 0; i < stage->screens; i++) {
        wily_sample_put(stage->rom, table + 4 * i, 4, stage->first_screen + SCREEN_SIZE * i);
    }
    memset(stage->rom + continue_points, 0, 8);
    lay_out(stage, map, continue_points);
}

static void add_object(const struct stage *stage, uint8_t *record, uint32_t screen, uint32_t number)
{
    static const uint8_t enemies[] = {0x01, 0x02, 0x08, 0x28, 0x30, 0x38, 0x50, 0x58, 0x69, 0x70};
    const uint8_t *blocks = stage->rom + stage->first_screen + screen * SCREEN_SIZE;
    uint32_t x = between(stage, 2, 12), y = 2;
    while (blocks[y * 16 + x] == AIR) {
        y++;
    }
    bool is_boss = screen + 1 == stage->screens;
    memset(record, 0, 8);
    record[0] = (uint8_t)number;
    record[1] =
        is_boss ? (uint8_t)(0x41 + stage->id % 8) : enemies[between(stage, 0, sizeof enemies - 1)];
    record[2] = (uint8_t)(x * 16 + 8);
    record[3] = (uint8_t)(y * 16 - 8);
    record[4] = (uint8_t)between(stage, 0, 1);
    record[5] = is_boss;
    if (!is_boss && number % 16 == 15) { /* a small health item */
        record[1] = 0x01;
        record[7] = 0x02;
    }
}

/* The first list is empty and the last holds the boss. Returns the end of the lists, which meet
 * the next stage's table where both addresses are published. */
static uint32_t add_enemies(const struct stage *stage, uint32_t table)
{
    uint32_t screens = stage->screens, next = published[stage->id + 1].table;
    uint32_t objects = next ? MIN((next - table - 6 * screens) / 8, 3 * screens) : 2 * screens;
    uint32_t at = table + 4 * screens, number = 0;
    wily_sample_put(stage->rom, ENEMY_POINTERS + 4 * stage->id, 4, table);
    for (uint32_t screen = 0; screen < screens; screen++) {
        wily_sample_put(stage->rom, table + 4 * screen, 4, at);
        uint32_t until = screen + 1 == screens ? objects : (objects - 1) * screen / (screens - 2);
        for (; number < until; number++, at += 8) {
            add_object(stage, stage->rom + at, screen, number);
        }
        wily_sample_put(stage->rom, at, 2, 0);
        at += 2;
    }
    return at;
}

static void copy_pointer(uint8_t *rom, uint32_t to, uint32_t from)
{
    memcpy(rom + to, rom + from, 4);
}

static void share(uint8_t *rom)
{
    struct cfs_span image = {rom, WILY_SAMPLE_SIZE};
    const uint32_t tables[][2] = {{LEVELS + 4, 0x20}, {ENEMY_POINTERS, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        uint32_t first = tables[i][0], stride = tables[i][1];
        uint32_t ice = cfs_span_be32(image, first + 2 * stride);
        copy_pointer(rom, ice + 4 * 5, ice);
        copy_pointer(rom, cfs_span_be32(image, first + 4 * stride) + 4,
                     cfs_span_be32(image, first + 3 * stride));
        copy_pointer(rom, first + 7 * stride, first + 6 * stride);
    }
    copy_pointer(rom, LEVELS + 0x20 * 0x07, LEVELS + 0x20 * 0x06);
    memcpy(rom + LEVELS + 0x20 * 0x30 + 8, rom + LEVELS + 0x20 * 0x28 + 8, 8);
}

void wily_sample_add_stages(uint8_t *rom, GRand *random)
{
    memset(rom + LEVELS, 0, 0x20 * 0x70);
    memset(rom + ENEMY_POINTERS, 0, 4 * 0x50);
    uint32_t lists = ENEMY_POINTERS + 4 * 0x50;
    for (const struct group *group = groups; group < groups + G_N_ELEMENTS(groups); group++) {
        for (uint32_t i = 0; i < group->count; i++) {
            const struct published *known = &published[group->first + i];
            struct stage stage = {rom, random, group->first + i, MAX(known->screens, 12), 0};
            add_level(&stage, group->data + i * group->stride);
            if (stage.id < 0x50) {
                lists = add_enemies(&stage, known->table ? known->table : lists);
            }
        }
    }
    share(rom);
}
