/* The kinds of file in a stage's folder. A map's `detail` is its struct cfs_wily_stage; that of a
 * screen is its struct cfs_wily_table. */
#pragma once

#include "cartfs/catalog/catalog.h"

extern const struct cfs_kind cfs_wily_map_kind;
extern const struct cfs_kind cfs_wily_continue_points_kind;
extern const struct cfs_kind cfs_wily_screen_kind;
extern const struct cfs_kind cfs_wily_tsa_kind;
extern const struct cfs_kind cfs_wily_tsa_properties_kind;
