/* A hack that moves a table changes the instructions that name it, so each table is looked for
 * where they say. The instructions' places come from the US disassembly. */
#include "cartfs/games/smk/code.h"

enum {
    US_MAPS = 0x1EB5B,
    OWN_BANK = 0,
    NO_ADDRESS = UINT8_MAX,
};

/* What is known of an instruction's place in the other releases: that it lies as far from one of
 * the region's offsets as in the US one, or nothing. */
enum anchor {
    TILESET_LOADER,
    AI_LOADER,
    START_DATA,
    US_ONLY,
};

struct reference {
    enum cfs_smk_table table;
    enum anchor anchor;
    uint32_t at; /* the opcode, in the US release; a 16-bit address follows */
    enum cfs_smk_opcode opcode;
    uint8_t bank_at; /* the distance to the address's bank byte, or OWN_BANK */
    uint8_t addend;  /* how far into the table the address leads, or NO_ADDRESS */
};

static const struct reference references[] = {
    {CFS_SMK_TABLE_TILESETS, TILESET_LOADER, 0x1E6D7, CFS_SMK_LDA_LONG_X, 3, 0},
    {CFS_SMK_TABLE_TILESETS, TILESET_LOADER, 0x1E6DC, CFS_SMK_LDA_LONG_X, 3, 2},
    {CFS_SMK_TABLE_BACKGROUNDS, TILESET_LOADER, 0x1E6FA, CFS_SMK_LDA_LONG_X, 3, 0},
    {CFS_SMK_TABLE_BACKGROUNDS, TILESET_LOADER, 0x1E6FF, CFS_SMK_LDA_LONG_X, 3, 2},
    {CFS_SMK_TABLE_LAYOUTS, TILESET_LOADER, 0x1E71D, CFS_SMK_LDA_LONG_X, 3, 0},
    {CFS_SMK_TABLE_LAYOUTS, TILESET_LOADER, 0x1E722, CFS_SMK_LDA_LONG_X, 3, 2},
    {CFS_SMK_TABLE_PALETTES, TILESET_LOADER, 0x1E731, CFS_SMK_LDA_LONG_X, 3, 0},
    {CFS_SMK_TABLE_PALETTES, TILESET_LOADER, 0x1E736, CFS_SMK_LDA_LONG_X, 3, 2},
    {CFS_SMK_TABLE_MAPS, TILESET_LOADER, 0x1E748, CFS_SMK_LDA_LONG_X, 3, 0},
    {CFS_SMK_TABLE_MAPS, TILESET_LOADER, 0x1E74D, CFS_SMK_LDA_LONG_X, 3, 2},
    {CFS_SMK_TABLE_OBJECT_GRAPHICS, TILESET_LOADER, 0x1E992, CFS_SMK_LDY_ABSOLUTE_X, OWN_BANK, 0},
    {CFS_SMK_TABLE_OBJECT_GRAPHICS, TILESET_LOADER, 0x1E995, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 2},
    {CFS_SMK_TABLE_PROPERTIES, TILESET_LOADER, 0x1EB11, CFS_SMK_LDY_IMMEDIATE, 4, 0},
    {CFS_SMK_TABLE_PROPERTY_STARTS, TILESET_LOADER, 0x1EB21, CFS_SMK_LDX_ABSOLUTE_Y, OWN_BANK, 0},
    {CFS_SMK_TABLE_CUP_ORDER, US_ONLY, 0x1EC54, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 0},
    {CFS_SMK_TABLE_TRACK_THEMES, US_ONLY, 0x1EC61, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 0},
    {CFS_SMK_TABLE_AI_AREAS, AI_LOADER, 0x1FBCD, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 0},
    /* This one loads the AI's bank, which a save may rewrite. */
    {CFS_SMK_TABLE_AI_TARGETS, AI_LOADER, 0x1FBD2, CFS_SMK_LDA_IMMEDIATE, OWN_BANK, NO_ADDRESS},
    {CFS_SMK_TABLE_AI_TARGETS, US_ONLY, 0x1FBD9, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 0},
    {CFS_SMK_TABLE_START_SCRIPTS, START_DATA, 0x18F19, CFS_SMK_LDY_ABSOLUTE_X, OWN_BANK, 0},
    {CFS_SMK_TABLE_LAP_LINES, US_ONLY, 0x1FC77, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 0},
    {CFS_SMK_TABLE_LAP_LINES, US_ONLY, 0x1FC7D, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 2},
    {CFS_SMK_TABLE_LAP_LINES, US_ONLY, 0x1FC82, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 4},
    {CFS_SMK_TABLE_OBJECTS, US_ONLY, 0x0F573, CFS_SMK_ADC_IMMEDIATE, 6, 0},
    {CFS_SMK_TABLE_OBJECTS, US_ONLY, 0x4DC26, CFS_SMK_ADC_IMMEDIATE, 6, 0},
    {CFS_SMK_TABLE_ZONES, US_ONLY, 0x4DBD5, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 0},
    {CFS_SMK_TABLE_OVERLAYS, US_ONLY, 0x1943B, CFS_SMK_ADC_IMMEDIATE, 13, 0},
    {CFS_SMK_TABLE_PATTERNS, US_ONLY, 0x4F1D5, CFS_SMK_LDA_ABSOLUTE_Y, OWN_BANK, 0},
    {CFS_SMK_TABLE_PATTERN_SIZES, US_ONLY, 0x4F1F7, CFS_SMK_LDA_ABSOLUTE_Y, OWN_BANK, 0},
    {CFS_SMK_TABLE_PATTERN_SIZES, US_ONLY, 0x4F1FD, CFS_SMK_LDA_ABSOLUTE_Y, OWN_BANK, 0},
    {CFS_SMK_TABLE_BATTLE_ORDER, US_ONLY, 0x1C16A, CFS_SMK_LDA_ABSOLUTE_Y, OWN_BANK, 0},
    {CFS_SMK_TABLE_BATTLE_ORDER, US_ONLY, 0x1C056, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 4},
    {CFS_SMK_TABLE_BATTLE_ORDER, US_ONLY, 0x1C4B0, CFS_SMK_LDA_ABSOLUTE_X, OWN_BANK, 4},
};

const char cfs_smk_changed_code[] = "a hack has changed the code that reads this, so the game may "
                                    "keep something else here; edit it with that hack's own tools";

static void assume_stock(struct cfs_smk_rom *rom, uint32_t maps)
{
    const struct cfs_smk_region *region = rom->region;
    const uint32_t offsets[CFS_SMK_TABLE_COUNT] = {
        [CFS_SMK_TABLE_PROPERTY_STARTS] = maps - 0x10,
        [CFS_SMK_TABLE_MAPS] = maps,
        [CFS_SMK_TABLE_TILESETS] = maps + 0x48,
        [CFS_SMK_TABLE_PALETTES] = maps + 0x60,
        [CFS_SMK_TABLE_OBJECT_GRAPHICS] = maps + 0x78,
        [CFS_SMK_TABLE_BACKGROUNDS] = maps + 0x90,
        [CFS_SMK_TABLE_LAYOUTS] = maps + 0xA8,
        [CFS_SMK_TABLE_CUP_ORDER] = maps + 0xC0,
        [CFS_SMK_TABLE_TRACK_THEMES] = maps + 0xD4,
        [CFS_SMK_TABLE_PROPERTIES] = 0x7FDBA,
        [CFS_SMK_TABLE_AI_AREAS] = region->ai_pointers,
        [CFS_SMK_TABLE_AI_TARGETS] = region->ai_pointers + 2 * CFS_SMK_TRACKS,
        [CFS_SMK_TABLE_START_SCRIPTS] = region->start_data - 0xD2,
        [CFS_SMK_TABLE_BATTLE_STARTS] = region->start_data,
        [CFS_SMK_TABLE_LAP_LINES] = 0x180D4,
        [CFS_SMK_TABLE_OBJECTS] = 0x5C800,
        [CFS_SMK_TABLE_ZONES] = 0x4DB83,
        [CFS_SMK_TABLE_OVERLAYS] = 0x5D000,
        [CFS_SMK_TABLE_PATTERNS] = region->patterns,
        [CFS_SMK_TABLE_PATTERN_SIZES] = region->patterns + 0x147,
        [CFS_SMK_TABLE_BATTLE_ORDER] = region->battle_order,
    };
    for (size_t i = 0; i < CFS_SMK_TABLE_COUNT; i++) {
        rom->tables[i] = (struct cfs_smk_location){offsets[i], NULL};
    }
}

/* Where the image's release has what the US one has at `at`; 0 if that is not known. */
static uint32_t translate(const struct cfs_smk_rom *rom, enum anchor anchor, uint32_t at)
{
    const struct cfs_smk_region *us = &cfs_smk_regions[CFS_SMK_US];
    switch (anchor) {
    case TILESET_LOADER:
        return at + rom->region->tileset_loader - us->tileset_loader;
    case AI_LOADER:
        return at + rom->region->ai_loader - us->ai_loader;
    case START_DATA:
        return at + rom->region->start_data - us->start_data;
    case US_ONLY:
        break;
    }
    return cfs_smk_is_us(rom) ? at : 0;
}

/* A hack replaces only a few instructions. If most are missing, our offsets do not fit this image,
 * and the opcodes that do match are taken to be chance. */
static bool is_code_known(const struct cfs_smk_rom *rom, struct cfs_span bytes)
{
    int balance = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(references); i++) {
        uint32_t at = translate(rom, references[i].anchor, references[i].at);
        if (at > 0) {
            balance += cfs_span_u8(bytes, at) == references[i].opcode ? 1 : -1;
        }
    }
    return balance > 0;
}

/* The table that the instruction at `at` names; false if it is another instruction, or if the
 * address is not in the image. */
static bool read_reference(const struct reference *reference, struct cfs_span bytes, uint32_t at,
                           uint32_t *table)
{
    uint32_t target = reference->bank_at == OWN_BANK
                          ? cfs_smk_follow_near(bytes, at + 1)
                          : cfs_smk_follow_operands(bytes, at + 1, at + reference->bank_at);
    *table = target - reference->addend;
    return cfs_span_u8(bytes, at) == reference->opcode &&
           (reference->addend == NO_ADDRESS ||
            (target >= reference->addend && target < bytes.size));
}

/* A table moves only if all its instructions agree on the new place. */
static void locate(struct cfs_smk_rom *rom, struct cfs_span bytes, enum cfs_smk_table table)
{
    uint32_t found = rom->tables[table].offset;
    bool is_named = false;
    for (size_t i = 0; i < G_N_ELEMENTS(references); i++) {
        const struct reference *reference = &references[i];
        uint32_t at = translate(rom, reference->anchor, reference->at);
        uint32_t named = 0;
        if (reference->table != table || at == 0) {
            continue;
        }
        if (!read_reference(reference, bytes, at, &named) || (is_named && named != found)) {
            rom->tables[table].read_only = cfs_smk_changed_code;
            return;
        }
        if (reference->addend != NO_ADDRESS) {
            found = named;
            is_named = true;
        }
    }
    rom->tables[table].offset = found;
}

void cfs_smk_read_code(struct cfs_smk_rom *rom, struct cfs_span bytes, uint32_t maps)
{
    uint32_t stock_maps = translate(rom, TILESET_LOADER, US_MAPS);
    assume_stock(rom, stock_maps);
    rom->tables[CFS_SMK_TABLE_MAPS].offset = maps;
    rom->is_code_known = is_code_known(rom, bytes);
    for (enum cfs_smk_table table = 0; rom->is_code_known && table < CFS_SMK_TABLE_COUNT; table++) {
        locate(rom, bytes, table);
    }
    /* If the table of maps has moved, the tables that follow it may have moved too. Where we know
     * no instruction that names them, they are made read-only. */
    enum cfs_smk_table first =
        rom->is_code_known ? CFS_SMK_TABLE_CUP_ORDER : CFS_SMK_TABLE_TILESETS;
    bool can_tell = maps == stock_maps || (rom->is_code_known && cfs_smk_is_us(rom));
    for (enum cfs_smk_table table = first; !can_tell && table <= CFS_SMK_TABLE_TRACK_THEMES;
         table++) {
        rom->tables[table].read_only = "a hack has moved the table of maps, and cartfs cannot tell "
                                       "whether this moved with it";
    }
}
