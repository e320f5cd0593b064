/* A CKPatch script (.PAT). CKPatch loads the stock program, patches it in memory as the script
 * says and runs it, so the script decides which files a Keen mod uses. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

enum cfs_ted5_resource {
    CFS_TED5_GAMEMAPS,
    CFS_TED5_MAPHEAD,
    CFS_TED5_MAPDICT,
    CFS_TED5_TILEINFO,
    CFS_TED5_EGAGRAPH,
    CFS_TED5_EGAHEAD,
    CFS_TED5_EGADICT,
    CFS_TED5_RESOURCE_COUNT,
};

/* The file that replaces one resource of the game. */
struct cfs_ted5_load {
    char *name;    /* as the script writes it; NULL if the game's own is used */
    char *path;    /* NULL if the file is missing, or if the script was only parsed */
    uint32_t skip; /* bytes of the file that come before the resource */
    uint32_t line;
};

/* One byte of TILEINFO that `%patch` sets after the last load of the whole table. */
struct cfs_ted5_tileinfo_patch {
    uint32_t offset;
    uint8_t value;
};

typedef struct cfs_ted5_script {
    char *path;      /* NULL if the script was only parsed */
    char *extension; /* from `%ext`, in lower case, such as "ck4" */
    struct cfs_ted5_load loads[CFS_TED5_RESOURCE_COUNT];
    GArray *tileinfo_patches; /* of struct cfs_ted5_tileinfo_patch, in the script's order */
} cfs_ted5_script;

/* Takes the commands for every EGA release of the game. Fails with CFS_ERROR_INVALID, naming the
 * line, where CKPatch would stop, or if two releases get different files. */
cfs_ted5_script *cfs_ted5_script_parse(struct cfs_span text, GError **error);

void cfs_ted5_script_free(cfs_ted5_script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_ted5_script, cfs_ted5_script_free)
