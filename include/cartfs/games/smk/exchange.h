/* The files in which Epic Edit and MAKE export a track: .mkt and .smkc. */
#pragma once

#include "cartfs/catalog/exchange.h"

extern const struct cfs_exchange cfs_smk_map_exchanges[];
