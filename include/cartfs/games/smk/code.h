/* Reads from Super Mario Kart's code where its tables lie. */
#pragma once

#include "cartfs/games/smk/layout.h"

/* The 65816 instructions that name a table. */
enum cfs_smk_opcode {
    CFS_SMK_MVN = 0x54,
    CFS_SMK_JML = 0x5C,
    CFS_SMK_ADC_IMMEDIATE = 0x69,
    CFS_SMK_LDY_IMMEDIATE = 0xA0,
    CFS_SMK_LDA_IMMEDIATE = 0xA9,
    CFS_SMK_LDA_INDIRECT_LONG_Y = 0xB7,
    CFS_SMK_LDA_ABSOLUTE_Y = 0xB9,
    CFS_SMK_LDY_ABSOLUTE_X = 0xBC,
    CFS_SMK_LDA_ABSOLUTE_X = 0xBD,
    CFS_SMK_LDX_ABSOLUTE_Y = 0xBE,
    CFS_SMK_LDA_LONG_X = 0xBF,
};

/* Fills in `rom->tables` from the game's own instructions, given the region and the table of maps.
 */
void cfs_smk_read_code(struct cfs_smk_rom *rom, struct cfs_span bytes, uint32_t maps);

/* Follows the jumps that editors have put into that code, and corrects `rom` by what they lead to.
 * Adds the bytes that the editors' code and tables take to `used`. */
void cfs_smk_read_hooks(struct cfs_smk_rom *rom, struct cfs_span bytes, cfs_extents *used);

/* Why the files of a table are read-only when the code that reads it is not understood. */
extern const char cfs_smk_changed_code[];
