/* An image with the layout of Pokemon FireRed, LeafGreen or Emerald. */
#include "cartfs/image/gba.h"

#include "samples/built_in.h"
#include "samples/sample.h"

enum {
    TILESET_DATA = 0x100000,
    MOST_TILESETS = 68,
    RAW_TILESET = 2,
    SHARING_TILESET = 3, /* it has the tiles and palettes of tileset 1 */
    RECORD_SIZE = 24,
    GROUND = 0x3000, /* the movement bits of a cell that can be walked on, and of a wall */
    WALL = 0x0400,
};

static const struct release {
    const char *code;
    uint8_t version;
    uint32_t operand, table, slots, tilesets, unused;
} releases[] = {
    {"BPRE", 0, 0x55194, 0x34EB8C, 383, 0x2D4A94, 0x72B860},
    {"BPRE", 1, 0x551A8, 0x34EBFC, 383, 0x2D4B04, 0x72B860},
    {"BPGE", 0, 0x55194, 0x34EB6C, 383, 0x2D4A74, 0x72B860},
    {"BPGE", 1, 0x551A8, 0x34EBDC, 383, 0x2D4AE4, 0x72B860},
    {"BPEE", 0, 0x849CC, 0x481DD4, 441, 0x3DF704, 0xE3CF64},
};

struct builder {
    struct cartridge cartridge;
    const struct release *release;
    bool is_emerald, is_full;
    uint32_t tileset_count;
};

static uint32_t pointer_to(uint32_t offset)
{
    return CFS_GBA_ADDRESS + offset;
}

/* The second layer of each is clear. */
static uint32_t add_metatiles(struct cartridge *cartridge, uint32_t count, uint32_t added)
{
    uint32_t offset = cartridge->next;
    g_autoptr(GByteArray) lower = cartridge_blocks(cartridge, count, 2, added);
    for (uint32_t i = 0; i < 8 * count; i++) {
        cartridge_add_int(cartridge, 2,
                          i % 8 < 4 ? cfs_span_le16(cfs_span_of_array(lower), i / 8 * 8 + i % 4 * 2)
                                    : 0);
    }
    return offset;
}

static void add_tileset(struct builder *builder, uint32_t index)
{
    static const struct cfs_chain lz77 = {.outer = &cfs_codec_gba_lz77};
    struct cartridge *cartridge = &builder->cartridge;
    uint32_t record = builder->release->tilesets + RECORD_SIZE * index;
    uint32_t primary_tiles = builder->is_emerald ? 512 : 640;
    uint32_t count = builder->is_full ? 200 : 16;
    bool is_raw = index == RAW_TILESET;
    cartridge_put(cartridge, record, 4, (index > 0 ? 0x100U : 0) | !is_raw);
    if (index == SHARING_TILESET) {
        memcpy(cartridge->rom->data + record + 4,
               cartridge->rom->data + builder->release->tilesets + RECORD_SIZE + 4, 8);
    } else {
        GByteArray *tiles = cartridge_tiles(cartridge, is_raw ? 1024 - primary_tiles : count);
        cartridge_put(cartridge, record + 4, 4,
                      pointer_to(cartridge_add(cartridge, is_raw ? NULL : &lz77, tiles)));
        cartridge_align(cartridge, 4);
        cartridge_put(cartridge, record + 8, 4,
                      pointer_to(cartridge_add_colours(cartridge, 256, index)));
    }
    uint32_t metatiles =
        add_metatiles(cartridge, count, index > 0 ? 0x8000 + primary_tiles : 0x1000);
    cartridge_put(cartridge, record + 12, 4, pointer_to(metatiles));
    cartridge_put(cartridge, record + (builder->is_emerald ? 20 : 16), 4, 0);
    cartridge_put(cartridge, record + (builder->is_emerald ? 16 : 20), 4,
                  pointer_to(cartridge->next));
    for (uint32_t i = 0; i < count; i++) {
        cartridge_add_int(cartridge, builder->is_emerald ? 2 : 4, i % SCENERY_COUNT);
    }
}

static uint32_t add_cells(struct builder *builder, uint32_t width, uint32_t height)
{
    struct cartridge *cartridge = &builder->cartridge;
    uint32_t offset = cartridge->next;
    uint32_t secondary = builder->is_emerald ? 512 : 640;
    g_autoptr(GByteArray) land = cartridge_landscape(cartridge, width, height);
    for (guint i = 0; i < land->len; i++) {
        uint32_t cell = land->data[i];
        cartridge_add_int(cartridge, 2,
                          cell == SCENERY_BRICK ? WALL + secondary + cell : GROUND + cell);
    }
    cartridge_align(cartridge, 4);
    return offset;
}

/* As in FireRed, one layout has no border, one a wide border, and one no second tileset. */
static uint32_t add_layout(struct builder *builder, uint32_t slot)
{
    struct cartridge *cartridge = &builder->cartridge;
    uint32_t width = cartridge_random(cartridge, 12, builder->is_full ? 40 : 20);
    uint32_t height = cartridge_random(cartridge, 10, builder->is_full ? 40 : 14);
    uint32_t border_width = builder->is_emerald ? 2 : slot == 3 ? 0 : slot == 4 ? 3 : 2;
    uint32_t border = add_cells(builder, MAX(border_width, 2U), 2);
    uint32_t cells = add_cells(builder, width, height);
    uint32_t tilesets = builder->release->tilesets;
    uint32_t secondary = tilesets + RECORD_SIZE * (1 + slot % (builder->tileset_count - 1));
    const uint32_t words[] = {width,
                              height,
                              pointer_to(border),
                              pointer_to(cells),
                              pointer_to(tilesets),
                              slot == 5 ? 0 : pointer_to(secondary)};
    uint32_t record = cartridge->next;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        cartridge_add_int(cartridge, 4, words[i]);
    }
    if (!builder->is_emerald) {
        cartridge_add_int(cartridge, 4, border_width ? 2 << 8 | border_width : 0);
    }
    return record;
}

static void add_layouts(struct builder *builder)
{
    struct cartridge *cartridge = &builder->cartridge;
    const struct release *release = builder->release;
    cartridge_align(cartridge, 4);
    cartridge_put(cartridge, release->operand, 4, pointer_to(release->table));
    for (uint32_t slot = 0; slot < release->slots; slot++) {
        bool exists = builder->is_full ? slot % 21 != 20 : slot < 6 || slot == release->slots - 1;
        cartridge_put(cartridge, release->table + 4 * slot, 4,
                      exists ? pointer_to(add_layout(builder, slot)) : 0);
    }
    g_assert(cartridge->next <= release->tilesets);
    /* A map's header follows the table, and begins with a pointer to a layout. */
    memcpy(cartridge->rom->data + release->table + 4 * release->slots,
           cartridge->rom->data + release->table, 4);
}

GByteArray *pokemon_sample(struct pokemon_options options)
{
    const struct release *release = releases;
    while (!g_str_equal(release->code, options.code) || release->version != options.version) {
        release++;
    }
    struct builder builder = {
        .cartridge = cartridge_begin(release->unused, CFS_LITTLE_ENDIAN),
        .release = release,
        .is_emerald = g_str_equal(options.code, "BPEE"),
        .is_full = options.is_full,
        .tileset_count = options.is_full ? MOST_TILESETS : 4,
    };
    GByteArray *rom = builder.cartridge.rom;
    cfs_append_fill(rom, 0xFF,
                    options.is_full ? (16 << 20) - rom->len : 0x40000 - rom->len % 0x8000);
    builder.cartridge.next = TILESET_DATA;
    for (uint32_t i = 0; i < builder.tileset_count; i++) {
        add_tileset(&builder, i);
    }
    add_layouts(&builder);
    memset(rom->data, 0, CFS_GBA_HEADER_END);
    memcpy(rom->data + CFS_GBA_GAME_CODE, options.code, CFS_GBA_GAME_CODE_SIZE);
    rom->data[CFS_GBA_BRANCH_OPCODE] = 0xEA;
    rom->data[CFS_GBA_FIXED_BYTE] = 0x96;
    rom->data[CFS_GBA_VERSION] = options.version;
    rom->data[CFS_GBA_COMPLEMENT] = cfs_gba_complement(cfs_span_of_array(rom));
    return cartridge_finish(&builder.cartridge);
}

static void write_sample(const char *folder)
{
    g_autoptr(GByteArray) rom = pokemon_sample((struct pokemon_options){.code = "BPRE"});
    sample_write_file(folder, "firered.gba", cfs_span_of_array(rom));
}

SAMPLE(firered, .name = "firered", .image = "firered.gba", .game = "firered",
       .grids = "maps/*/map.bin", .write = write_sample)
