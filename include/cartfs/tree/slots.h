/* Which of a game's slots a name stands for, in the assets' own folders or in a view. */
#pragma once

#include "cartfs/project/project.h"
#include "cartfs/tree/listing.h"

/* What kind of level has exactly this path, whether or not it exists. */
enum cfs_slot cfs_slot_at(const cfs_listing *listing, const char *path);

/* The outermost level that the image lacks and that a file or folder of this name would be part of:
 * maps/10 for maps/10/plane0.txt and for views/tiled/maps/10/map.tmx. NULL if there is none. */
char *cfs_slot_lacked(cfs_listing *listing, const char *name);

/* The image as it would be after `changes`. Nothing is saved. */
cfs_listing *cfs_slots_preview(const cfs_project *project, const cfs_changes *changes,
                               GError **error);

/* The image as it would be with a blank level at `level`. */
cfs_listing *cfs_slots_preview_blank(const cfs_project *project, const char *level, GError **error);

/* Appends the changes of `more` that add, remove or move a level. */
void cfs_slots_copy_changes(cfs_changes *changes, const cfs_changes *more);
