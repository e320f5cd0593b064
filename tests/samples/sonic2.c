/* An image with the layout of Sonic the Hedgehog 2, REV01. */
#include "samples/built_in.h"
#include "samples/sample.h"

enum {
    PALETTES = 0x2782,
    COLLISION = 0x49E8,
    CODE = 0x6000,
    ZONES = 0x42594,
    COLLISION_DATA = 0x44E50,
    LAYOUTS = 0x45A80,
    LAYOUTS_END = 0x49714,
    ZONE_DATA = 0x94E74,
    ZONE_COUNT = 17,
    HIDDEN_PALACE = 8,
    OIL_OCEAN = 10,
    AQUATIC_RUIN = 15,
    LEA = 0x41F9,
};

/* The zone whose data each one has, as an earlier zone may have it too. */
static const uint8_t owners[ZONE_COUNT] = {0, 0, 0, 0, 4, 4, 6, 0, 0, 0, 10, 11, 12, 13, 13, 15, 6};

struct packer {
    struct cartridge *cartridge;
    uint32_t flags_at, flags, flag_count;
};

static void put_flag(struct packer *packer, uint32_t flag)
{
    packer->flags |= flag << packer->flag_count++;
    cfs_put_int(packer->cartridge->rom->data + packer->flags_at, 2, CFS_LITTLE_ENDIAN,
                packer->flags);
    if (packer->flag_count == 16) {
        *packer =
            (struct packer){packer->cartridge, cartridge_add_int(packer->cartridge, 2, 0), 0, 0};
    }
}

static void put_long_copy(struct packer *packer, uint32_t bytes)
{
    put_flag(packer, 0);
    put_flag(packer, 1);
    cartridge_add_int(packer->cartridge, 3, bytes);
}

/* Takes `plain` and adds it as Kosinski, padded to 16 bytes. Like Sega's packer, this one does not
 * find the shortest stream: it only copies up to `longest` bytes from two bytes back. */
static uint32_t add_packed(struct cartridge *cartridge, GByteArray *plain, uint32_t longest)
{
    uint32_t start = cartridge_add_int(cartridge, 2, 0);
    struct packer packer = {cartridge, start, 0, 0};
    for (uint32_t at = 0, run = 0; at < plain->len; at += run) {
        for (run = 0; at >= 2 && run < MIN(longest, plain->len - at) &&
                      plain->data[at + run] == plain->data[at + run - 2];) {
            run++;
        }
        if (run >= 3) {
            put_long_copy(&packer, 0xFEF800 + run - 1);
        } else {
            run = 1;
            put_flag(&packer, 1);
            cartridge_add_int(cartridge, 1, plain->data[at]);
        }
    }
    put_long_copy(&packer, 0x00F000);
    while ((cartridge->next - start) % 16 != 0) {
        cartridge_add_int(cartridge, 1, 0);
    }
    g_byte_array_unref(plain);
    return start;
}

static GByteArray *padded(GByteArray *bytes, size_t size)
{
    cfs_append_fill(bytes, 0, size - bytes->len);
    return bytes;
}

static void add_zones(struct cartridge *cartridge)
{
    uint32_t streams[ZONE_COUNT][3];
    cartridge->next = ZONE_DATA;
    for (uint32_t zone = 0; zone < ZONE_COUNT; zone++) {
        if (owners[zone] == zone) {
            uint32_t blocks = zone == AQUATIC_RUIN ? 0x1900 / 8 : 64;
            streams[zone][1] =
                add_packed(cartridge, cartridge_blocks(cartridge, blocks, 2, 0x4000), 256);
            streams[zone][0] = add_packed(cartridge, cartridge_tiles(cartridge, 32), 256);
            streams[zone][2] =
                add_packed(cartridge, padded(cartridge_blocks(cartridge, 4, 8, 0), 0x8000), 256);
        }
    }
    for (uint32_t i = 0; i < 3 * ZONE_COUNT; i++) {
        uint32_t zone = i / 3;
        /* Hidden Palace's data was cut, so its three labels lie on the next stream. */
        uint32_t stream =
            zone == HIDDEN_PALACE ? streams[OIL_OCEAN][1] : streams[owners[zone]][i % 3];
        cartridge_put(cartridge, ZONES + 4 * i, 4, (4 + zone) << 24 | stream);
    }
}

/* Only the instructions that the profile looks for. */
static void add_code(struct cartridge *cartridge)
{
    static const uint32_t tables[] = {ZONES, LAYOUTS, 0x42D50, 0x42E50, 0x43E50};
    static const uint32_t destinations[] = {0xFFFF3F80, 0xFFFF60E0};
    uint32_t tiles[] = {add_packed(cartridge, cartridge_tiles(cartridge, 8), 256),
                        add_packed(cartridge, cartridge_tiles(cartridge, 12), 256)};
    uint32_t blocks = add_packed(cartridge, cartridge_blocks(cartridge, 8, 2, 0x41FC), 256);
    cartridge->next = CODE;
    for (size_t i = 0; i < G_N_ELEMENTS(tiles); i++) {
        cartridge_add_int(cartridge, 2, LEA);
        cartridge_add_int(cartridge, 4, tiles[i]);
        cartridge_add_int(cartridge, 2, 0x43F9);
        cartridge_add_int(cartridge, 4, destinations[i]);
    }
    cartridge_add_int(cartridge, 4, 0x43F89980);
    cartridge_add_int(cartridge, 2, LEA);
    cartridge_add_int(cartridge, 4, blocks);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        cartridge_add_int(cartridge, 2, LEA);
        cartridge_add_int(cartridge, 4, tables[i]);
    }
}

static void add_collision(struct cartridge *cartridge)
{
    uint32_t streams[2 * ZONE_COUNT];
    cartridge->next = COLLISION_DATA;
    for (uint32_t slot = 0; slot < G_N_ELEMENTS(streams); slot++) {
        uint32_t zone = slot % ZONE_COUNT;
        bool has_one_path = owners[zone] == 4 || zone == OIL_OCEAN || zone == 11;
        if (zone == 1 || zone == 3 || zone == 9) {
            streams[slot] = LAYOUTS;
        } else if (owners[zone] != zone || (has_one_path && slot >= ZONE_COUNT)) {
            streams[slot] = streams[owners[zone] + (has_one_path ? 0 : slot - zone)];
        } else {
            streams[slot] =
                add_packed(cartridge, padded(cartridge_landscape(cartridge, 8, 4), 0x300), 256);
        }
        cartridge_put(cartridge, COLLISION + 4 * slot, 4, streams[slot]);
    }
}

static void add_palettes(struct cartridge *cartridge)
{
    uint32_t emerald_hill = 0;
    cartridge->next = PALETTES + 40 * 8;
    for (uint32_t slot = 0; slot < 40; slot++) {
        bool is_zone = slot >= 4 && slot < 4 + ZONE_COUNT;
        bool is_cut = slot == 5 || slot == 7 || slot == 13;
        uint32_t count = is_zone ? 48 : slot == 3 ? 32 : 16;
        uint32_t colours = is_cut ? emerald_hill : cartridge_add_colours(cartridge, count, slot);
        emerald_hill = slot == 4 ? colours : emerald_hill;
        cartridge_put(cartridge, PALETTES + 8 * slot, 4, colours);
        cartridge_put(cartridge, PALETTES + 8 * slot + 4, 2, is_zone ? 0xFB20 : 0xFB00);
        cartridge_put(cartridge, PALETTES + 8 * slot + 6, 2, count / 2 - 1);
    }
}

/* The first few are large, and the rest small so that they are quick to draw. */
static GByteArray *make_layout(struct cartridge *cartridge, uint32_t slot)
{
    const uint32_t width = slot < 10 ? 96 : 12;
    const uint32_t height = slot < 10 ? 8 : 4;
    g_autoptr(GByteArray) land = cartridge_landscape(cartridge, width, height);
    GByteArray *cells = padded(g_byte_array_new(), 0x1000);
    for (uint32_t y = 0; y < height; y++) {
        memcpy(cells->data + 256 * y, land->data + width * y, width);
        memset(cells->data + 256 * (height + y), SCENERY_EARTH, width);
    }
    return cells;
}

/* As in the game, the layouts leave next to no room. The slots of acts that do not exist are
 * aliases. */
static void add_layouts(struct cartridge *cartridge)
{
    static const uint8_t acts[] = {0,  1,  0,  0,  0,  0,  0,  0,  8,  9,  10, 10,
                                   12, 12, 14, 15, 20, 20, 0,  0,  20, 21, 22, 23,
                                   24, 25, 26, 27, 28, 28, 30, 31, 32, 32};
    uint32_t streams[G_N_ELEMENTS(acts)];
    cartridge->next = LAYOUTS + sizeof(uint16_t) * G_N_ELEMENTS(acts);
    for (uint32_t slot = 0; slot < G_N_ELEMENTS(acts); slot++) {
        streams[slot] = acts[slot] == slot ? add_packed(cartridge, make_layout(cartridge, slot),
                                                        slot < 10 ? 256 : 18)
                                           : 0;
    }
    g_assert(cartridge->next <= LAYOUTS_END);
    while (cartridge->next < LAYOUTS_END) {
        cartridge_add_int(cartridge, 1, 0);
    }
    for (uint32_t slot = 0; slot < G_N_ELEMENTS(acts); slot++) {
        cartridge_put(cartridge, LAYOUTS + 2 * slot, 2, streams[acts[slot]] - LAYOUTS);
    }
}

GByteArray *sonic2_sample(void)
{
    struct cartridge cartridge = cartridge_begin(0x100000, CFS_BIG_ENDIAN);
    add_zones(&cartridge);
    add_code(&cartridge);
    add_collision(&cartridge);
    add_palettes(&cartridge);
    add_layouts(&cartridge);
    return cartridge_finish_mega_drive(&cartridge, "INVENTED HILLS 2", "GM 00001051-01");
}

static void write_sample(const char *folder)
{
    g_autoptr(GByteArray) rom = sonic2_sample();
    sample_write_file(folder, "sonic2.md", cfs_span_of_array(rom));
}

SAMPLE(sonic2, .name = "sonic2", .image = "sonic2.md", .game = "sonic2", .grids = "layouts/0*.bin",
       .write = write_sample)
