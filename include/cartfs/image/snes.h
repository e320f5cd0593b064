/* The SNES cartridge header, its checksum, and the forms in which copiers stored a game. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/image/address.h"

/* Offsets from the start of the header. Words are little-endian. */
enum {
    CFS_SNES_TITLE = 0x00,
    CFS_SNES_TITLE_SIZE = 21,
    CFS_SNES_MAP_MODE = 0x15,
    CFS_SNES_CHIPS = 0x16,
    CFS_SNES_SIZE_BYTE = 0x17,
    CFS_SNES_SRAM_SIZE = 0x18,
    CFS_SNES_REGION = 0x19,
    CFS_SNES_VERSION = 0x1B,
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

/* Whether the image has a convincing header for this mapping, and no better one for the other. */
bool cfs_snes_has_header(struct cfs_span image, enum cfs_mapping mapping);

/* Whether a file, with or without a copier header, looks like a SNES dump of any kind. */
bool cfs_snes_recognise(struct cfs_span file);

/* Goes by where the cartridge header lies, since a patch or a note added to the end can leave a
 * file of any length. The length decides only when that does not. */
bool cfs_snes_has_copier_header(struct cfs_span file);

/* Refuses the dumps whose bytes are not the whole image in address order. */
bool cfs_snes_check_dump(struct cfs_span file, GError **error);

/* Makes a copier header state the image's new size, if it stated the old one. */
void cfs_snes_resize_copier_header(uint8_t *header, size_t old_size, size_t new_size);
