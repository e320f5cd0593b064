/* Any grid from a spreadsheet's CSV, or from the export of FEBuilder's map editor. */
#pragma once

#include "cartfs/catalog/exchange.h"

extern const struct cfs_exchange cfs_exchange_csv;
