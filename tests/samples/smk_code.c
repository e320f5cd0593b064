/* The few instructions of the Super Mario Kart sample: those that say where a table lies. */
#include "samples/smk.h"

/* An opcode, and the low `width` bytes of the address that the console gives `target`. */
static void put_instruction(uint8_t *at, uint8_t opcode, size_t width, uint32_t target)
{
    at[0] = opcode;
    cfs_put_int(at + 1, width, CFS_LITTLE_ENDIAN,
                (target < 0x80000 ? 0x800000 : 0xC00000) + target);
}

/* An instruction with a 16-bit address, and a later one that loads its bank. */
static void put_split(uint8_t *at, uint8_t opcode, size_t distance, uint32_t target)
{
    put_instruction(at, opcode, 2, target);
    put_instruction(at + distance, 0xA9, 2, (target < 0x80000 ? 0x80 : 0xC0) + (target >> 16));
}

/* The two loads that fetch an entry from a table of long pointers. */
static void put_long_loads(uint8_t *at, uint32_t table)
{
    put_instruction(at, 0xBF, 3, table);
    put_instruction(at + 5, 0xBF, 3, table + 2);
}

static void put_loaders(uint8_t *rom, const struct smk_offsets *at)
{
    uint8_t *loader = rom + at->loader;
    put_long_loads(loader + 0x46, at->maps + 0x48);
    put_long_loads(loader + 0x69, at->maps + 0x90);
    put_long_loads(loader + 0x8C, at->maps + 0xA8);
    put_long_loads(loader + 0xA0, at->maps + 0x60);
    put_long_loads(rom + at->operand - 1, at->maps);
    put_instruction(loader + 0x301, 0xBC, 2, at->maps + 0x78);
    put_instruction(loader + 0x304, 0xBD, 2, at->maps + 0x7A);
    put_split(loader + 0x480, 0xA0, 3, 0x7FDBA);
    put_instruction(loader + 0x490, 0xBE, 2, at->maps - 0x10);
    put_instruction(rom + at->ai_bank - 6, 0xBD, 2, at->ai_pointers);
    rom[at->ai_bank - 1] = 0xA9;
    cfs_put_int(rom + at->starts + 0x3C9, 4, CFS_BIG_ENDIAN, 0xAD24010A);
    put_instruction(rom + at->starts + 0x3CE, 0xBC, 2, at->starts - 0xD2);
    put_instruction(rom + 0x4DABC, 0xAE, 2, 0x0D28);
    rom[0x4DCA9] = 0xB1;
}

/* Where the other releases have these is not known. */
static void put_us_loaders(uint8_t *rom, const struct smk_offsets *at)
{
    put_instruction(rom + 0x1EC54, 0xBD, 2, at->maps + 0xC0);
    put_instruction(rom + 0x1EC61, 0xBD, 2, at->maps + 0xD4);
    put_instruction(rom + 0x1FBD9, 0xBD, 2, at->ai_pointers + 0x30);
    put_instruction(rom + 0x1FC77, 0xBD, 2, 0x180D4);
    put_instruction(rom + 0x1FC7D, 0xBD, 2, 0x180D6);
    put_instruction(rom + 0x1FC82, 0xBD, 2, 0x180D8);
    put_split(rom + 0xF573, 0x69, 5, 0x5C800);
    put_split(rom + 0x4DC26, 0x69, 5, 0x5C800);
    put_instruction(rom + 0x4DBD5, 0xBD, 2, 0x4DB83);
    put_instruction(rom + 0x1943B, 0x69, 2, 0x5D000);
    put_instruction(rom + 0x19446, 0x54, 2, 0x857F);
    put_instruction(rom + 0x4F1D5, 0xB9, 2, at->patterns);
    put_instruction(rom + 0x4F1F7, 0xB9, 2, at->patterns + 0x147);
    put_instruction(rom + 0x4F1FD, 0xB9, 2, at->patterns + 0x147);
    put_instruction(rom + 0x1C16A, 0xB9, 2, at->battle_order);
    put_instruction(rom + 0x1C056, 0xBD, 2, at->battle_order + 4);
    put_instruction(rom + 0x1C4B0, 0xBD, 2, at->battle_order + 4);
}

struct smk_patches smk_patches(unsigned edits)
{
    bool is_shorter = edits & SMK_SHORTER_CODE;
    struct smk_patches patches = {is_shorter ? 0x80216 : 0x80219, is_shorter ? 0x85F21 : 0x85F2A,
                                  0x80000};
    if (edits & SMK_MOVED_PROPERTIES) {
        patches.end = is_shorter ? 0x86729 : 0x86732;
    } else if (edits & SMK_MOVED_ZONES) {
        patches.end = is_shorter ? 0x85EF4 : 0x85EFD;
    } else if (edits & SMK_MOVED_BATTLE_STARTS) {
        patches.end = 0x80062;
    }
    return patches;
}

static void put_hooks(uint8_t *rom, const struct smk_offsets *at, unsigned edits)
{
    struct smk_patches patches = smk_patches(edits);
    if (edits & SMK_MOVED_BATTLE_STARTS) {
        put_instruction(rom + at->starts + 0x3C9, 0x5C, 3, 0x80020);
        put_instruction(rom + 0x8002F, 0xBF, 3, 0x80000);
        put_instruction(rom + 0x80036, 0xBF, 3, 0x80002);
    }
    if (edits & SMK_MOVED_ZONES) {
        put_instruction(rom + at->loader + 0x301, 0x5C, 3, 0x800DA);
        put_long_loads(rom + 0x80108, at->maps + 0x78);
        put_instruction(rom + 0x4DABC, 0x5C, 3, 0x801AB);
        put_split(rom + 0x801D5, 0x69, 5, patches.zones);
        put_instruction(rom + at->palette_hook, 0x5C, 3,
                        edits & SMK_SHORTER_CODE ? 0x85D28 : 0x85D31);
        rom[0x4DCA9] = 0xB7;
    }
    if (edits & SMK_MOVED_PROPERTIES) {
        uint32_t code = patches.properties - 0x2D;
        put_instruction(rom + at->loader + 0x480, 0x5C, 3, code);
        put_instruction(rom + code + 0x08, 0x69, 2, patches.properties);
        put_instruction(rom + code + 0x13, 0x54, 2, 0xC87E);
    }
}

void smk_put_code(uint8_t *rom, enum smk_region region, unsigned edits)
{
    put_loaders(rom, &smk_offsets[region]);
    if (region == SMK_US) {
        put_us_loaders(rom, &smk_offsets[region]);
    }
    put_hooks(rom, &smk_offsets[region], edits);
}
