/* Finding files as DOS does, in any letter case. */
#pragma once

#include <glib.h>

/* The sorted paths of the regular files in `folder` whose names match a glob in lower case. Hidden
 * files are left out, since macOS keeps a "._NAME" beside every file that it copies. */
GPtrArray *cfs_dos_glob(const char *folder, const char *pattern);

/* The regular file that a relative DOS path such as "DATA\GAMEMAPS.CK4" leads to from `folder`;
 * NULL if there is none. The path may start with one "..". */
char *cfs_dos_path(const char *folder, const char *path);
