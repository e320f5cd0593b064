/* The files that cartfs makes from nothing: an empty set, and what lets a game load another head.
 * These only list them, in the order of writing. They fail rather than list a file that exists. */
#pragma once

#include "cartfs/base/notes.h"
#include "cartfs/catalog/catalog.h"
#include "cartfs/catalog/changes.h"

/* A set with no maps whose data file is `path`. Messages begin with a file's path. */
bool cfs_ted5_list_new_set(const char *path, cfs_changes *files, cfs_notes *warnings,
                           GError **error);

/* The game's `expand_beside`: a copy of the head inside the EXE, and a CKPatch script. */
bool cfs_ted5_list_expansion(const struct cfs_image *image, const cfs_catalog *catalog,
                             cfs_changes *files, cfs_notes *warnings, GError **error);

/* The game's `warn_of_shipping`: a game with a head inside its EXE ignores a head file. */
void cfs_ted5_warn_of_shipping(const struct cfs_image *image, const cfs_catalog *catalog,
                               size_t part, cfs_notes *warnings);
