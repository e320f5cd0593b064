/* Moth Manor: an invented LoROM game that only its profile describes. It is the example in
 * docs/profiles.md. */
#include "cartfs/codecs/codec.h"
#include "cartfs/image/snes.h"

#include "samples/sample.h"

enum {
    SIZE = 0x40000,
    HEADER = 0x7FC0,
    ROOM_TABLE = 0x8000,
    ENEMY_TABLE = 0x8100,
    ROOM_DATA = 0x10000,
    FREE_START = 0x3FC00,
    ROOMS = 6,
    ENEMIES = 5,
    WIDTH = 48,
    HEIGHT = 28,
};

enum tile {
    AIR,
    WALL,
    LEDGE,
    LAMP,
    DOOR,
};

static const char profile[] = "[profile]\n"
                              "format = 1\n"
                              "name = Moth Manor\n"
                              "platform = snes-lorom\n"
                              "match = 0x7fc0 \"MOTH MANOR\"\n"
                              "free = 0x3fc00-0x3ffff of 0xff\n"
                              "grow = 0x40000-0xfffff\n"
                              "\n"
                              "[table rooms]\n"
                              "pointers = 0x8000\n"
                              "count = 6\n"
                              "codec = lz5\n"
                              "grid = 48x28\n"
                              "names = Porch, Hall, Library, Kitchen, Cellar, Attic\n"
                              "\n"
                              "[table enemies]\n"
                              "data = 0x8100\n"
                              "size = 30\n"
                              "fields = health 2, speed 1, - 2, drop 1\n";

static GBytes *pack_room(GRand *random, unsigned room)
{
    uint8_t cells[HEIGHT][WIDTH];
    memset(cells, WALL, sizeof cells);
    for (unsigned y = 1; y < HEIGHT - 2; y++) {
        memset(&cells[y][1], AIR, WIDTH - 2);
    }
    for (unsigned ledge = 0; ledge < 6 + room; ledge++) {
        int x = g_rand_int_range(random, 2, WIDTH - 12);
        int y = 4 * g_rand_int_range(random, 1, HEIGHT / 4 - 1);
        memset(&cells[y][x], LEDGE, (size_t)g_rand_int_range(random, 4, 10));
        cells[y - 1][x + 1] = LAMP;
    }
    cells[HEIGHT - 3][0] = cells[HEIGHT - 3][WIDTH - 1] = DOOR;
    const struct cfs_chain lz5 = {.outer = &cfs_codec_lz5};
    return cfs_chain_encode(&lz5, (struct cfs_span){(uint8_t *)cells, sizeof cells}, NULL, NULL);
}

static void add_header(uint8_t *rom)
{
    uint8_t *header = rom + HEADER;
    memset(header, 0, CFS_SNES_HEADER_SIZE);
    g_snprintf((char *)header, CFS_SNES_TITLE_SIZE + 1, "%-21s", "MOTH MANOR");
    header[CFS_SNES_MAP_MODE] = 0x20;
    header[CFS_SNES_SIZE_BYTE] = cfs_snes_size_byte(SIZE);
    cfs_put_int(header + CFS_SNES_RESET_VECTOR, 2, CFS_LITTLE_ENDIAN, 0x8000);
    uint16_t sum = cfs_snes_checksum((struct cfs_span){rom, SIZE}, CFS_MAPPING_LOROM);
    cfs_put_int(header + CFS_SNES_COMPLEMENT, 2, CFS_LITTLE_ENDIAN, sum ^ 0xFFFFU);
    cfs_put_int(header + CFS_SNES_CHECKSUM, 2, CFS_LITTLE_ENDIAN, sum);
}

static void write_sample(const char *folder)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree uint8_t *rom = g_malloc(SIZE);
    for (size_t at = 0; at < SIZE; at++) {
        rom[at] = at < FREE_START ? (uint8_t)g_rand_int(random) : 0xFF;
    }
    uint32_t next = ROOM_DATA;
    for (unsigned room = 0; room < ROOMS; room++) {
        g_autoptr(GBytes) packed = pack_room(random, room);
        struct cfs_span bytes = cfs_span_of(packed);
        memcpy(rom + next, bytes.data, bytes.size);
        cfs_put_int(rom + ROOM_TABLE + 3 * room, 3, CFS_LITTLE_ENDIAN, 0x828000 + next - ROOM_DATA);
        next += (uint32_t)bytes.size;
    }
    for (size_t enemy = 0; enemy < ENEMIES; enemy++) {
        const uint8_t record[] = {(uint8_t)(10 + 30 * enemy), 0,    (uint8_t)(4 - enemy / 2),
                                  (uint8_t)(0x40 * enemy),    0x90, (uint8_t)(enemy % 3)};
        memcpy(rom + ENEMY_TABLE + enemy * sizeof record, record, sizeof record);
    }
    add_header(rom);
    sample_write_file(folder, "moth.sfc", (struct cfs_span){rom, SIZE});
    sample_write_file(folder, "moth.sfc.profile", CFS_SPAN_TEXT(profile));
}

SAMPLE(profile, .name = "profile", .image = "moth.sfc", .game = "profile", .grids = "rooms/*.bin",
       .write = write_sample)
