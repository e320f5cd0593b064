/* An image with the layout of Dragon's Castle. */
#include "samples/built_in.h"
#include "samples/sample.h"

enum {
    PALETTES = 0x74AA,
    CANDLE = 0x10514,
    CHAIN = 0x10714,
    BLOCKS = 0x10794,
    STAGE_DATA = 0x13DD6,
    STAGES = 0x25D4A,
    STAGE_COUNT = 91,
    COGWHEEL = 0xDD68,
    LAVA = 0xE054,
    PORTRAIT = 0xF74A,
    GHOST = 25,
    DOOR = 10,
};

static void add_graphics(struct cartridge *cartridge)
{
    static const uint32_t streams[] = {0xEA02,  0xCCEC,   0x113F8, 0x139E2, 0x1257A,
                                       0x127EC, COGWHEEL, LAVA,    PORTRAIT};
    /* Each is an instruction's offset, its opcode and its operand. */
    static const uint32_t code[][3] = {
        {0xA08, 0x4DF9, 0xEA02},   {0x2B70, 0x4DF9, 0xEA02}, {0x2BDC, 0x4DF9, 0xCCEC},
        {0x2BA6, 0x4DF9, 0x113F8}, {0xB54, 0x4DF9, 0x139E2}, {0x3A18, 0x4DF9, 0x1257A},
        {0x41D4, 0x4DF9, 0x127EC}, {0x29DE, 0x4DF9, STAGES}, {0x3028, 0x41F9, STAGES},
        {0x3170, 0x43F9, BLOCKS},  {0x3674, 0x0687, CANDLE}, {0x3690, 0x0687, CHAIN},
    };
    struct cfs_chain lzss = {.outer = &cfs_codec_lzss};
    for (const struct cfs_codec_option *const *option = cfs_codec_lzss.options; *option; option++) {
        if (g_str_equal((*option)->name, "lzss-distance-bias")) {
            cfs_codec_set(&lzss.options, *option, 3);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        cartridge->next = streams[i];
        cartridge_add(cartridge, &lzss, cartridge_tiles(cartridge, 32));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(code); i++) {
        cartridge_put(cartridge, code[i][0], 2, code[i][1]);
        cartridge_put(cartridge, code[i][0] + 2, 4, code[i][2]);
    }
    cartridge->next = PALETTES;
    cartridge_add_colours(cartridge, 0x18C / 2, 1);
    cartridge->next = CANDLE;
    cartridge_add(cartridge, NULL, cartridge_tiles(cartridge, 16 + 4));
    cartridge->next = BLOCKS;
    cartridge_add(cartridge, NULL, cartridge_blocks(cartridge, 98, 4, 0x2000 + 51));
}

static uint32_t graphics_of(uint32_t stage)
{
    return stage == 12 || stage == 18 || stage == 73 ? COGWHEEL
           : stage >= 39 && stage <= 43              ? LAVA
           : stage == 56 || stage == 80              ? PORTRAIT
                                                     : 0;
}

static void add_settings(struct cartridge *cartridge, uint32_t stage)
{
    const uint32_t pointers[] = {PALETTES, PALETTES + 32, 0, 0, graphics_of(stage)};
    for (size_t i = 0; i < G_N_ELEMENTS(pointers); i++) {
        cartridge_add_int(cartridge, 4, pointers[i]);
    }
    cartridge_add_int(cartridge, 2, graphics_of(stage) ? 32 : 0);
    cartridge_add_int(cartridge, 4, 0x3900);
    cartridge_add_int(cartridge, 4, 0x3940);
    cartridge_add_int(cartridge, 2, 0x7FFF);
}

static void add_stage(struct cartridge *cartridge, uint32_t stage)
{
    uint32_t width = stage < 4 ? 24 : 10;
    uint32_t height = stage < 4 ? 20 : 7;
    cartridge_put(cartridge, STAGES + 4 * stage, 4, cartridge->next);
    g_autofree char *name = g_strdup_printf("MEADOW %-9u", stage + 1);
    cartridge_add(cartridge, NULL, g_byte_array_append(g_byte_array_new(), (uint8_t *)name, 16));
    cartridge_add_int(cartridge, 2, width << 8 | height);
    uint32_t map = cartridge_add(cartridge, NULL, cartridge_landscape(cartridge, width, height));
    for (uint32_t i = 0; i < width * height; i++) {
        cartridge_add_int(cartridge, 1, cartridge->rom->data[map + i] != SCENERY_SKY);
    }
    cartridge_add_int(cartridge, 4, 48 << 16 | 48);
    add_settings(cartridge, stage);
    /* As in the game, the last stage has no objects at all. */
    for (uint32_t i = 0; stage + 1 < STAGE_COUNT && i < 3; i++) {
        cartridge_add_int(cartridge, 2, i < 2 ? GHOST : (stage + 1) << 8 | DOOR);
        cartridge_add_int(cartridge, 2, 32 * (3 + i * (width - 4) / 2));
        cartridge_add_int(cartridge, 2, 16 * cartridge_random(cartridge, 2, 5));
    }
    cartridge_add_int(cartridge, 2, 0);
}

GByteArray *dragon_sample(void)
{
    struct cartridge cartridge = cartridge_begin(175708, CFS_BIG_ENDIAN);
    add_graphics(&cartridge);
    cartridge.next = STAGE_DATA;
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        add_stage(&cartridge, stage);
    }
    return cartridge_finish_mega_drive(&cartridge, "DRAGON'S CASTLE (INVENTED)", "GM EXA-0001-00");
}

static void write_sample(const char *folder)
{
    g_autoptr(GByteArray) rom = dragon_sample();
    sample_write_file(folder, "dragon.md", cfs_span_of_array(rom));
}

SAMPLE(dragon, .name = "dragon", .image = "dragon.md", .game = "dragon",
       .grids = "stages/*-entrance-*/map.bin", .write = write_sample)
