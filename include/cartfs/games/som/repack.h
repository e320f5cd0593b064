/* Laying all the pieces out afresh behind a banked loader. Nothing is written until a layout is
 * known to fit. */
#pragma once

#include "cartfs/games/som/space.h"

/* Stores `stream` as the piece `id`, moving other pieces and re-encoding as few as it can. If there
 * is no room it changes nothing and sets `longest` to the longest stream that would have fitted. */
bool cfs_som_repack(cfs_edit *edit, const struct cfs_som_space *space, uint32_t id, GBytes *stream,
                    uint32_t *longest);

/* Copies every piece into `room`, which lies in the four banks from `first_bank`, and points the
 * loader there. Every piece must decode. False if they do not fit. */
bool cfs_som_spread(cfs_edit *edit, uint32_t first_bank, const cfs_extents *room);
