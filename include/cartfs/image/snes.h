/* The SNES cartridge header, its checksum, and the forms in which copiers stored a game. */
#pragma once

#include "cartfs/image/console.h"

/* Offsets from the start of the header. Words are little-endian. */
enum {
    CFS_SNES_TITLE = 0x00,
    CFS_SNES_TITLE_SIZE = 21,
    CFS_SNES_MAP_MODE = 0x15,
    CFS_SNES_CHIPS = 0x16,
    CFS_SNES_SIZE_BYTE = 0x17,
    CFS_SNES_SRAM_SIZE = 0x18,
    CFS_SNES_REGION = 0x19,
    CFS_SNES_MAKER = 0x1A,
    CFS_SNES_COMPLEMENT = 0x1C, /* the checksum, inverted */
    CFS_SNES_CHECKSUM = 0x1E,
    CFS_SNES_RESET_VECTOR = 0x3C,
    CFS_SNES_HEADER_SIZE = 0x40,
};

/* Where the header lies in a LoROM or a HiROM image. */
uint32_t cfs_snes_header_offset(enum cfs_mapping mapping);

/* The smallest n for which 1 KiB << n holds `size` bytes. */
uint8_t cfs_snes_size_byte(size_t size);

/* The checksum to store, whatever the size byte and the checksum pair hold now. An image whose size
 * is no power of two is summed as the console mirrors it. */
uint16_t cfs_snes_checksum(struct cfs_span image, enum cfs_mapping mapping);

/* LoROM or HiROM, by which of the two places looks more like a header. */
enum cfs_mapping cfs_snes_mapping(struct cfs_span image);

/* Makes a copier header state the image's new size, if it stated the old one. */
void cfs_snes_resize_copier_header(uint8_t *header, size_t old_size, size_t new_size);
