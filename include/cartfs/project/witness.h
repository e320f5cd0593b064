/* A witness is one byte that a commit changed, with the value that it wrote. A few of them are
 * enough to tell later whether an image still has that commit's work. */
#pragma once

#include "cartfs/base/span.h"

struct cfs_witness {
    uint32_t offset;
    uint8_t value;
};

/* An evenly spread sample, of a bounded size, of all the witnesses that were added. */
typedef struct cfs_witnesses {
    struct cfs_witness kept[32];
    size_t count;
    size_t added;
    unsigned halvings; /* one in 2 to this power is kept */
} cfs_witnesses;

/* `witnesses` starts zeroed. */
void cfs_witnesses_add(cfs_witnesses *witnesses, struct cfs_witness witness);

/* Whether `bytes` has the witness's value at its offset. */
bool cfs_witness_matches(struct cfs_witness witness, struct cfs_span bytes);
