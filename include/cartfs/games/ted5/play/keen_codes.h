/* What the info plane of a map means to Keen 4, 5 and 6 as shipped. Every `codes` here is one of
 * those three. */
#pragma once

#include "cartfs/games/ted5/engine.h"

enum {
    CFS_KEEN_INFO_PLANE = 2,
    CFS_KEEN_WORLD_SLOT = 0,
    CFS_KEEN_STOP_ROW = 25, /* the screen does not scroll past these two */
    CFS_KEEN_STOP_COLUMN = 26,
    CFS_KEEN_FIRST_LINK = 0x100, /* a link is x * 256 + y, and none leads to column 0 */
};

/* On the world map, each of these plus a level's slot. */
enum {
    CFS_KEEN_ENTRANCE = 0xc000,
    CFS_KEEN_GATE = 0xd000,
    CFS_KEEN_FLAG = 0xf000,
    CFS_KEEN_LEVELS = 32, /* more than any of the games has */
};

enum cfs_keen_type {
    CFS_KEEN_UNKNOWN,
    CFS_KEEN_START,
    CFS_KEEN_OBJECT, /* it takes one of the game's objects when the level begins */
    CFS_KEEN_MARKER, /* it does not */
};

enum cfs_keen_type cfs_keen_type_of(enum cfs_ted5_codes codes, uint32_t code);

/* Whether the code, in the map of that slot, is the place that a door or switch leads to. */
bool cfs_keen_is_link(uint32_t slot, uint32_t code);

/* NULL for a link, or if the code's meaning is not known. The caller frees the result. */
char *cfs_keen_name(enum cfs_ted5_codes codes, uint32_t slot, uint32_t code);
