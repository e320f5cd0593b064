/* Edits Dragon's Castle on a mount, runs the result in Mednafen, and compares the screen with
 * cartfs's own picture of the stage. Only `make test-emulator` runs it. */
#include "support/pictures.h"

#define ROM "witch.md"
#define STAGE "stages/00-entrance-1/"

enum {
    SCREEN_WIDTH = 320,
    SCREEN_HEIGHT = 224,
    CELL = 32,
    OLD_WIDTH = 33,
    NEW_WIDTH = 48,
    HEIGHT = 7,
    /* All of the screen lies in the part of the stage that is new. */
    START_X = 41 * CELL,
    CAMERA_X = START_X - SCREEN_WIDTH / 2,
    SPIDER_X = START_X + 3 * CELL,
    SPIDER_Y = 48,
    BRICK_TILE = 12,
    TILE_SIZE = 32,
};

static const char *needs_emulator(void)
{
    return g_getenv("CARTFS_SCREENSHOTS") ? test_needs_corpus() : "run `make test-emulator`";
}

/* Continues the ceiling and the floor, and adds a ledge. */
static void build_new_part(const char *path)
{
    g_autoptr(GByteArray) cells = g_byte_array_new();
    cfs_append(cells, test_read(path));
    for (uint32_t y = 0; y < HEIGHT; y++) {
        for (uint32_t x = OLD_WIDTH; x < NEW_WIDTH; x++) {
            cells->data[y * NEW_WIDTH + x] = y == 0 || y == HEIGHT - 1 || (y == 3 && x == 38);
        }
    }
    test_write(path, cfs_span_of_array(cells));
}

static void widen_stage(void)
{
    sh("echo %dx%d > mnt/" STAGE "size.txt", NEW_WIDTH, HEIGHT);
    build_new_part("mnt/" STAGE "map.bin");
    build_new_part("mnt/" STAGE "collision.bin");
}

/* The stage's own ghosts are invisible until they attack, so it gets the basement's spiders. */
static void move_start_and_spider(void)
{
    const char *path = "mnt/" TILED_VIEW STAGE "map.tmx";
    sh("cp mnt/stages/04-basement-1/objects.bin mnt/" STAGE);
    const char *map = tmx_read_file(path);
    map = tmx_with_attribute(map, "name=\"spider\"", "x", sh("printf %d", SPIDER_X));
    map = tmx_with_attribute(map, "x=\"112\" y=\"176\"", "x", sh("printf %d", START_X));
    tmx_write_file(path, map);
}

/* Paints one of the wall's tiles green. Noise in tiles that this stage does not use makes the
 * stream too long for its place. */
static void repaint_tile(void)
{
    const char *path = "mnt/graphics/tileset.bin";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GByteArray) tiles = g_byte_array_new();
    cfs_append(tiles, test_read(path));
    memset(tiles->data + BRICK_TILE * TILE_SIZE, 0xEE, TILE_SIZE);
    for (guint at = 140 * TILE_SIZE; at < tiles->len; at++) {
        tiles->data[at] = (uint8_t)g_rand_int(random);
    }
    test_write(path, cfs_span_of_array(tiles));
}

/* Start leaves the title screen, and then the debug menu. */
static struct bitmap play(void)
{
    tmx_write_file("play",
                   "mednafen -sound 0 -video.driver softfb -netplay.host 127.0.0.1"
                   "    -filesys.path_snap $PWD " ROM " > log 2>&1 &\n"
                   "trap \"kill $!\" EXIT\n"
                   "press() { sleep 5; xdotool mousemove 160 120 keydown $1 sleep 0.3 keyup $1; }\n"
                   "press Return; press Return; press F9; sleep 2\n");
    sh("PATH=$PATH:/usr/games MEDNAFEN_HOME=$PWD xvfb-run -a -s '-screen 0 320x240x24' sh play");
    sh("cp witch-0000.png \"$CARTFS_SCREENSHOTS/dragons-castle.png\"");
    return bitmap_decode(test_read("witch-0000.png"));
}

/* The console has three bits for each channel, which Mednafen multiplies by 34. */
static uint32_t as_emulated(uint32_t pixel)
{
    return (pixel >> 5 & 0x07070700) * 34 | 0xFF;
}

/* How many pixels of a rectangle of the screen are not the stage's. */
static uint32_t count_others(struct bitmap screen, struct bitmap stage, uint32_t left, uint32_t top,
                             uint32_t width, uint32_t height)
{
    uint32_t count = 0;
    for (uint32_t y = top; y < top + height; y++) {
        for (uint32_t x = left; x < left + width; x++) {
            count += bitmap_at(screen, x, y) != as_emulated(bitmap_at(stage, CAMERA_X + x, y));
        }
    }
    return count;
}

TEST_WITH(the_game_shows_a_widened_stage_a_moved_enemy_and_a_repainted_tile, .skip = needs_emulator)
{
    sh("install -m 644 '%s/dragons-castle/witch.bin' " ROM, test_corpus());
    sh("mkdir mnt && cartfs mount " ROM " mnt");
    widen_stage();
    move_start_and_spider();
    repaint_tile();
    sh("cartfs unmount mnt");
    g_autoptr(cfs_project) project = fixture_open(ROM);
    ck_assert_uint_ne(fixture_asset(project, "graphics/tileset.bin")->stored.offset, 0xEA02);
    ck_assert_uint_ne(fixture_asset(project, STAGE "name.bin")->stored.offset, 0x13DD6);

    struct bitmap screen = play();

    struct bitmap stage = bitmap_unmarked(project, PNG_VIEW STAGE "map.png");
    uint32_t spider_left = SPIDER_X - CAMERA_X - CELL / 2;
    /* Only sprites differ. The spider is one, and there are none over the ledge and the green. */
    ck_assert_uint_lt(count_others(screen, stage, 0, 0, SCREEN_WIDTH, SCREEN_HEIGHT),
                      SCREEN_WIDTH * SCREEN_HEIGHT / 10);
    ck_assert_uint_gt(count_others(screen, stage, spider_left, SPIDER_Y - CELL / 2, CELL, CELL),
                      200);
    ck_assert_uint_eq(count_others(screen, stage, 0, CELL, 7 * CELL, 3 * CELL), 0);
    ck_assert_uint_eq(bitmap_at(screen, 0, CELL), 0x44AA00FF);
}
