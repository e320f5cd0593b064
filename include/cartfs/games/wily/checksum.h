/* The check at boot, which shows a red screen when a block of the image has changed. */
#pragma once

#include "cartfs/games/game.h"
#include "cartfs/games/wily/layout.h"

enum cfs_wily_boot_check {
    CFS_WILY_BOOT_CHECK_INTACT,
    CFS_WILY_BOOT_CHECK_NO_BRANCH,
    CFS_WILY_BOOT_CHECK_NO_COMPARE,
    CFS_WILY_BOOT_CHECK_UNKNOWN,
};

#define CFS_WILY_UNKNOWN_CHECK_WARNING                                                             \
    "the start-up check at 0x368 is neither the game's own nor a known bypass, so the image may "  \
    "not boot; try it in an emulator"

enum cfs_wily_boot_check cfs_wily_boot_check_of(struct cfs_span rom);

/* The first block that start-up would reject; CFS_WILY_BLOCK_COUNT if there is none. */
uint32_t cfs_wily_first_bad_block(struct cfs_span rom);

bool cfs_wily_checksum_is_right(struct cfs_span rom);

/* Whether the game may compare the block sums: its check is intact, or is unknown code that the
 * sums still satisfy. */
bool cfs_wily_uses_block_sums(struct cfs_span rom);

/* Sets the header checksum and, if the game uses them, the block sums. Changes no code. */
void cfs_wily_fix_checksums(const struct cfs_game *game, cfs_edit *edit);
