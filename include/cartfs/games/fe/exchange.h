/* The files that Fire Emblem's editors exchange, for each kind. */
#pragma once

#include "cartfs/catalog/exchange.h"

extern const struct cfs_exchange cfs_fe_map_exchanges[];
extern const struct cfs_exchange cfs_fe_config_exchanges[];
extern const struct cfs_exchange cfs_fe_tileset_exchanges[];
extern const struct cfs_exchange cfs_fe_palette_exchanges[];
