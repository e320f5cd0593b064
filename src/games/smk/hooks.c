/* Epic Edit replaces an instruction of the game with a jump to code of its own, which names a table
 * past the stock image. Its releases put those tables in different places, so each address is read
 * from that code. */
#include "cartfs/games/smk/code.h"

enum {
    ZONE_HOOK = 0x4DABC,
    ZONE_LOAD = 0x4DCA9,   /* an instruction that Epic Edit makes read through a long pointer */
    GRAPHICS_HOOK = 0x301, /* these two count from the region's tileset loader */
    PROPERTY_HOOK = 0x480,
    BATTLE_HOOK = 0x3C9, /* from the region's start data */

    /* The patch for objects begins with its arrays, and ends with the code for their palettes. */
    OBJECT_PATCH = 0x80062,
    PALETTE_CODE_SIZE = 0x1CC,
    OBJECT_PATCH_LATEST_END = 0x85EFD,
};

/* The code that a hook jumps to. Positions count from its start. */
struct routine {
    enum cfs_smk_table table;
    struct {
        uint8_t at;
        enum cfs_smk_opcode opcode;
    } load, other;   /* the instruction with the table's address, and a second one to know it by */
    uint8_t bank_at; /* the table's bank byte */
    uint32_t code_size, table_size;
};

static const struct routine battle_routine = {
    .table = CFS_SMK_TABLE_BATTLE_STARTS,
    .load = {0x0F, CFS_SMK_LDA_LONG_X},
    .other = {0x16, CFS_SMK_LDA_LONG_X},
    .bank_at = 0x12,
    .code_size = 0x42,
    .table_size = 8 * CFS_SMK_BATTLES,
};

static const struct routine graphics_routine = {
    .table = CFS_SMK_TABLE_OBJECT_GRAPHICS,
    .load = {0x2E, CFS_SMK_LDA_LONG_X},
    .other = {0x33, CFS_SMK_LDA_LONG_X},
    .bank_at = 0x31,
    .code_size = 0x49, /* its table is the stock one */
};

static const struct routine zone_routine = {
    .table = CFS_SMK_TABLE_ZONES,
    .load = {0x2A, CFS_SMK_ADC_IMMEDIATE},
    .other = {0x2F, CFS_SMK_LDA_IMMEDIATE},
    .bank_at = 0x30,
    .code_size = 0x6B,
    .table_size = 10 * CFS_SMK_RACES,
};

static const struct routine property_routine = {
    .table = CFS_SMK_TABLE_PROPERTIES,
    .load = {0x08, CFS_SMK_ADC_IMMEDIATE},
    .other = {0x13, CFS_SMK_MVN},
    .bank_at = 0x15,
    .code_size = 0x2D,
    .table_size = (CFS_SMK_TILES + 1) * CFS_SMK_THEMES, /* a jump-bar flag for each follows */
};

/* Whether `hook` jumps to this routine. A jump to other code makes the table read-only. */
static bool follow_hook(struct cfs_smk_rom *rom, struct cfs_span bytes, uint32_t hook,
                        const struct routine *routine, cfs_extents *used)
{
    if (cfs_span_u8(bytes, hook) != CFS_SMK_JML) {
        return false;
    }
    uint32_t code = cfs_smk_follow(bytes, hook + 1);
    uint32_t table =
        cfs_smk_follow_operands(bytes, code + routine->load.at + 1, code + routine->bank_at);
    if (cfs_span_u8(bytes, code + routine->load.at) != routine->load.opcode ||
        cfs_span_u8(bytes, code + routine->other.at) != routine->other.opcode ||
        table >= bytes.size) {
        rom->tables[routine->table].read_only = cfs_smk_changed_code;
        cfs_extents_add(used, (struct cfs_extent){code, 1});
        return false;
    }
    rom->tables[routine->table] = (struct cfs_smk_location){table, NULL};
    cfs_extents_add(used, (struct cfs_extent){code, routine->code_size});
    cfs_extents_add(used, (struct cfs_extent){table, routine->table_size});
    return true;
}

/* The tileset patch has no hook: it turns two routines into RTS and changes two counts. */
static void read_tileset_patch(struct cfs_smk_rom *rom, struct cfs_span bytes)
{
    static const uint32_t edits[] = {0x00, 0x28, 0x60, 0xF2};
    uint32_t code = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        code = code << 8 | cfs_span_u8(bytes, rom->region->tileset_loader + edits[i]);
    }
    rom->patched[CFS_SMK_PATCH_TILESETS] = code == 0x60600040;
    rom->has_foreign_tilesets = code != 0x60600040 && code != 0xA9A0C030;
}

static void read_object_patch(struct cfs_smk_rom *rom, struct cfs_span bytes, cfs_extents *used)
{
    follow_hook(rom, bytes, rom->region->tileset_loader + GRAPHICS_HOOK, &graphics_routine, used);
    bool is_moved = follow_hook(rom, bytes, ZONE_HOOK, &zone_routine, used);
    rom->patched[CFS_SMK_PATCH_ZONES] = is_moved;
    if (!is_moved && cfs_span_u8(bytes, ZONE_LOAD) != CFS_SMK_LDA_INDIRECT_LONG_Y) {
        return;
    }
    if (!is_moved) {
        rom->tables[CFS_SMK_TABLE_ZONES].read_only = cfs_smk_changed_code;
    }
    uint32_t hook = rom->region->palette_hook;
    uint32_t end = cfs_smk_follow(bytes, hook + 1) + PALETTE_CODE_SIZE;
    if (cfs_span_u8(bytes, hook) != CFS_SMK_JML ||
        end / CFS_SMK_BANK != OBJECT_PATCH / CFS_SMK_BANK) {
        end = OBJECT_PATCH_LATEST_END;
    }
    cfs_extents_add(used, cfs_extent_between(OBJECT_PATCH, end));
}

static void read_battle_patch(struct cfs_smk_rom *rom, struct cfs_span bytes, cfs_extents *used)
{
    uint32_t hook = rom->region->start_data + BATTLE_HOOK;
    if (follow_hook(rom, bytes, hook, &battle_routine, used)) {
        rom->patched[CFS_SMK_PATCH_BATTLE_STARTS] = true;
    } else if (!cfs_span_matches(bytes, hook, CFS_SPAN_TEXT("\xAD\x24\x01\x0A"))) {
        rom->tables[CFS_SMK_TABLE_BATTLE_STARTS].read_only = cfs_smk_changed_code;
    }
}

/* MAKE replaces the instruction that fetches a track's AI. Tracks that it does not hold still use
 * the stock pointers. */
static void read_make_patch(struct cfs_smk_rom *rom, struct cfs_span bytes, cfs_extents *used)
{
    if (cfs_span_u8(bytes, rom->region->ai_loader) == CFS_SMK_LDA_ABSOLUTE_X) {
        return;
    }
    cfs_extents_add(used, cfs_extent_between(CFS_SMK_STOCK_SIZE, CFS_SMK_MAKE_END));
    rom->make_loader = bytes.size >= CFS_SMK_MAKE_END;
    rom->tables[CFS_SMK_TABLE_AI_AREAS].read_only = rom->make_loader ? NULL : cfs_smk_changed_code;
}

void cfs_smk_read_hooks(struct cfs_smk_rom *rom, struct cfs_span bytes, cfs_extents *used)
{
    read_tileset_patch(rom, bytes);
    read_object_patch(rom, bytes, used);
    read_battle_patch(rom, bytes, used);
    rom->patched[CFS_SMK_PATCH_PROPERTIES] = follow_hook(
        rom, bytes, rom->region->tileset_loader + PROPERTY_HOOK, &property_routine, used);
    read_make_patch(rom, bytes, used);
}
