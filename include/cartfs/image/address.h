/* Console addresses, and the image offsets that they stand for. */
#pragma once

#include "cartfs/base/extent.h"
#include "cartfs/base/span.h"

/* A value as a pointer stores it. The struct keeps it from being taken for an offset. */
struct cfs_address {
    uint32_t value;
};

enum cfs_mapping {
    CFS_MAPPING_FLAT, /* the address is the offset */
    CFS_MAPPING_LOROM,
    CFS_MAPPING_HIROM,
    CFS_MAPPING_GBA,
    CFS_MAPPING_BANKED, /* a 16-bit address, with a bank's number above it */
};

/* The addresses at which an 8-bit console shows the bank that is switched in. */
struct cfs_bank_window {
    uint16_t start, size;
    uint16_t first_offset; /* of bank 0 in the image */
    bool has_home_bank;    /* bank 0 is always shown from address 0, as on the Game Boy */
};

/* How a pointer is stored. Its address is `base` plus the stored integer, so a 16-bit pointer
 * into a SNES bank has that bank's first address as its base. */
struct cfs_pointer_format {
    uint8_t width; /* 1 to 4 bytes */
    enum cfs_byte_order order;
    enum cfs_mapping mapping;
    uint32_t base;
    uint8_t bits;   /* unless 0, only this many low bits are the address, and the rest are kept */
    bool is_signed; /* only with the flat and GBA mappings */
    struct cfs_bank_window window; /* for CFS_MAPPING_BANKED */
};

/* The offset that `stored` leads to; false if that address is not ROM. The image may be shorter. */
bool cfs_pointer_resolve(struct cfs_pointer_format format, struct cfs_address stored,
                         uint32_t *offset);

/* The value to store for `offset`, which must lie within the format's reach. A long HiROM pointer
 * gets a bank from C0 up; a long LoROM one keeps the bank style (00 or 80) of `old`. */
struct cfs_address cfs_pointer_encode(struct cfs_pointer_format format, uint32_t offset,
                                      struct cfs_address old);

/* The offsets that a pointer of this format can name. */
struct cfs_extent cfs_pointer_reach(struct cfs_pointer_format format);
