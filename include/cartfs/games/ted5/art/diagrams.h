/* The 16x16 diagram of each cell, for a set whose graphics are missing and for whatever those do
 * not show. All draw on a blank canvas. */
#pragma once

#include "cartfs/draw/diagram.h"
#include "cartfs/games/ted5/engine.h"

/* A dark numbered square, a bright one, and a badge that leaves the planes under it visible. */
void cfs_ted5_diagram_background(uint32_t code, struct cfs_canvas canvas);
void cfs_ted5_diagram_foreground(uint32_t code, struct cfs_canvas canvas);
void cfs_ted5_diagram_badge(uint32_t code, struct cfs_canvas canvas);

/* For Wolfenstein's family. */
void cfs_ted5_diagram_ground(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas);
void cfs_ted5_diagram_object(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas);

enum {
    CFS_TED5_MARKS_SIDE = 2 * CFS_DIAGRAM_SIDE
};

/* These two draw what a picture from the VSWAP leaves unsaid, on a canvas of CFS_TED5_MARKS_SIDE:
 * a floor's sound area, the way through a door and its lock, and an enemy's facing, patrol and
 * skill. */
void cfs_ted5_mark_ground(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas);
void cfs_ted5_mark_object(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas);
