#include "cartfs/image/mega_drive.h"

#include "samples/built_in.h"

struct cartridge cartridge_begin(uint32_t size, enum cfs_byte_order order)
{
    struct cartridge cartridge = {g_byte_array_new(), g_rand_new_with_seed(size), order, 0};
    uint8_t noise[4099];
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)g_rand_int_range(cartridge.random, 1, 0xFF);
    }
    while (cartridge.rom->len < size) {
        cfs_append(cartridge.rom, cfs_span_slice(CFS_SPAN(noise), 0, size - cartridge.rom->len));
    }
    return cartridge;
}

GByteArray *cartridge_finish(struct cartridge *cartridge)
{
    g_rand_free(cartridge->random);
    return cartridge->rom;
}

static void put_text(uint8_t *at, const char *text)
{
    for (size_t i = 0; text[i]; i++) {
        at[i] = (uint8_t)text[i];
    }
}

GByteArray *cartridge_finish_mega_drive(struct cartridge *cartridge, const char *title,
                                        const char *serial)
{
    GByteArray *rom = cartridge->rom;
    memset(rom->data + CFS_MEGA_DRIVE_CONSOLE, ' ',
           CFS_MEGA_DRIVE_HEADER_END - CFS_MEGA_DRIVE_CONSOLE);
    put_text(rom->data + CFS_MEGA_DRIVE_CONSOLE, "SEGA MEGA DRIVE");
    put_text(rom->data + CFS_MEGA_DRIVE_TITLE, title);
    put_text(rom->data + CFS_MEGA_DRIVE_SERIAL, serial);
    cartridge_put(cartridge, CFS_MEGA_DRIVE_ROM_END, 4, rom->len - 1);
    cartridge_put(
        cartridge, CFS_MEGA_DRIVE_CHECKSUM, 2,
        cfs_mega_drive_sum(cfs_span_from(cfs_span_of_array(rom), CFS_MEGA_DRIVE_HEADER_END)));
    return cartridge_finish(cartridge);
}

uint32_t cartridge_random(struct cartridge *cartridge, uint32_t least, uint32_t most)
{
    return (uint32_t)g_rand_int_range(cartridge->random, (int32_t)least, (int32_t)most + 1);
}

void cartridge_put(struct cartridge *cartridge, uint32_t offset, size_t width, uint32_t value)
{
    g_assert(offset + width <= cartridge->rom->len);
    cfs_put_int(cartridge->rom->data + offset, width, cartridge->order, value);
}

uint32_t cartridge_add_int(struct cartridge *cartridge, size_t width, uint32_t value)
{
    uint32_t offset = cartridge->next;
    cartridge_put(cartridge, offset, width, value);
    cartridge->next += (uint32_t)width;
    return offset;
}

void cartridge_align(struct cartridge *cartridge, uint32_t unit)
{
    while (cartridge->next % unit != 0) {
        cartridge_add_int(cartridge, 1, 0);
    }
}

uint32_t cartridge_add(struct cartridge *cartridge, const struct cfs_chain *chain,
                       GByteArray *plain)
{
    static const struct cfs_chain raw;
    g_autoptr(GBytes) packed =
        cfs_chain_encode(chain ? chain : &raw, cfs_span_of_array(plain), NULL, NULL);
    struct cfs_span bytes = cfs_span_of(packed);
    uint32_t offset = cartridge->next;
    g_assert(offset + bytes.size <= cartridge->rom->len);
    memcpy(cartridge->rom->data + offset, bytes.data, bytes.size);
    cartridge->next += (uint32_t)bytes.size;
    g_byte_array_unref(plain);
    return offset;
}

uint32_t cartridge_add_colours(struct cartridge *cartridge, uint32_t count, uint32_t hue)
{
    uint32_t offset = cartridge->next;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t level = i % 8;
        bool is_earth = i % 16 < 8;
        uint32_t red = i % 16 == 0 ? 1 : is_earth ? level : (level + hue) % 8 / 2;
        uint32_t green = i % 16 == 0 ? 3 : is_earth ? level / 2 : level;
        uint32_t blue = i % 16 == 0 ? 6 : hue % 4;
        cartridge_add_int(cartridge, 2,
                          cartridge->order == CFS_BIG_ENDIAN ? blue << 9 | green << 5 | red << 1
                                                             : blue << 12 | green << 7 | red << 2);
    }
    return offset;
}

static uint32_t pixel_of(uint32_t tile, uint32_t x, uint32_t y)
{
    uint32_t shade = tile / SCENERY_COUNT % 3;
    switch (tile % SCENERY_COUNT) {
    case SCENERY_EARTH:
        return 3 + (x / 4 + y / 4) % 2 + shade;
    case SCENERY_GRASS:
        return y < x % 3 ? 0 : 15 - y / 2 - shade;
    case SCENERY_BRICK:
        return y % 4 == 3 || x == y / 4 * 4 ? 1 : 7 - shade;
    default:
        return 0;
    }
}

GByteArray *cartridge_tiles(const struct cartridge *cartridge, uint32_t count)
{
    GByteArray *tiles = g_byte_array_new();
    for (uint32_t row = 0; row < 8 * count; row++) {
        uint32_t pixels = 0;
        for (uint32_t x = 0; x < 8; x++) {
            pixels |= pixel_of(row / 8, x, row % 8)
                      << 4 * (cartridge->order == CFS_BIG_ENDIAN ? 7 - x : x);
        }
        cfs_append_int(tiles, 4, cartridge->order, pixels);
    }
    return tiles;
}

GByteArray *cartridge_blocks(const struct cartridge *cartridge, uint32_t count, uint32_t side,
                             uint32_t added)
{
    GByteArray *blocks = g_byte_array_new();
    for (uint32_t block = 0; block < count; block++) {
        for (uint32_t i = 0; i < side * side; i++) {
            uint32_t scenery = block % SCENERY_COUNT;
            bool is_below = scenery == SCENERY_GRASS && i >= side;
            cfs_append_int(blocks, 2, cartridge->order,
                           added + (is_below ? SCENERY_EARTH : scenery));
        }
    }
    return blocks;
}

GByteArray *cartridge_landscape(struct cartridge *cartridge, uint32_t width, uint32_t height)
{
    GByteArray *cells = g_byte_array_new();
    cfs_append_fill(cells, SCENERY_SKY, (size_t)width * height);
    for (uint32_t x = 0, ground = height - 1; x < width; x++) {
        ground = x % 3 == 0 ? cartridge_random(cartridge, height / 2, height - 1) : ground;
        for (uint32_t y = ground; y < height; y++) {
            cells->data[y * width + x] = y == ground ? SCENERY_GRASS : SCENERY_EARTH;
        }
        if (ground > 1 && cartridge_random(cartridge, 0, 3) == 0) {
            cells->data[(ground - 2) * width + x] = SCENERY_BRICK;
        }
    }
    return cells;
}
