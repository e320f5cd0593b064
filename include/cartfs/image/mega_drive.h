/* The Mega Drive cartridge header, its checksum, and the forms in which dumps are kept. */
#pragma once

#include "cartfs/image/console.h"

/* Image offsets. Numbers are big-endian. */
enum {
    CFS_MEGA_DRIVE_CONSOLE = 0x100,
    CFS_MEGA_DRIVE_TITLE = 0x120,
    CFS_MEGA_DRIVE_SERIAL = 0x180,
    CFS_MEGA_DRIVE_SERIAL_SIZE = 14,
    CFS_MEGA_DRIVE_CHECKSUM = 0x18E,
    CFS_MEGA_DRIVE_ROM_END = 0x1A4, /* the address of the last byte */
    CFS_MEGA_DRIVE_SAVE_MEMORY = 0x1B0,
    CFS_MEGA_DRIVE_HEADER_END = 0x200, /* the checksum covers the words from here on */
};

/* The sum of big-endian words. An odd last byte is a word's high half. */
uint16_t cfs_mega_drive_sum(struct cfs_span words);

/* Exchanges the bytes of every word, which is its own inverse. */
GBytes *cfs_mega_drive_swap(struct cfs_span bytes);

/* The image in a file whose form is CFS_DUMP_SMD. */
GBytes *cfs_mega_drive_from_smd(struct cfs_span file);

/* An SMD file: a copy of the 512-byte `header`, then `image`, padded with FF to whole blocks. The
 * header's block count changes only if the image is no longer `old_size` bytes. */
GBytes *cfs_mega_drive_to_smd(const uint8_t *header, size_t old_size, struct cfs_span image);
