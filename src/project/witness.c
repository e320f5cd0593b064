#include "cartfs/project/witness.h"

void cfs_witnesses_add(cfs_witnesses *witnesses, struct cfs_witness witness)
{
    if (witnesses->added++ % ((size_t)1 << witnesses->halvings) != 0) {
        return;
    }
    if (witnesses->count == G_N_ELEMENTS(witnesses->kept)) {
        witnesses->count /= 2;
        witnesses->halvings++;
        for (size_t i = 0; i < witnesses->count; i++) {
            witnesses->kept[i] = witnesses->kept[2 * i];
        }
    }
    witnesses->kept[witnesses->count++] = witness;
}

bool cfs_witness_matches(struct cfs_witness witness, struct cfs_span bytes)
{
    return witness.offset < bytes.size && bytes.data[witness.offset] == witness.value;
}
