/* Plain colours and marks, for what has no art that cartfs can read. They share one palette. */
#pragma once

#include "cartfs/games/tileset.h"

enum {
    CFS_SCHEMATIC_SIDE = 16,
    CFS_SCHEMATIC_SHEET_LIMIT = 4096, /* tiles */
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

uint8_t cfs_schematic_colour(uint32_t hue, enum cfs_shade shade);

/* A hue for any value, far from those of the values next to it. */
uint32_t cfs_schematic_hue(uint32_t value);

/* Writes up to four hex digits in the middle of the canvas. Each takes 4x5 pixels. */
void cfs_schematic_number(struct cfs_canvas canvas, uint32_t value, uint8_t colour);

/* Fills the canvas with `ground` and writes the value on it. */
void cfs_schematic_label(struct cfs_canvas canvas, uint32_t value, uint8_t ground, uint8_t ink);

/* A triangle that fills a square canvas. */
void cfs_schematic_arrow(struct cfs_canvas canvas, enum cfs_direction direction, uint8_t colour);

/* Numbered squares, each in its value's hue; the sheet has no more than the limit. A caller may
 * put a `paint` of its own in. */
struct cfs_tileset cfs_schematic_tileset(const char *name, uint32_t count);
