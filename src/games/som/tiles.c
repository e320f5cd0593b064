/* What pieces are drawn with: 16x16 tilesets, their attributes, and palettes. */
#include "cartfs/catalog/table.h"
#include "cartfs/games/som/som.h"

enum {
    TILESET_SIZE = CFS_SOM_TILESET_TILES * CFS_SOM_TILE_SIZE,
    ADDRESS_SIZE = 3,
    STOCK_TILESETS = 33,
    ATTRIBUTE_SIZE = 4,
    COLLISION_MASK = 7, /* of an attribute's first byte */
    SOLID = 3,
    DOOR_BYTE = 1,
    DOOR_BIT = 0x80,
};

static const struct cfs_field corners[] = {
    {.name = "top-left", .offset = 0, .width = 2},
    {.name = "top-right", .offset = 2, .width = 2},
    {.name = "bottom-left", .offset = 4, .width = 2},
    {.name = "bottom-right", .offset = 6, .width = 2},
};

static const struct cfs_kind tileset_kind = {
    .noun = "tileset",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = corners,
                          .field_count = G_N_ELEMENTS(corners),
                          .size = CFS_SOM_TILE_SIZE}},
    .size = TILESET_SIZE,
};

static const struct cfs_kind palette_kind = {
    .noun = "palette set",
    .shape = CFS_SHAPE_OF_COLOURS,
    .placement = {.why_immovable = "the game finds a palette by its number"},
    .size = CFS_SOM_PALETTE_SIZE,
};

static const struct cfs_table palettes = {
    .naming = {.folder = "palettes", .digits = 3},
    .kind = &palette_kind,
    .offset = CFS_SOM_PALETTES,
    .first = CFS_SOM_FIRST_PALETTE,
    .count = CFS_SOM_PALETTE_COUNT,
    .stride = CFS_SOM_PALETTE_SIZE,
};

/* Bits from the high end of each byte. */
struct bits {
    struct cfs_cursor bytes;
    uint32_t buffer;
    uint32_t count;
};

static uint32_t take(struct bits *bits, uint32_t count)
{
    for (; bits->count < count; bits->count += 8) {
        bits->buffer = bits->buffer << 8 | cfs_cursor_u8(&bits->bytes);
    }
    bits->count -= count;
    return bits->buffer >> bits->count & ((1U << count) - 1);
}

/* Two's complement, to be added modulo a power of two. */
static uint32_t take_signed(struct bits *bits, uint32_t count)
{
    uint32_t sign = 1U << (count - 1);
    return (take(bits, count) ^ sign) - sign;
}

/* Each code says how a word differs from the one before. */
static uint32_t next_word(struct bits *bits, uint32_t word)
{
    uint32_t code = take(bits, 2);
    if (code == 0) {
        return word;
    }
    if (code < 3) { /* 01, 10: the low byte alone counts up or down */
        return (word & 0xFF00) | ((code == 1 ? word + 1 : word - 1) & 0xFF);
    }
    if (take(bits, 1) == 0) { /* 110 */
        return word + take_signed(bits, 7);
    }
    if (take(bits, 1) == 1) { /* 1111 */
        return take(bits, 16);
    }
    /* 11100 sets the palette row; 11101 the priority and the flips. */
    uint32_t shift = take(bits, 1) == 0 ? 10 : 13;
    word = (word & ~(7U << shift)) | take(bits, 3) << shift;
    return word + take_signed(bits, 6);
}

static uint32_t tileset_offset(struct cfs_span rom, uint32_t table, uint32_t number)
{
    return cfs_span_int(rom, table + ADDRESS_SIZE * number, ADDRESS_SIZE, CFS_LITTLE_ENDIAN) %
           CFS_SOM_MAX_SIZE;
}

/* The table states no length. If a tileset lies right behind it, it ends there; otherwise it has
 * the stock length. Entries of zeros at its end are no tilesets. */
static uint32_t count_tilesets(struct cfs_span rom, uint32_t table)
{
    uint32_t fitting = UINT32_MAX;
    for (uint32_t number = 0; number < MIN(fitting, STOCK_TILESETS); number++) {
        uint32_t offset = tileset_offset(rom, table, number);
        if (offset >= table + ADDRESS_SIZE) {
            fitting = MIN(fitting, (offset - table) / ADDRESS_SIZE);
        }
    }
    uint32_t count = fitting <= CFS_SOM_TILESET_COUNT ? fitting : STOCK_TILESETS;
    while (count > 1 && tileset_offset(rom, table, count - 1) == 0) {
        count--;
    }
    return count;
}

static const struct cfs_asset *add_tileset(cfs_catalog *catalog, struct cfs_span rom,
                                           uint32_t table, uint32_t number)
{
    const char *path = cfs_scan_text(catalog, "tilesets/%02u.bin", number);
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, &tileset_kind);
    asset->slot = number;
    asset->read_only = "cartfs unpacks tilesets but does not pack them";

    uint32_t offset = tileset_offset(rom, table, number);
    struct bits bits = {.bytes = {.span = cfs_span_from(rom, offset)}};
    uint8_t words[TILESET_SIZE];
    uint32_t word = 0;
    for (size_t at = 0; at < sizeof words; at += 2) {
        word = next_word(&bits, word);
        cfs_put_int(words + at, 2, CFS_LITTLE_ENDIAN, word);
    }
    if (bits.bytes.overrun) {
        cfs_scan_damage(asset,
                        cfs_scan_text(catalog, "at 0x%x: it runs past the image's end", offset));
        return asset;
    }
    asset->stored = (struct cfs_extent){offset, (uint32_t)bits.bytes.at};
    cfs_scan_content(catalog, asset, cfs_span_copy(CFS_SPAN(words)));
    return asset;
}

static struct cfs_span attribute_of(const struct cfs_som *som, struct cfs_span rom,
                                    uint32_t tileset, uint32_t tile)
{
    const uint32_t *offsets = som->code.offsets;
    uint32_t index = cfs_span_u8(rom, offsets[CFS_SOM_ATTRIBUTE_INDEXES] +
                                          tileset * CFS_SOM_TILESET_TILES + tile);
    return cfs_span_slice(rom, offsets[CFS_SOM_ATTRIBUTES] + index * ATTRIBUTE_SIZE,
                          ATTRIBUTE_SIZE);
}

bool cfs_som_is_solid(const struct cfs_som *som, struct cfs_span rom, uint32_t tileset,
                      uint32_t tile)
{
    return (cfs_span_u8(attribute_of(som, rom, tileset, tile), 0) & COLLISION_MASK) == SOLID;
}

static void find_doors(struct cfs_span rom, struct cfs_som *som, uint32_t tileset)
{
    for (uint32_t tile = 0; tile < CFS_SOM_TILESET_TILES; tile++) {
        som->doors[tileset][tile] =
            cfs_span_u8(attribute_of(som, rom, tileset, tile), DOOR_BYTE) & DOOR_BIT;
    }
}

static void claim_tables(cfs_catalog *catalog, const struct cfs_som *som)
{
    const uint32_t *offsets = som->code.offsets;
    struct cfs_extent attributes = {offsets[CFS_SOM_ATTRIBUTES], (UINT8_MAX + 1) * ATTRIBUTE_SIZE};
    struct cfs_extent indexes = {offsets[CFS_SOM_ATTRIBUTE_INDEXES],
                                 som->tileset_count * CFS_SOM_TILESET_TILES};
    struct cfs_extent table = {offsets[CFS_SOM_TILESET_TABLE], som->tileset_count * ADDRESS_SIZE};
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, attributes, "tile attributes");
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, indexes, "tile attributes");
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, table, "table of tilesets");
}

void cfs_som_scan_tiles(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som)
{
    struct cfs_span rom = image->parts[0];
    uint32_t table = som->code.offsets[CFS_SOM_TILESET_TABLE];
    som->tileset_count = count_tilesets(rom, table);
    claim_tables(catalog, som);
    for (uint32_t tileset = 0; tileset < som->tileset_count; tileset++) {
        som->tilesets[tileset] = add_tileset(catalog, rom, table, tileset);
        find_doors(rom, som, tileset);
    }
    for (uint32_t i = 0; i < palettes.count; i++) {
        struct cfs_asset *palette =
            cfs_table_scan_slot(catalog, image, &palettes, palettes.offset, palettes.first + i);
        palette->read_only = som->code.why_unconfirmed[CFS_SOM_PALETTE_SETS];
        som->palettes[i] = palette;
    }
}
