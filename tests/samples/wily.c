#include "samples/wily.h"

#include <zlib.h>

#include "samples/sample.h"
#include "samples/wily_stages.h"

void wily_sample_put(uint8_t *rom, uint32_t offset, size_t width, uint32_t value)
{
    cfs_put_int(rom + offset, width, CFS_BIG_ENDIAN, value);
}

static uint32_t add_words(const uint8_t *rom, uint32_t start, uint32_t end)
{
    uint32_t sum = 0;
    for (uint32_t at = start; at < end; at += 2) {
        sum += (uint32_t)rom[at] << 8 | rom[at + 1];
    }
    return sum;
}

void wily_sample_fix_checksums(uint8_t *rom)
{
    uint32_t upper = 0;
    for (uint32_t block = 1; block < 16; block++) {
        uint32_t sum = add_words(rom, block << 17, (block + 1) << 17);
        wily_sample_put(rom, 0x200 + 2 * block, 2, sum);
        upper += sum;
    }
    uint32_t lower = add_words(rom, 0x202, 0x20000);
    uint32_t checksum = -(add_words(rom, 0, 0x18E) + add_words(rom, 0x190, 0x200) + lower);
    wily_sample_put(rom, 0x18E, 2, checksum);
    wily_sample_put(rom, 0x200, 2, checksum - lower - upper);
}

/* Four bytes and then their inverse, which add up to the same whatever they are. */
enum {
    SPARE = 0x1FFB98
};

static uint32_t set_spare(uint8_t *rom, uLong crc_before, uint32_t value)
{
    wily_sample_put(rom, SPARE, 4, value);
    wily_sample_put(rom, SPARE + 4, 4, ~value);
    return (uint32_t)crc32(crc_before, rom + SPARE, WILY_SAMPLE_SIZE - SPARE);
}

/* Each spare bit flips fixed bits of the CRC, so Gaussian elimination finds those to set. */
void wily_sample_pass_for_clean(uint8_t *rom)
{
    uLong before = crc32(0, rom, SPARE);
    uint32_t base = set_spare(rom, before, 0);
    uint64_t pivots[32] = {0}; /* spare bits above, the CRC bits that they flip below */
    uint64_t row = 0;
    for (uint32_t i = 0; i <= 32; i++) {
        row = i < 32 ? 1ull << (32 + i) | (set_spare(rom, before, 1u << i) ^ base)
                     : base ^ 0xDCF6E8B2u;
        for (uint32_t bit = 0; bit < 32; bit++) {
            if (row >> bit & 1) {
                pivots[bit] = pivots[bit] ? pivots[bit] : row;
                row ^= pivots[bit];
            }
        }
    }
    set_spare(rom, before, (uint32_t)(row >> 32));
}

static void put_text(uint8_t *rom, uint32_t offset, struct cfs_span text)
{
    memcpy(rom + offset, text.data, text.size);
}

static void add_header(uint8_t *rom)
{
    memset(rom, 0, 0x100);
    wily_sample_put(rom, 4, 4, 0x228);
    memset(rom + 0x100, ' ', 0x100);
    put_text(rom, 0x100, CFS_SPAN_TEXT("SEGA MEGA DRIVE"));
    put_text(rom, 0x120, CFS_SPAN_TEXT("CARTFS SAMPLE"));
    put_text(rom, 0x150, CFS_SPAN_TEXT("CARTFS SAMPLE"));
    put_text(rom, 0x180, CFS_SPAN_TEXT("GM T-12046 -00"));
    put_text(rom, 0x1F0, CFS_SPAN_TEXT("E"));
    wily_sample_put(rom, 0x1A0, 4, 0);
    wily_sample_put(rom, 0x1A4, 4, WILY_SAMPLE_SIZE - 1);
    put_text(rom, 0x1B0, CFS_SPAN_TEXT("RA"));
    wily_sample_put(rom, 0x1B2, 2, 0xE840); /* a serial EEPROM */
    wily_sample_put(rom, 0x1B4, 4, 0x200001);
    wily_sample_put(rom, 0x1B8, 4, 0x200001);
}

/* The loop that adds up each block and compares it with the table at 0x200. */
static void add_start_up_check(uint8_t *rom)
{
    static const uint16_t code[] = {0x41F8, 0x0000, 0x43F8, 0x0200, 0x740F, 0x72FF, 0x7000,
                                    0xD058, 0x51C9, 0xFFFC, 0xB059, 0x6606, 0x51CA, 0xFFF2};
    for (uint32_t i = 0; i < G_N_ELEMENTS(code); i++) {
        wily_sample_put(rom, 0x354 + 2 * i, 2, code[i]);
    }
}

/* The one sprite that has been mapped: pointers to its frames and tiles, in no known table. */
static void add_crab_robot(uint8_t *rom)
{
    static const uint32_t pointers[][2] = {{0x9FD66, 0x9FD7E},
                                           {0x9FD6A, 0x9FD8E},
                                           {0x9FD6E, 0x9FD9E},
                                           {0x9FD76, 0x9FDB8},
                                           {0x9FDD8, 0x9FDDC}};
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++) {
        wily_sample_put(rom, pointers[i][0], 4, pointers[i][1]);
    }
}

/* Balls of four sizes in the console's tile format: four bits a pixel, the left one on top. */
static void add_shot_tiles(uint8_t *rom)
{
    memset(rom + 0x7F37C, 0, 171 * 32);
    for (uint32_t pixel = 0; pixel < 171 * 64; pixel++) {
        uint32_t tile = pixel / 64;
        int x = (int)(pixel % 8) * 2 - 7;
        int y = (int)(pixel / 8 % 8) * 2 - 7;
        int depth = 12 + 14 * (int)(tile % 4) - x * x - y * y;
        uint32_t colour = depth > 0 ? MIN(4 + tile / 4 % 5 + (uint32_t)depth / 5, 15) : 0;
        rom[0x7F37C + pixel / 2] |= (uint8_t)(colour << (pixel % 2 ? 0 : 4));
    }
}

/* Fixes the checksums, with a word of its made-up code chosen to give the cartridge's checksum. */
static void sum_like_the_cartridge(uint8_t *rom)
{
    wily_sample_put(rom, 0x1FFFE, 2, 0);
    wily_sample_fix_checksums(rom);
    wily_sample_put(rom, 0x1FFFE, 2, add_words(rom, 0x18E, 0x190) - 0xAD23);
    wily_sample_fix_checksums(rom);
}

/* Packed without slack. Each has two FM channels and one PSG channel; the notes are noise. */
static void add_tracks(uint8_t *rom)
{
    static const uint8_t header[] = {0x02, 0x10, 0x60, 0x10, 2, 1,    1,    0, 0x16, 0x10, 0,
                                     0,    0x30, 0x10, 0,    0, 0x48, 0x10, 0, 0,    0,    0};
    uint32_t at = 0x1E5FCC;
    for (uint32_t track = 0; track < 83; track++) {
        uint32_t length = track == 0x00   ? 0x55E
                          : track == 0x3C ? 0x8FC
                          : track == 0x51 ? 0x1FEDE4 - at - 2
                          : track == 0x52 ? 0x298
                                          : 0x2C0 + 0x80 * (track * 5 % 9);
        wily_sample_put(rom, 0x6E348 + 4 * track, 4, at);
        wily_sample_put(rom, at, 2, length);
        memcpy(rom + at + 2, header, sizeof header);
        at += 2 + length;
    }
}

static void add_tables(uint8_t *rom, GRand *random)
{
    static const uint8_t menus[2][11] = {
        {0x00, 0x08, 0x09, 0x0A, 0x0B, 0x0C, 0x11, 0x12, 0x0E, 0x0F, 0x10},
        {0x00, 0x16, 0x14, 0x17, 0x15, 0x18, 0x1C, 0x1D, 0x19, 0x1A, 0x1B},
    };
    for (uint32_t i = 0; i < 11; i++) {
        wily_sample_put(rom, 0x659C2 + 2 * i, 2, menus[0][i]);
        wily_sample_put(rom, 0x65A50 + 2 * i, 2, menus[1][i]);
    }
    for (uint32_t id = 0; id < 70; id++) {
        rom[0x65872 + id] = (uint8_t)id;
        rom[0x658B8 + id] = 0x0A;
    }
    for (uint32_t i = 0; i < 318 * 28; i++) {
        uint8_t value = (uint8_t)g_rand_int_range(random, 1, 8);
        rom[0x6E530 + i] = value == 7 && i % 28 > 1 ? 0x82 : value;
    }
    for (uint32_t i = 0; i < 64; i++) {
        wily_sample_put(rom, 0x707F8 + 2 * i, 2, 1 + i % 9);
    }
}

/* Four ramps of four shades each. They lie in two runs, at the two published addresses. */
static void add_palettes(uint8_t *rom)
{
    for (uint32_t slot = 0; slot < 32; slot++) {
        uint32_t at =
            slot < 0x14 ? 0x1E1584 + 0x20 * slot : 0x1E3776 + 0x20 * (MIN(slot, 0x1E) - 0x14);
        wily_sample_put(rom, 0x1E0C00 + 4 * slot, 4, at);
        for (uint32_t i = 0; i < 16; i++) {
            uint32_t hue = 1 + (slot + i / 4) % 7;
            uint32_t mask = (hue & 4) << 6 | (hue & 2) << 3 | (hue & 1);
            wily_sample_put(rom, at + 2 * i, 2, mask * (2 + 4 * (i % 4)));
        }
    }
    wily_sample_put(rom, 0x1E0C00 + 4 * 32, 4, 0);
}

uint8_t *wily_sample_new(void)
{
    uint8_t *rom = g_malloc(WILY_SAMPLE_SIZE);
    uint32_t noise = 1; /* stands for code and graphics */
    for (uint32_t at = 0; at < WILY_SAMPLE_SIZE; at += 2) {
        noise = noise * 1664525 + 1013904223;
        rom[at] = (uint8_t)(noise >> 24);
        rom[at + 1] = (uint8_t)(noise >> 16);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1994);
    add_header(rom);
    add_start_up_check(rom);
    add_crab_robot(rom);
    add_shot_tiles(rom);
    wily_sample_add_stages(rom, random);
    add_tracks(rom);
    add_tables(rom, random);
    add_palettes(rom);
    memset(rom + 0x855B2, 0xFF, 0x1D4E);
    memset(rom + 0x1FFBA0, 0xFF, 0x460);
    set_spare(rom, 0, 0);
    sum_like_the_cartridge(rom);
    return rom;
}

static void write_sample(const char *folder)
{
    g_autofree uint8_t *rom = wily_sample_new();
    sample_write_file(folder, "wily.md", (struct cfs_span){rom, WILY_SAMPLE_SIZE});
}

SAMPLE(wily, .name = "wily", .image = "wily.md", .game = "wily", .grids = "stages/0*/map.bin",
       .write = write_sample)
