/* The shortest-path parser. A codec says what its commands cost and how far each reaches from every
 * position; the parser finds the cheapest way to cover the input. */
#pragma once

#include "cartfs/base/span.h"

/* A range of lengths over which a command's price is the same. */
struct cfs_band {
    uint16_t shortest;
    uint16_t longest;
    uint16_t price;
};

struct cfs_command {
    const struct cfs_band *bands; /* by rising `shortest`, from 1 up; then one of zeros */
    const uint16_t *reach;        /* its greatest length at each position; NULL if any will do */
    uint16_t operand_price;       /* on top of the band's */
    bool carries_units;           /* each unit that it covers costs 1 more */
};

/* Among equally cheap steps the earlier command wins; this says which of its lengths does. */
enum cfs_ties {
    CFS_TIES_LONGEST,
    CFS_TIES_SHORTEST,
};

struct cfs_step {
    uint16_t command; /* an index into `commands` */
    uint16_t length;
};

/* For each of `size` positions, the first step of a cheapest path from there to the end. Some
 * command must cover a single unit everywhere. The time is linear in `size`. */
struct cfs_step *cfs_parse(const struct cfs_command *commands, size_t command_count, size_t size,
                           enum cfs_ties ties);
