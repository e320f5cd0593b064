/* What every game does about its cartridge header, by the console's table of functions. */
#pragma once

#include "cartfs/games/game.h"

/* Sets the catalog's console and claims the fields that a save rewrites. Makes the catalog
 * read-only if the image is too large for the console's memory map. */
void cfs_console_scan(const struct cfs_console *console, struct cfs_span image,
                      cfs_catalog *catalog);

/* A game's `fix_checksums`, if its scan makes the call above. */
void cfs_console_fix_checksums(const struct cfs_game *game, cfs_edit *edit);

/* Warns if the stored checksum is wrong, or the catalog is read-only. */
void cfs_console_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                         cfs_report *report);
