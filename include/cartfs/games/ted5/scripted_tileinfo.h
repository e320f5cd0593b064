/* The tile attributes that a mod's CKPatch script loads from a file of their own. */
#pragma once

#include "cartfs/catalog/report.h"
#include "cartfs/image/image.h"

/* The path of that file; NULL if there is none that can be a further part of the set. `place` is
 * the script, or else the data file. */
char *cfs_ted5_find_scripted_tileinfo(const char *place, const char *const paths[CFS_PART_COUNT]);

/* Warns where tileinfo.bin is not what the game will use under the script. */
void cfs_ted5_inspect_scripted_tileinfo(const char *const paths[CFS_PART_COUNT],
                                        struct cfs_report *report);
