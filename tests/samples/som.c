#include "samples/som.h"

#include "cartfs/image/snes.h"

enum {
    ROM_SIZE = 0x200000,
    LOADER = 0xCC79,
    FIRST_MAP = 16,
    MAP_COUNT = 394,
    FIRST_UNUSED = 411, /* of the ids between the last map and the others */
    BANK = 0x80000,
    VILLAGE_MAP = 131, /* draws piece 14 */
    VILLAGE_PAIR = 6,
    VILLAGE_DOORS = 12,
};

/* One of the three tables of map data, and where its next entry goes. */
struct list {
    uint8_t *rom;
    uint32_t table;
    uint32_t end;
};

static void begin_entry(const struct list *list, uint32_t map)
{
    sample_som_put(list->rom, list->table + 2 * map, 2, list->end);
}

static void append(struct list *list, struct cfs_span bytes)
{
    memcpy(list->rom + list->end, bytes.data, bytes.size);
    list->end += (uint32_t)bytes.size;
}

static void append_placement(struct list *list, uint8_t flag, uint32_t piece, uint32_t position)
{
    const uint8_t record[] = {flag, flag ? 0x1F : 0x0F, (uint8_t)piece,
                              (uint8_t)(position << 1 | (piece >> 8 & 1)),
                              (uint8_t)(position << 1 | piece >> 9)};
    append(list, CFS_SPAN(record));
}

/* The second piece lies behind the first or, in every third map, replaces a part of it later. */
static void append_placements(struct list *list, uint32_t map, const uint32_t *pieces)
{
    append(list, CFS_SPAN_TEXT("\xFE"));
    append_placement(list, 0, pieces[0], 0);
    if (map % 3 == 0) {
        append_placement(list, (uint8_t)(1 + map % 200), pieces[1], 4);
    } else {
        append(list, CFS_SPAN_TEXT("\xFF"));
        append_placement(list, 0, pieces[1], 0);
    }
}

static void append_header(struct list *list, uint32_t map)
{
    uint32_t look = map - VILLAGE_MAP + 2 * 96;
    const uint8_t header[8] = {(uint8_t)(look % 4), (uint8_t)(24 + look % 96),
                               (uint8_t)(look % 32 | 0x80)};
    append(list, CFS_SPAN(header));
    for (uint32_t i = 0; i < (map == SAMPLE_SOM_CROWDED ? 42 : map % 4); i++) {
        const uint8_t object[8] = {
            0, 0x0F, (uint8_t)(4 + i % 4 * 3), (uint8_t)(6 + i % 4 + i / 4), 0, (uint8_t)map};
        append(list, CFS_SPAN(object));
    }
}

static void append_triggers(struct list *list, uint32_t map)
{
    uint32_t count = map == VILLAGE_MAP ? VILLAGE_DOORS : map % 4;
    for (uint32_t i = 0; i < count && map != SAMPLE_SOM_WITHOUT_TRIGGERS; i++) {
        sample_som_put(list->rom, list->end, 2, i == 2 ? map : 0x800 + 2 * map + i);
        list->end += 2;
    }
}

static bool has_header(uint32_t map)
{
    bool at_break =
        map == SAMPLE_SOM_BEFORE_PLACEMENT_BREAK || map + 1 == SAMPLE_SOM_BEFORE_PLACEMENT_BREAK;
    return (map >= FIRST_MAP && map < FIRST_UNUSED && !at_break) || map == SAMPLE_SOM_LAST_MAP;
}

static void put_maps(uint8_t *rom)
{
    uint32_t pieces[1024];
    size_t count = 0;
    for (uint32_t id = 1; id < G_N_ELEMENTS(pieces); id++) {
        if (sample_som_has_body(id)) {
            pieces[count++] = id;
        }
    }
    memset(rom + BANK + 0x4000, 0xFF, 0xA0B0);
    struct list triggers = {rom, BANK + 0x4000, BANK + 0x4400};
    struct list placements = {rom, BANK + 0x5000, BANK + 0x5400};
    struct list headers = {rom, BANK + 0x7000, BANK + 0x9000};
    uint32_t pair = MAP_COUNT + FIRST_MAP - VILLAGE_MAP + VILLAGE_PAIR;
    for (uint32_t map = 0; map < 512; map++) {
        if (map == SAMPLE_SOM_BEFORE_PLACEMENT_BREAK + 1) {
            placements.end = BANK + 0x7408;
        } else if (map == SAMPLE_SOM_BEFORE_TRIGGER_BREAK + 1) {
            triggers.end = BANK + 0x8A00;
        }
        begin_entry(&triggers, map);
        begin_entry(&placements, map);
        begin_entry(&headers, map);
        if (map == 0) { /* as in the retail game, a list with no header */
            append(&placements, CFS_SPAN_TEXT("\xFE"));
            append_placement(&placements, 0, pieces[0], 0);
        } else if (has_header(map)) {
            append_placements(&placements, map, &pieces[1 + 2 * (pair++ % MAP_COUNT)]);
            append_header(&headers, map);
            append_triggers(&triggers, map);
        }
    }
}

/* The two doors that a map's triggers may name lead to the maps beside it. The others are zeros. */
static void put_doors(uint8_t *rom)
{
    for (uint32_t door = 2 * FIRST_MAP; door < 2 * (SAMPLE_SOM_LAST_MAP + 1); door++) {
        uint32_t map = door % 2 ? door / 2 + 1 : door / 2 - 1;
        uint32_t x = 2 + door % 5;
        uint32_t y = 3 + door % 3;
        uint32_t arrival = door % 5;
        sample_som_put(rom, BANK + 0x3000 + 4 * door, 4,
                       (has_header(map) ? map : VILLAGE_MAP) | x << 9 | y << 17 | arrival << 24);
    }
}

/* The instructions that hold the addresses of the tables, amid bytes that stand for the rest. */
static void put_code(uint8_t *rom)
{
    static const struct {
        uint32_t at, address;
    } long_loads[] = {
        {0xB667, 0xC84000},  {0xB66F, 0xC80000},  {0xBEEB, 0xC84000},  {0xBEF0, 0xC80000},
        {0xC464, 0xC87000},  {0xC487, 0xC87000},  {0xC48D, 0xC87002},  {0xCB96, 0xC85000},
        {0xCB9C, 0xC85002},  {0x1E7DF, 0xC83000}, {0x1E7E8, 0xC83001}, {0x1E7F2, 0xC83002},
        {0x1F657, 0xCC8000}, {0x2A046, 0xCB0400}, {0x2A052, 0xCB0000}, {0x2A078, 0xCB4000},
        {0x2A07E, 0xCB4002},
    };
    static const uint32_t bank_loads[] = {0xC46C, 0xC494, 0xCBA4};
    for (int at = 0; at < 0x8000; at++) {
        rom[at] = (uint8_t)sample_som_hash(1, at, 0);
    }
    memcpy(rom + BANK + 0xE0B0, rom, 0x100);
    for (size_t i = 0; i < G_N_ELEMENTS(long_loads); i++) {
        sample_som_put(rom, long_loads[i].at, 4, long_loads[i].address << 8 | 0xBF);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(bank_loads); i++) {
        sample_som_put(rom, bank_loads[i], 2, 0xC8A9);
    }
    sample_som_put(rom, 0x1F636, 2, 0xD2A9); /* the size of a palette set */
}

static void put_cartridge_header(uint8_t *rom)
{
    /* The title, fast HiROM, a battery, 2 MiB, 8 KiB of save memory, the USA. */
    static const char header[] = "Secret of MANA       \x31\x02\x0B\x03\x01";
    memcpy(rom + 0xFFC0, header, sizeof header);
    rom[0xFFDB] = 0;
    sample_som_put(rom, 0xFFFC, 2, 0x8004);
    uint16_t sum = cfs_snes_checksum((struct cfs_span){rom, ROM_SIZE}, CFS_MAPPING_HIROM);
    sample_som_put(rom, 0xFFDC, 2, ~(uint32_t)sum);
    sample_som_put(rom, 0xFFDE, 2, sum);
}

GByteArray *sample_som_new(void)
{
    static const char loader[] = "\xA2\xCD\xCF\x00\x00\xCD\x90\x10\xE8\xCF\x02\x00\xCD\x90\x09\xE8"
                                 "\xCF\x04\x00\xCD\x90\x02\xA2\xCC\x86\x1F\xC2\x10\x0A\xAA\xBF\x04"
                                 "\x00\xCD\x85\x1D";
    uint8_t *rom = g_malloc0(ROM_SIZE);
    put_code(rom);
    memcpy(rom + LOADER, loader, sizeof loader - 1);
    memset(rom + 0xC0000, 0xFF, 0x40000);
    sample_som_put_art(rom);
    sample_som_put_pieces(rom);
    put_maps(rom);
    put_doors(rom);
    put_cartridge_header(rom);
    return g_byte_array_new_take(rom, ROM_SIZE);
}

void sample_som_randomize(GByteArray *rom)
{
    static const char loader[] = "\xC2\x30\x85\x1D\x0A\x18\x65\x1D\xAA\xBF\x00\x80\xE0\x85\x1D\xE2"
                                 "\x20\xBF\x02\x80\xE0\x85\x1F\xEA\xEA\xEA\xEA\xEA\xEA\xEA\xEA\xEA"
                                 "\xEA\xEA\xEA\xEA";
    const uint32_t table = 0x208000;
    const uint32_t moved = 0x209000;
    cfs_append_fill(rom, 0, ROM_SIZE);
    struct cfs_span old = cfs_span_of_array(rom);
    memcpy(rom->data + ROM_SIZE, rom->data, 0x8000);
    memcpy(rom->data + LOADER, loader, sizeof loader - 1);
    sample_som_put(rom->data, table, 3, 0xCCFFFF);
    for (uint32_t id = 1; id < 1024; id++) {
        uint32_t bank = id >= 768 ? 0xCCU : 0xCDU + (id >= 163) + (id >= 518);
        sample_som_put(rom->data, table + 3 * id, 3,
                       bank << 16 | cfs_span_le16(old, 0xD0004 + 2 * id));
    }
    uint32_t start = cfs_span_le16(old, 0xD0004 + 2 * 5);
    memcpy(rom->data + moved, rom->data + 0xD0000 + start,
           cfs_span_le16(old, 0xD0004 + 2 * 6) - start);
    sample_som_put(rom->data, table + 3 * 5, 3, 0xC00000 + moved);
}

static void write_sample(const char *folder)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    sample_write_file(folder, "mana.sfc", cfs_span_of_array(rom));
}

SAMPLE(som, .name = "som", .image = "mana.sfc", .game = "som", .grids = "pieces/001?.bin",
       .write = write_sample)
