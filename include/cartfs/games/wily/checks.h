/* What `info` and `check` say of a Wily Wars image. */
#pragma once

#include "cartfs/games/game.h"

void cfs_wily_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                      struct cfs_report *report);
