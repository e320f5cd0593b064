/* An image with the layout of Sonic the Hedgehog, REV01. */
#include "samples/built_in.h"
#include "samples/sample.h"

enum {
    PALETTES = 0x2160,
    COLLISION = 0x4102,
    CODE = 0x6000,
    SPECIAL_STAGES = 0x1BE02,
    HEADERS = 0x1DD16,
    LISTS = 0x1DD86,
    ZONE_DATA = 0x3C19C,
    COLLISION_DATA = 0x64A00,
    LAYOUTS = 0x68B96,
    ZONE_COUNT = 6,
    ENDING_LIST = 28,
    LEA = 0x41F9,
};

static const struct cfs_chain enigma = {.outer = &cfs_codec_enigma};
static const struct cfs_chain kosinski = {.outer = &cfs_codec_kosinski};
static const struct cfs_chain nemesis = {.outer = &cfs_codec_nemesis};

struct zone {
    uint32_t blocks, chunks, tiles[2];
};

static uint32_t add_even(struct cartridge *cartridge, const struct cfs_chain *chain,
                         GByteArray *plain)
{
    cartridge_align(cartridge, 2);
    return cartridge_add(cartridge, chain, plain);
}

static struct zone add_zone(struct cartridge *cartridge, bool has_more_tiles)
{
    struct zone zone = {0};
    zone.blocks = add_even(cartridge, &enigma, cartridge_blocks(cartridge, 32, 2, 0x4000));
    zone.tiles[0] = add_even(cartridge, &nemesis, cartridge_tiles(cartridge, 16));
    zone.tiles[1] =
        has_more_tiles ? add_even(cartridge, &nemesis, cartridge_tiles(cartridge, 8)) : 0;
    /* Chunk 0 is the sky, and is not stored. */
    GByteArray *chunks = cartridge_blocks(cartridge, SCENERY_COUNT, 16, 0);
    zone.chunks = add_even(cartridge, &kosinski, g_byte_array_remove_range(chunks, 0, 512));
    return zone;
}

static void add_zones(struct cartridge *cartridge)
{
    struct zone zones[ZONE_COUNT];
    cartridge->next = ZONE_DATA;
    for (uint32_t i = 0; i < ZONE_COUNT; i++) {
        zones[i] = add_zone(cartridge, i == 0);
    }
    cartridge->next = LISTS + 64;
    for (uint32_t i = 0; i <= ZONE_COUNT; i++) {
        const struct zone *zone = &zones[i % ZONE_COUNT];
        uint32_t streams = zone->tiles[1] ? 2 : 1;
        uint32_t list = i < ZONE_COUNT ? 4 + 2 * i : 0;
        cartridge_put(cartridge, HEADERS + 16 * i, 4, list << 24 | zone->tiles[streams - 1]);
        cartridge_put(cartridge, HEADERS + 16 * i + 4, 4, (list + 1) << 24 | zone->blocks);
        cartridge_put(cartridge, HEADERS + 16 * i + 8, 4, zone->chunks);
        cartridge_put(cartridge, HEADERS + 16 * i + 15, 1, i < ZONE_COUNT ? 4 + i : 19);
        cartridge_put(cartridge, LISTS + 2 * (list ? list : ENDING_LIST), 2,
                      cartridge_add_int(cartridge, 2, streams - 1) - LISTS);
        for (uint32_t stream = 0; stream < streams; stream++) {
            cartridge_add_int(cartridge, 4, zone->tiles[stream]);
            cartridge_add_int(cartridge, 2, stream * 0x1CD * 32);
        }
    }
    const uint32_t title_screen[][2] = {
        {0x3050, zones->blocks}, {0x305E, zones->chunks}, {0x30CC, zones->tiles[0]}};
    for (size_t i = 0; i < G_N_ELEMENTS(title_screen); i++) {
        cartridge_put(cartridge, title_screen[i][0], 2, LEA);
        cartridge_put(cartridge, title_screen[i][0] + 2, 4, title_screen[i][1]);
    }
}

static void add_collision_and_special_stages(struct cartridge *cartridge)
{
    static const uint32_t lengths[ZONE_COUNT] = {410, 200, 400, 500, 500, 600};
    cartridge->next = COLLISION_DATA;
    for (uint32_t i = 0; i < ZONE_COUNT; i++) {
        cartridge_put(cartridge, COLLISION + 4 * i, 4, cartridge->next);
        cartridge->next += lengths[i];
    }
    for (uint32_t i = 0; i < ZONE_COUNT; i++) {
        cartridge_put(cartridge, SPECIAL_STAGES + 4 * i, 4,
                      add_even(cartridge, &enigma, cartridge_landscape(cartridge, 64, 64)));
    }
}

static void add_palettes(struct cartridge *cartridge)
{
    cartridge->next = PALETTES + 20 * 8;
    for (uint32_t slot = 0; slot < 20; slot++) {
        bool is_zone = (slot >= 4 && slot < 10) || slot == 12 || slot == 14;
        uint32_t count = is_zone ? 48 : slot == 3 ? 16 : 64;
        cartridge_put(cartridge, PALETTES + 8 * slot, 4,
                      cartridge_add_colours(cartridge, count, slot));
        cartridge_put(cartridge, PALETTES + 8 * slot + 4, 2, is_zone ? 0xFB20 : 0xFB00);
        cartridge_put(cartridge, PALETTES + 8 * slot + 6, 2, count / 2 - 1);
    }
}

static uint32_t add_layout(struct cartridge *cartridge, uint32_t width, uint32_t height)
{
    uint32_t offset = cartridge_add_int(cartridge, 2, (width - 1) << 8 | (height - 1));
    cartridge_add(cartridge, NULL, cartridge_landscape(cartridge, width, height));
    cartridge_align(cartridge, 2);
    return offset;
}

/* A zone's acts share a background, and slots that the game never reads lead to four zeros. The
 * ending's layout stores a row less than it says. */
static void add_layouts(struct cartridge *cartridge)
{
    const uint32_t acts = 28;
    const uint32_t ending = 24;
    uint32_t slots[3] = {0};
    cartridge->next = LAYOUTS + acts * sizeof(uint16_t[3]);
    for (uint32_t act = 0; act < acts; act++) {
        bool exists = act < ending ? act % 4 < 3 || act == 7 : act < ending + 2;
        if (!exists) {
            slots[0] = slots[1] = slots[2];
        } else if (act == ending) {
            slots[0] = add_layout(cartridge, 15, 2);
            cartridge_put(cartridge, slots[0] + 1, 1, 3 - 1);
            slots[1] = LAYOUTS + cfs_span_be16(cfs_span_of_array(cartridge->rom), LAYOUTS + 2);
            slots[2] = cartridge_add_int(cartridge, 4, 0);
        } else if (act != 22 && act < ending) {
            slots[0] = add_layout(cartridge, cartridge_random(cartridge, 5, 8), 3);
            slots[1] = act % 4 == 0 ? add_layout(cartridge, 4, 1) : slots[1];
            slots[2] = cartridge_add_int(cartridge, 4, 0);
        }
        for (uint32_t i = 0; i < G_N_ELEMENTS(slots); i++) {
            cartridge_put(cartridge, LAYOUTS + 2 * (3 * act + i), 2, slots[i] - LAYOUTS);
        }
    }
}

GByteArray *sonic1_sample(void)
{
    static const uint32_t tables[] = {HEADERS, LISTS, LAYOUTS, 0x62900, 0x62A00, 0x63A00};
    struct cartridge cartridge = cartridge_begin(0x80000, CFS_BIG_ENDIAN);
    add_zones(&cartridge);
    add_collision_and_special_stages(&cartridge);
    add_palettes(&cartridge);
    add_layouts(&cartridge);
    cartridge.next = CODE;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        cartridge_add_int(&cartridge, 2, LEA);
        cartridge_add_int(&cartridge, 4, tables[i]);
    }
    return cartridge_finish_mega_drive(&cartridge, "INVENTED HILLS", "GM 00004049-01");
}

static void write_sample(const char *folder)
{
    g_autoptr(GByteArray) rom = sonic1_sample();
    sample_write_file(folder, "sonic1.md", cfs_span_of_array(rom));
}

SAMPLE(sonic1, .name = "sonic1", .image = "sonic1.md", .game = "sonic1",
       .grids = "special-stages/*.bin", .write = write_sample)
