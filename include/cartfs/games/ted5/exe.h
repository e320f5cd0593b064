/* A game's DOS program, which holds tables that its data files lack. The program's image is what
 * follows its MZ header, unpacked. Offsets here and in patch scripts count from its start. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

enum {
    CFS_TED5_EXE_LIMIT = 1 << 20, /* DOS has no more memory than this */
    CFS_TED5_DICTIONARY_SIZE = 1020,
};

#define CFS_TED5_NOWHERE SIZE_MAX

/* The paths of the folder's .EXE files, largest first, since that one is usually the game. Files
 * too large for DOS, such as an emulator, are left out. */
GPtrArray *cfs_ted5_find_exes(const char *folder);

/* The program's image, unpacked if LZEXE packed it. Fails with CFS_ERROR_DAMAGED, or with
 * CFS_ERROR_UNSUPPORTED for a file that is no program or that PKLITE packed. */
GBytes *cfs_ted5_exe_unpack(struct cfs_span file, GError **error);

/* The same for a file. Messages begin with its name. */
GBytes *cfs_ted5_exe_read(const char *path, GError **error);

/* These give the first offset from `from` on that has the structure of such a table, or
 * CFS_TED5_NOWHERE. Only decoding with the table can tell that it is the right one. */

/* A Huffman dictionary. A program has one each for its graphics, sounds and maps. */
size_t cfs_ted5_exe_find_dictionary(struct cfs_span image, size_t from);

/* A MAPHEAD with the usual tag, 100 slots and at least one map. */
size_t cfs_ted5_exe_find_head(struct cfs_span image, size_t from);

/* The first offset from `from` on at which `wanted` lies. */
size_t cfs_ted5_exe_find(struct cfs_span image, size_t from, struct cfs_span wanted);
