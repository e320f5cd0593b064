/* Writing the slots of a set's heads. Each call keeps both heads in step, and lengthens one that
 * ends before the slot. */
#pragma once

#include "cartfs/catalog/edit.h"

/* Fails unless the set has a head that can be written. Warns if the game would not load that. */
bool cfs_ted5_begin_head_change(cfs_edit *edit, GError **error);

/* False if the set has no head, or if the game beside it goes by the one inside its EXE. */
bool cfs_ted5_headers_may_move(const cfs_edit *edit);

/* Warns that `event` happened, if the game may have its own copy of the head. */
void cfs_ted5_warn_of_moved_header(cfs_edit *edit, const char *event);

/* Writes a slot, and the stored size of its map's header. */
void cfs_ted5_set_slot(cfs_edit *edit, uint32_t slot, uint32_t value, uint32_t header_size);

/* Marks a slot as having no map, in the way that its head marks the others. */
void cfs_ted5_clear_slot(cfs_edit *edit, uint32_t slot);
