/* Adding, moving and removing the assets in slots. Chapters cannot be added: a new row is not
 * playable without events. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/games/game.h"

extern const struct cfs_levels cfs_fe_levels;

/* The game's `expand`, which splits the pointer list. */
bool cfs_fe_expand(cfs_edit *edit, GError **error);

/* Adds the changes that put a list with these records in the lowest free slot, and name it in
 * `entry`. It passes over the slots that `changes` already adds. */
bool cfs_fe_add_map_changes(const cfs_catalog *catalog, const struct cfs_asset *entry,
                            const cfs_rows *records, cfs_changes *changes, GError **error);
