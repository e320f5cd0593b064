/* What the values in a diff are called in the game. */
#pragma once

#include "cartfs/compare/units.h"
#include "cartfs/draw/scene.h"

/* Such as "gold door", for a cell or a field of `asset` that holds `value`; NULL if it has no name.
 * `scenes` are those of the asset's own version. The caller frees the result. */
char *cfs_unit_name(const struct cfs_unit *unit, uint32_t value, const struct cfs_asset *asset,
                    const cfs_scenes *scenes);
