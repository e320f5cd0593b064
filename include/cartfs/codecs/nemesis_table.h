/* Choosing the code table of a Nemesis stream. A code stands for a piece: 1 to 8 equal pixels. */
#pragma once

#include "cartfs/base/span.h"

enum {
    NEMESIS_COLOURS = 16,
    NEMESIS_LONGEST_PIECE = 8,
    NEMESIS_LONGEST_CODE = 8,
    NEMESIS_ESCAPE = 0x3f, /* followed by 3 bits of length - 1 and 4 bits of colour */
    NEMESIS_ESCAPE_BITS = 6,
    NEMESIS_ESCAPED_BITS = 13,

    /* A cheapest split of a run needs at most 7 pieces other than the one that is cheapest for each
     * pixel. So a run longer than this can always begin with that one. */
    NEMESIS_LONGEST_SPLIT = 64,
};

/* What the table holds for one colour, and how to split that colour's runs into pieces. */
struct cfs_nemesis_colour {
    uint8_t code_bits[NEMESIS_LONGEST_PIECE + 1];   /* by piece; 0 if it has no code */
    uint8_t first_piece[NEMESIS_LONGEST_SPLIT + 1]; /* by the length of the run */
    uint8_t thriftiest;                             /* the first piece of any longer run */
};

struct cfs_nemesis_table {
    struct cfs_nemesis_colour colours[NEMESIS_COLOURS];
    uint32_t bits; /* of the table's entries and all the pixels */
};

/* `pixels` has a byte for each pixel. If codes are given out from 0 upwards, shortest first, none
 * can be mistaken for the escape. The search gives up early, with a valid table, if it is clearly
 * not going to get below `rival_bits`. */
struct cfs_nemesis_table cfs_nemesis_choose_table(struct cfs_span pixels, uint32_t rival_bits);
