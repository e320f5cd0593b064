#include "cartfs/games/som/code.h"

#include "cartfs/games/som/layout.h"

enum {
    LOAD_LONG = 0xBF,      /* LDA address,X */
    LOAD_IMMEDIATE = 0xA9, /* LDA #byte */
    ADDRESS_SIZE = 3,
    MOST_READERS = 3,
    PALETTE_SIZE_LOAD = 0x1F636, /* the factor by which a set's number is multiplied */
};

/* An instruction that holds an address: all of it, or as an immediate only its bank. */
struct reader {
    uint32_t at; /* of the opcode; 0 ends a list of these */
    uint8_t opcode;
    uint8_t ahead; /* how far past the address its operand points */
};

static const struct address {
    const char *noun;
    uint32_t stock;
    uint32_t size; /* how much of what lies there must be inside the image */
    struct reader readers[MOST_READERS];
} addresses[CFS_SOM_ADDRESS_COUNT] = {
    [CFS_SOM_HEADER_TABLE] = {"table of map headers",
                              0x87000,
                              CFS_SOM_MAP_TABLE_SIZE,
                              {{0xC487, LOAD_LONG, 0},
                               {0xC48D, LOAD_LONG, 2},
                               {0xC464, LOAD_LONG, 0}}},
    [CFS_SOM_HEADER_BANK] = {"bank of map headers",
                             0x80000,
                             1,
                             {{0xC494, LOAD_IMMEDIATE, 0}, {0xC46C, LOAD_IMMEDIATE, 0}}},
    [CFS_SOM_PLACEMENT_TABLE] = {"table of placement lists",
                                 0x85000,
                                 CFS_SOM_MAP_TABLE_SIZE,
                                 {{0xCB96, LOAD_LONG, 0}, {0xCB9C, LOAD_LONG, 2}}},
    [CFS_SOM_PLACEMENT_BANK] = {"bank of placement lists",
                                0x80000,
                                1,
                                {{0xCBA4, LOAD_IMMEDIATE, 0}}},
    [CFS_SOM_TRIGGER_TABLE] = {"table of trigger lists",
                               0x84000,
                               CFS_SOM_MAP_TABLE_SIZE,
                               {{0xB667, LOAD_LONG, 0}, {0xBEEB, LOAD_LONG, 0}}},
    [CFS_SOM_TRIGGER_BANK] = {"bank of trigger lists",
                              0x80000,
                              1,
                              {{0xB66F, LOAD_LONG, 0}, {0xBEF0, LOAD_LONG, 0}}},
    [CFS_SOM_DOOR_TABLE] = {"table of doors",
                            0x83000,
                            CFS_SOM_DOOR_COUNT *CFS_SOM_DOOR_SIZE,
                            {{0x1E7DF, LOAD_LONG, 0},
                             {0x1E7E8, LOAD_LONG, 1},
                             {0x1E7F2, LOAD_LONG, 2}}},
    [CFS_SOM_PALETTE_SETS] = {"palette sets", CFS_SOM_PALETTES, 1, {{0x1F657, LOAD_LONG, 0}}},
    [CFS_SOM_TILESET_TABLE] = {"table of tilesets",
                               0xB4000,
                               1,
                               {{0x2A078, LOAD_LONG, 0}, {0x2A07E, LOAD_LONG, 2}}},
    [CFS_SOM_ATTRIBUTE_INDEXES] = {"tiles' attribute indexes",
                                   0xB0400,
                                   1,
                                   {{0x2A046, LOAD_LONG, 0}}},
    [CFS_SOM_ATTRIBUTES] = {"tile attributes", 0xB0000, 1, {{0x2A052, LOAD_LONG, 0}}},
};

static size_t count_readers(const struct address *address)
{
    size_t count = 0;
    while (count < MOST_READERS && address->readers[count].at != 0) {
        count++;
    }
    return count;
}

static struct cfs_extent extent_of(const struct reader *reader)
{
    return (struct cfs_extent){reader->at, reader->opcode == LOAD_LONG ? 1 + ADDRESS_SIZE : 2};
}

/* False if another instruction stands there, or its operand is no address in ROM. */
static bool follow(struct cfs_span rom, const struct reader *reader, uint32_t *offset)
{
    const struct cfs_pointer_format format = {.width = ADDRESS_SIZE, .mapping = CFS_MAPPING_HIROM};
    uint32_t operand = reader->opcode == LOAD_LONG
                           ? cfs_span_int(rom, reader->at + 1, ADDRESS_SIZE, CFS_LITTLE_ENDIAN)
                           : cfs_span_u8(rom, reader->at + 1) * (uint32_t)CFS_SOM_BANK_SIZE;
    return cfs_span_u8(rom, reader->at) == reader->opcode && operand >= reader->ahead &&
           cfs_pointer_resolve(format, (struct cfs_address){operand - reader->ahead}, offset);
}

/* Sets `offset` if all the readers agree on one. Otherwise returns the reason. */
static const char *read_address(cfs_catalog *catalog, struct cfs_span rom,
                                const struct address *address, uint32_t *offset)
{
    uint32_t found[MOST_READERS] = {0};
    for (size_t i = 0; i < count_readers(address); i++) {
        const struct reader *reader = &address->readers[i];
        if (!follow(rom, reader, &found[i]) || !cfs_span_holds(rom, found[i], address->size)) {
            return cfs_scan_text(catalog,
                                 "the code at 0x%x has a patch that cartfs does not know, so the "
                                 "%s may not be at 0x%x; edit before applying that patch",
                                 reader->at, address->noun, address->stock);
        }
        if (found[i] != found[0]) {
            return cfs_scan_text(catalog,
                                 "the code at 0x%x finds the %s at 0x%x, and the code at 0x%x at "
                                 "0x%x; make the two agree",
                                 address->readers[0].at, address->noun, found[0], reader->at,
                                 found[i]);
        }
    }
    *offset = found[0];
    return NULL;
}

/* Nothing states how many sets there are, so only the stock ones at their stock place are known. */
static void check_palettes(cfs_catalog *catalog, struct cfs_span rom, struct cfs_som_code *code)
{
    const uint8_t size_load[] = {LOAD_IMMEDIATE, CFS_SOM_PALETTE_SIZE};
    if (code->offsets[CFS_SOM_PALETTE_SETS] != CFS_SOM_PALETTES ||
        !cfs_span_matches(rom, PALETTE_SIZE_LOAD, CFS_SPAN(size_load))) {
        code->offsets[CFS_SOM_PALETTE_SETS] = CFS_SOM_PALETTES;
        code->why_unconfirmed[CFS_SOM_PALETTE_SETS] = cfs_scan_text(
            catalog,
            "the code from 0x%x no longer reads palette sets of %d bytes from 0x%x; edit "
            "them before applying the patch that changed it",
            PALETTE_SIZE_LOAD, CFS_SOM_PALETTE_SIZE, CFS_SOM_PALETTES);
    }
}

struct cfs_som_code cfs_som_code_read(cfs_catalog *catalog, struct cfs_span rom)
{
    struct cfs_som_code code = {.is_blank = true};
    for (size_t i = 0; i < CFS_SOM_ADDRESS_COUNT; i++) {
        const struct address *address = &addresses[i];
        const char *label = cfs_scan_text(catalog, "the code's address of the %s", address->noun);
        code.offsets[i] = address->stock;
        for (size_t j = 0; j < count_readers(address); j++) {
            struct cfs_extent instruction = extent_of(&address->readers[j]);
            cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, instruction, label);
            code.is_blank &=
                cfs_span_int(rom, instruction.offset, instruction.length, CFS_LITTLE_ENDIAN) == 0;
        }
    }
    if (code.is_blank) {
        return code;
    }
    for (size_t i = 0; i < CFS_SOM_ADDRESS_COUNT; i++) {
        code.why_unconfirmed[i] = read_address(catalog, rom, &addresses[i], &code.offsets[i]);
    }
    check_palettes(catalog, rom, &code);
    return code;
}
