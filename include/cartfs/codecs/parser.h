/* The optimal parser that the encoders share. A codec lists its commands with their prices and the
 * longest match that each has at every position. The parser finds the cheapest sequence of commands
 * that covers the input. */
#pragma once

#include "cartfs/base/span.h"

/* A range of lengths over which a command's price is the same. */
struct cfs_band {
    uint16_t shortest;
    uint16_t longest;
    uint16_t price;
};

enum cfs_pricing {
    CFS_PRICE_FLAT,         /* a band's price is for any length in it */
    CFS_PRICE_EACH_UNIT,    /* as for a literal run: each unit adds 1 to the band's price */
    CFS_PRICE_EVEN_LENGTHS, /* flat, but only even lengths exist; the bands' ends must be even */
    CFS_PRICINGS,
};

struct cfs_codec_command {
    const struct cfs_band *bands; /* in ascending order of `shortest`; a zeroed band ends them */
    const uint16_t *reach;        /* the most units it can cover at each position; NULL: no limit */
    uint16_t operand_price;       /* added to the band's price */
    enum cfs_pricing pricing;
};

/* Between equally cheap commands, the one listed first wins. This chooses between equally cheap
 * lengths of one command. */
enum cfs_ties {
    CFS_TIES_LONGEST,
    CFS_TIES_SHORTEST,
};

/* One use of a command, covering `length` units of the input. */
struct cfs_token {
    uint16_t command; /* an index into `commands` */
    uint16_t length;
};

/* Returns an array with, for each of the `size` positions, the first token of a cheapest encoding
 * from there to the end. At every position some command must be able to cover a single unit. The
 * time is linear in `size`. */
struct cfs_token *cfs_parse(const struct cfs_codec_command *commands, size_t command_count,
                            size_t size, enum cfs_ties ties);
