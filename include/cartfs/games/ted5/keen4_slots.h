/* Stock Keen 4 fills slots 00 to 19, and cannot play a later one: it has no text to show on
 * entering the level, and quits for want of its music. A script can supply both up to slot 24. */
#pragma once

#include "cartfs/games/ted5/script.h"

enum {
    CFS_TED5_PATCHED_KEEN4_SLOTS = 25
};

/* The commands for that, as lines of a script. They apply only to the EGA release 1.4. */
extern const char cfs_ted5_keen4_slot_commands[];

/* Whether the script, which may be NULL, has them. */
bool cfs_ted5_has_keen4_slots(const cfs_ted5_script *script);
