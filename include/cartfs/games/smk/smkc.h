/* The syntax of a .smkc. A small field is a line `#KEY HEX`. A block is a line `#KEY`, then lines
 * of
 * `#` and hex. Other lines and unknown keys are passed over. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

enum cfs_smkc_key {
    CFS_SMKC_MAP,
    CFS_SMKC_THEME,
    CFS_SMKC_OVERLAY,
    CFS_SMKC_AREAS,
    CFS_SMKC_OBJECTS,
    CFS_SMKC_ZONES,
    CFS_SMKC_START_X,
    CFS_SMKC_START_Y,
    CFS_SMKC_START_COLUMN,
    CFS_SMKC_LAP_Y,
    CFS_SMKC_LAP_CELL_LOW,
    CFS_SMKC_LAP_CELL_HIGH,
    CFS_SMKC_LAP_WIDTH,
    CFS_SMKC_LAP_HEIGHT,
    CFS_SMKC_PLAYER_1,
    CFS_SMKC_PLAYER_2,
    CFS_SMKC_OBJECT_TILESET, /* this and the rest have no file in the tree */
    CFS_SMKC_OBJECT_INTERACTION,
    CFS_SMKC_OBJECT_ROUTINE,
    CFS_SMKC_OBJECT_PALETTES,
    CFS_SMKC_OBJECT_FLASHING,
    CFS_SMKC_ITEM_ODDS,
    CFS_SMKC_KEY_COUNT,
};

enum {
    CFS_SMKC_AREA_LINE = 32 /* bytes for each AI area */
};

typedef struct cfs_smkc {
    GByteArray *values[CFS_SMKC_KEY_COUNT]; /* NULL where the file lacks the key */
} cfs_smkc;

/* Every value has the size that its key calls for, and there is a map. An error gives the line. */
cfs_smkc *cfs_smkc_read(struct cfs_span file, GError **error);
void cfs_smkc_free(cfs_smkc *smkc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_smkc, cfs_smkc_free)

/* As the file spells it. */
const char *cfs_smkc_name(enum cfs_smkc_key key);
