/* Diagrams: coloured squares, numbers and arrows, drawn where cartfs cannot read a game's own art.
 * All diagrams share one palette. */
#pragma once

#include "cartfs/draw/tileset.h"

enum {
    CFS_DIAGRAM_SIDE = 16,
    CFS_DIAGRAM_SHEET_LIMIT = 4096, /* tiles */
};

enum cfs_grey {
    CFS_BLACK = 1,
    CFS_CHARCOAL = 3,
    CFS_SLATE = 5,
    CFS_SILVER = 11,
    CFS_WHITE = 15,
};

/* In degrees. */
enum cfs_hue {
    CFS_RED = 0,
    CFS_ORANGE = 30,
    CFS_YELLOW = 54,
    CFS_GREEN = 120,
    CFS_CYAN = 180,
    CFS_BLUE = 216,
    CFS_MAGENTA = 300,
};

enum cfs_shade {
    CFS_DARK,
    CFS_DIM,
    CFS_MUTED,
    CFS_VIVID,
    CFS_SHADE_COUNT,
};

enum cfs_direction {
    CFS_RIGHT,
    CFS_UP,
    CFS_LEFT,
    CFS_DOWN,
};

uint8_t cfs_diagram_colour(uint32_t hue, enum cfs_shade shade);

/* A hue for any value. Consecutive values get hues that are far apart. */
uint32_t cfs_diagram_hue(uint32_t value);

/* Fills the canvas with `background` and writes `value` in its middle, as two to four hex digits of
 * 4x5 pixels each. */
void cfs_diagram_label(struct cfs_canvas canvas, uint32_t value, uint8_t background, uint8_t ink);

/* A triangle that fills a square canvas. */
void cfs_diagram_arrow(struct cfs_canvas canvas, enum cfs_direction direction, uint8_t colour);

/* Numbered squares, each in its number's hue. The sheet has at most CFS_DIAGRAM_SHEET_LIMIT tiles.
 * A caller may replace `paint` with its own. */
struct cfs_tileset cfs_diagram_tileset(const char *name, uint32_t count);
