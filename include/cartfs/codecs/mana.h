/* The Mana codec's map pieces. The plain form is the width, the height, then a byte a tile. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* What a stream does that its plain form cannot say, and that encoding it again would lose. */
struct cfs_mana_traits {
    bool uses_stamps;
    bool reads_outside;  /* a tile depends on what the layer held before, taken here as 0 */
    bool writes_outside; /* a stamp overhangs the piece; the plain form clips it */
};

/* As the codec's `decode`. `traits` may be NULL. */
GBytes *cfs_mana_decode(struct cfs_span in, size_t *used, struct cfs_mana_traits *traits,
                        GError **error);

/* As the codec's `encode`: no stamps, and nothing read from outside the piece. */
GBytes *cfs_mana_encode(struct cfs_span plain, GError **error);
