/* A Keen mod's set, as its CKPatch script names it. The script outranks the files' own names. */
#pragma once

#include "cartfs/catalog/report.h"
#include "cartfs/games/ted5/script.h"
#include "cartfs/image/image.h"

/* The data file that the game opens under this script; NULL if that is missing. */
char *cfs_ted5_scripted_data(const cfs_ted5_script *script);

/* The script under which the game opens `data`; NULL if there is none, or if several disagree. */
cfs_ted5_script *cfs_ted5_script_for(const char *data);

/* The file that the script loads as that resource, if it can be a file of the set; else NULL. */
const char *cfs_ted5_scripted_file(const cfs_ted5_script *script, enum cfs_ted5_resource resource);

/* Whether a script in its folder loads `head` with a data file other than `data`. */
bool cfs_ted5_is_scripted_for_other(const char *head, const char *data);

/* Warns of each script that is passed over, and of a head that a script loads but cartfs does not.
 */
void cfs_ted5_inspect_scripts(const char *const paths[CFS_PART_COUNT], struct cfs_report *report);
