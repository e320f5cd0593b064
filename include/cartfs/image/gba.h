/* The Game Boy Advance cartridge header. */
#pragma once

#include "cartfs/image/console.h"

/* The console sees the image at this address, and no more of it than this. */
#define CFS_GBA_ADDRESS 0x08000000u
#define CFS_GBA_LIMIT (32u << 20)

/* Image offsets. */
enum {
    CFS_GBA_BRANCH_OPCODE = 0x03, /* EA: the entry point is an ARM branch */
    CFS_GBA_TITLE = 0xA0,
    CFS_GBA_GAME_CODE = 0xAC,
    CFS_GBA_GAME_CODE_SIZE = 4,
    CFS_GBA_FIXED_BYTE = 0xB2, /* 96 */
    CFS_GBA_VERSION = 0xBC,
    CFS_GBA_COMPLEMENT = 0xBD,
    CFS_GBA_HEADER_END = 0xC0,
};

/* The value that the BIOS expects at CFS_GBA_COMPLEMENT. It covers only the header. */
uint8_t cfs_gba_complement(struct cfs_span image);
