/* Compacting a set. Its data file and its head cannot be replaced at one moment, and a kill between
 * the two must leave a whole set. So where headers move, the work takes three commits, of which
 * none overwrites a byte that the head of the commit before leads to:
 *
 * 1. A packed copy of all maps is appended, and the head is pointed at it.
 * 2. The final layout is written at the start of the file, and the head is pointed at that.
 * 3. The copy is cut off.
 *
 * Each call works out from the files which of these is next, so a killed run can be repeated. */
#pragma once

#include "cartfs/catalog/edit.h"

/* The game's `compact`, which also packs each plane anew, and its `continue_compact`. */
bool cfs_ted5_compact(cfs_edit *edit, GError **error);
bool cfs_ted5_continue_compact(cfs_edit *edit, GError **error);
