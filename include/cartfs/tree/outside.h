/* How a folder of real files, as `extract` writes and `import` reads, lines up with a listing. A
 * name is a path from that folder. */
#pragma once

#include "cartfs/base/notes.h"
#include "cartfs/tree/listing.h"

/* The listing's path for a name in `view`, or among the assets' own files if that is NULL. */
char *cfs_outside_path(const struct cfs_view *view, const char *name);

/* Of struct cfs_entry: the files that a folder of this view has. */
GPtrArray *cfs_outside_entries(cfs_listing *listing, const struct cfs_view *view);

/* What a name stands for, in either letter case and through the tree's symlinks: among the assets'
 * own files, or else in the first writable view that has it. NULL if nothing. */
const struct cfs_entry *cfs_outside_find(cfs_listing *listing, const char *name);

/* The file or folder that has this name but for its extension, such as maps/04.bin for maps/04.mar;
 * NULL if there is none. */
char *cfs_outside_namesake(cfs_listing *listing, const char *name);

/* Whether the name differs only in its numbers from one that cfs_outside_find knows. */
bool cfs_outside_is_asset_shaped(cfs_listing *listing, const char *name);

/* Whether it is a PNG that is only for looking at. */
bool cfs_outside_is_picture(const char *name);

/* The names of the files in a folder, in order, except dot-files. Given a listing, it also leaves
 * out pictures, pointers, the tree's own symlinks, and top folders that the image does not have.
 * Adds a failure for each folder that cannot be read. */
GPtrArray *cfs_outside_list(cfs_listing *listing, const char *folder, cfs_notes *failures);
