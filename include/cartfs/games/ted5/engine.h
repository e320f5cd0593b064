/* What a data file's extension tells about the game that will load the set. */
#pragma once

#include "cartfs/games/ted5/map.h"

/* The cells of a blank map: an empty room, with the player's start in it. */
struct cfs_ted5_room {
    uint16_t width, height;
    uint16_t margin;     /* how many cells thick its walls are */
    uint16_t background; /* fills plane 0 */
    size_t wall_plane;
    uint16_t wall; /* 0 if no solid tile is known */
    uint16_t exit; /* replaces one cell of the wall; 0 if none is known */
    size_t start_plane;
    uint16_t start;
    uint16_t world_start; /* unless 0, the start in slot 0, which is the world map */
};

/* The games for which cartfs knows what the cells of a map mean. */
enum cfs_ted5_codes {
    CFS_TED5_UNKNOWN_CODES,
    CFS_TED5_WOLFENSTEIN,
    CFS_TED5_SPEAR,
    CFS_TED5_BLAKE_STONE,
    CFS_TED5_KEEN_4,
    CFS_TED5_KEEN_5,
    CFS_TED5_KEEN_6,
};

static inline bool cfs_ted5_has_wolfenstein_codes(enum cfs_ted5_codes codes)
{
    return codes >= CFS_TED5_WOLFENSTEIN && codes <= CFS_TED5_BLAKE_STONE;
}

static inline bool cfs_ted5_has_keen_codes(enum cfs_ted5_codes codes)
{
    return codes >= CFS_TED5_KEEN_4;
}

/* A limit of 0 means that none is known. */
struct cfs_ted5_engine {
    const char *name;
    const char *extensions;
    enum cfs_ted5_packing packing; /* of its latest release */
    unsigned needed_planes;        /* a bit for each plane that it loads */
    unsigned stored_planes;        /* a bit for each that its own maps store */
    uint32_t slots;                /* how many it can play */
    uint16_t max_width, max_height;
    bool is_wolfenstein_family; /* maps are 64x64, and tile codes roughly Wolfenstein's */
    bool walks_maptemp;         /* it has no head, and goes from each map to the next */
    bool has_head_in_exe;       /* as shipped; a mod or a source port may load a MAPHEAD instead */
    const char *ckpatch_extension; /* for a script's `%ext`; NULL if CKPatch cannot patch it */
    const struct cfs_ted5_room *room;
    enum cfs_ted5_codes codes;
};

/* Never NULL: any other extension gives an engine named "unknown", with no `extensions`. */
const struct cfs_ted5_engine *cfs_ted5_engine_for(const char *file_name);

/* The extensions of all known engines, as "WL1 WL3 ...". */
char *cfs_ted5_list_extensions(void);

/* Whether the stock game would play a set of this packing with the head inside its EXE. An RLEW set
 * is TED5's working copy, which no such game opens. */
static inline bool cfs_ted5_ships_head_in_exe(const struct cfs_ted5_engine *engine,
                                              enum cfs_ted5_packing packing)
{
    return engine->has_head_in_exe && packing != CFS_TED5_RLEW;
}

/* The packing that a data file of this name would have, for a set with no map to tell by. */
enum cfs_ted5_packing cfs_ted5_packing_for(const char *file_name);
