/* Tests of the published layout against the image at hand. */
#pragma once

#include "cartfs/games/game.h"

/* On the clean dump, makes each part read-only that does not hold the published values. */
void cfs_wily_protect_doubtful(cfs_catalog *catalog, struct cfs_span rom);

void cfs_wily_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                      struct cfs_report *report);
