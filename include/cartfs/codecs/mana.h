/* Secret of Mana's map pieces. The unpacked form is the width, the height, then a byte for each
 * tile. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* Effects of a stream that its unpacked form cannot express, and that repacking would therefore
 * lose. */
struct cfs_mana_traits {
    bool uses_stamps;
    bool reads_outside;  /* a tile depends on what the layer held before, taken here as 0 */
    bool writes_outside; /* a stamp overhangs the piece, and is clipped here */
};

/* As the codec's `decode`. `traits` may be NULL. */
GBytes *cfs_mana_decode(struct cfs_span in, size_t *used, struct cfs_mana_traits *traits,
                        GError **error);

/* As the codec's `encode`. The stream uses no stamps and reads nothing outside the piece. */
GBytes *cfs_mana_encode(struct cfs_span plain, GError **error);
