/* The stream format that the Mana codec's decoder and encoder share. */
#pragma once

/* The first byte of each range of commands. A byte below MANA_FILL is a tile. The low three bits
 * are a short count - 1; an operand is a flag bit over a long count - 1. */
enum {
    MANA_FILL = 0xc0,  /* bits 3-4: how far back the tile to repeat is, - 1 */
    MANA_ABOVE = 0xe0, /* takes an operand when the count bits are 0; the flag means two rows up */
    MANA_COPY = 0xe8,  /* always takes one; the low bits and the flag are the distance - 1 */
    MANA_COUNT = 0xf0, /* takes an operand when the count bits are 0; the flag means downwards */
    MANA_STAMP = 0xf8, /* the low bits are the stamp's number */
};

enum {
    MANA_FLAG = 0x80,
    MANA_FARTHEST_COPY = 16,
    MANA_HEADER_SIZE = 2, /* of the stream and of the plain form */
};
