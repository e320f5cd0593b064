#include "cartfs/games/ted5/dictionary.h"

#include "cartfs/games/ted5/head.h"

/* A branch is a byte, or BYTES plus the number of a node. The last node is the root. */
enum {
    BYTES = 256,
    BRANCHES = 2 * BYTES - 1,
    TAKEN = INT32_MAX,
};

/* Takes the lightest of the first `count` branches, and adds its weight to the next branch's. */
static uint32_t take_lightest(uint32_t weights[BRANCHES], uint32_t count)
{
    uint32_t lightest = 0;
    for (uint32_t branch = 1; branch < count; branch++) {
        lightest = weights[branch] < weights[lightest] ? branch : lightest;
    }
    weights[count] += weights[lightest];
    weights[lightest] = TAKEN;
    return lightest;
}

GBytes *cfs_ted5_make_dictionary(void)
{
    uint32_t weights[BRANCHES] = {12288};
    for (uint32_t byte = 1; byte < BYTES; byte++) {
        weights[byte] = 16 + 2048 / (byte + 1);
    }
    weights[CFS_TED5_USUAL_TAG / BYTES] = weights[CFS_TED5_USUAL_TAG % BYTES] = 1024;
    GByteArray *nodes = g_byte_array_new();
    for (uint32_t count = BYTES; count < BRANCHES; count++) {
        cfs_append_int(nodes, 2, CFS_LITTLE_ENDIAN, take_lightest(weights, count));
        cfs_append_int(nodes, 2, CFS_LITTLE_ENDIAN, take_lightest(weights, count));
    }
    return g_byte_array_free_to_bytes(nodes);
}
