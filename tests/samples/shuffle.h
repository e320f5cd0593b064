#pragma once

#include "cartfs/catalog/asset.h"

/* A grid with `count` cells copied from random other cells: valid, and packs worse. */
GBytes *sample_shuffle(const struct cfs_asset *asset, uint32_t seed, size_t count);
