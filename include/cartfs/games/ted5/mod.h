/* Choosing the CKPatch script that describes a mod's folder. */
#pragma once

#include "cartfs/base/notes.h"
#include "cartfs/games/ted5/script.h"

/* Sets of resources, with a bit for each. */
enum cfs_ted5_resources {
    CFS_TED5_MAP_FILES = 1 << CFS_TED5_GAMEMAPS | 1 << CFS_TED5_MAPHEAD | 1 << CFS_TED5_MAPDICT,
    CFS_TED5_TILEINFO_FILE = 1 << CFS_TED5_TILEINFO,
    CFS_TED5_ART_FILES = 1 << CFS_TED5_EGAGRAPH | 1 << CFS_TED5_EGAHEAD | 1 << CFS_TED5_EGADICT,
};

/* Whether the name ends in .PAT, in any letter case. */
bool cfs_ted5_is_script(const char *path);

/* Reads a script and finds the files that it names. Messages begin with its name. */
cfs_ted5_script *cfs_ted5_script_read(const char *path, GError **error);

/* Fails with CFS_ERROR_INVALID, naming the line, if the script loads the resource from a file that
 * is missing. */
bool cfs_ted5_script_check_load(const cfs_ted5_script *script, enum cfs_ted5_resource resource,
                                GError **error);

/* Sets `*found` to the script for `place`, or to NULL if there is none. `place` is a script, a
 * folder of scripts, or a data file; for that, the scripts are those that load it, in its folder or
 * the one above. A script that cannot be read is passed over, with a line in `unread` unless that
 * is NULL. Fails with CFS_ERROR_INVALID, naming two scripts, if they disagree about `resources`. */
bool cfs_ted5_script_find(const char *place, enum cfs_ted5_resources resources,
                          cfs_ted5_script **found, cfs_notes *unread, GError **error);
