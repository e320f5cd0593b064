/* The checks that stand between a game's code and the disk. They trust neither the encoders nor
 * placement: they look only at what was overwritten and at a fresh scan. */
#pragma once

#include "cartfs/catalog/step.h"

/* `asset` is the one that the step wrote, or NULL if it wrote none. */

/* Every changed byte lies in that asset, in space that was free, or in bookkeeping. */
bool cfs_verify_bytes(const cfs_edit *edit, const struct cfs_asset *asset, GError **error);

/* In `after`, that asset reads as `content`, and every asset not linked to it as before. */
bool cfs_verify_assets(const cfs_catalog *before, const cfs_catalog *after,
                       const struct cfs_asset *asset, GBytes *content, GError **error);

/* What a written pointer now leads to is a valid asset. It lies in no vacated space, in no table,
 * and not in the middle of another asset. */
bool cfs_verify_targets(cfs_edit *edit, const cfs_catalog *after, const struct cfs_asset *pointer,
                        GError **error);
