/* One map as the editor WDC exports it (.map), or as ECWolf keeps that in a WAD. */
#pragma once

#include "cartfs/catalog/exchange.h"

bool cfs_ted5_is_wdc(struct cfs_span file);
bool cfs_ted5_is_ecwolf_wad(struct cfs_span file);

/* For a plane, whose `detail` is the set's struct cfs_ted5. The file replaces the name, the size
 * and the planes of that plane's map. */
extern const struct cfs_exchange cfs_ted5_wdc_exchanges[];
