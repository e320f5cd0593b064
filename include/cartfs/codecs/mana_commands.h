/* The stream format that the Mana codec's decoder and encoder share. */
#pragma once

/* The first byte of each range of commands. A byte below MANA_FILL is a literal tile. In a short
 * command the low three bits hold the count minus 1. A long command is followed by an operand byte,
 * with MANA_FLAG in its top bit and the count minus 1 in the rest. */
enum {
    MANA_FILL = 0xc0,  /* repeats an earlier tile; bits 3-4 hold its distance minus 1 */
    MANA_ABOVE = 0xe0, /* copies the row above; long if the count bits are 0; flag: two rows up */
    MANA_COPY = 0xe8,  /* always long; the low bits and the flag hold the distance minus 1 */
    MANA_COUNT = 0xf0, /* counts up from the last tile; long if the count bits are 0; flag: down */
    MANA_STAMP = 0xf8, /* the low bits are the stamp's number */
};

enum {
    MANA_FLAG = 0x80,
    MANA_FARTHEST_COPY = 16,
    MANA_HEADER_SIZE = 2, /* of the stream and of the plain form */
};
