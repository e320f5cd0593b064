/* Where things lie in the European Wily Wars. An offset is also the 68000's address for that byte,
 * and numbers are big-endian. docs/games/wily-wars.md gives the sources. */
#pragma once

#include "cartfs/base/extent.h"
#include "cartfs/image/address.h"

enum {
    CFS_WILY_SIZE = 0x200000,
    CFS_WILY_BLOCK_SUMS = 0x200, /* a word for each block, which start-up compares */
    CFS_WILY_BLOCK_COUNT = 16,
    CFS_WILY_PROGRAM = 0x220,

    CFS_WILY_STAGE_MUSIC = 0x65872, /* a byte for each stage id */
    CFS_WILY_BOSS_MUSIC = 0x658B8,
    CFS_WILY_MM2_MENU = 0x659C2,
    CFS_WILY_MM3_MENU = 0x65A50,
    CFS_WILY_TRACK_POINTERS = 0x6E348,
    CFS_WILY_TRACK_COUNT = 83,
    CFS_WILY_LONGEST_TRACK = 0x900, /* more would overwrite the sound driver's tables */
    CFS_WILY_ENEMY_PROPERTIES = 0x6E530,
    CFS_WILY_ENEMY_COUNT = 318,
    CFS_WILY_ENEMY_SIZE = 0x1C,
    CFS_WILY_SCORES = 0x707F8,
    CFS_WILY_SCORES_END = 0x709CC,     /* at the latest: other data is in use here */
    CFS_WILY_ENEMY_POINTERS = 0x779C4, /* to each stage's table of enemy lists */
    CFS_WILY_SHOT_TILES = 0x7F37C,     /* shots, the life bar and the like */
    CFS_WILY_SHOT_TILES_SIZE = 171 * 32,
    CFS_WILY_LEVELS = 0x100000,
    CFS_WILY_PALETTE_POINTERS = 0x1E0C00,
    CFS_WILY_KNOWN_PALETTE = 0x0A,    /* Cut Man's, so the table is at least this long */
    CFS_WILY_SOUND_DRIVER = 0x1E4000, /* with its effects; the palettes lie below it */
    CFS_WILY_FIRST_TRACK = 0x1E5FCC,  /* start-up reads it without its pointer */

    CFS_WILY_POINTER_SIZE = 4,
    CFS_WILY_TABLE_LIMIT = 256, /* entries in a table that states no count */
};

/* The level table has a group of ids for each game, for Wily Tower and for other screens. */
enum {
    CFS_WILY_GROUP_SIZE = 20,
    CFS_WILY_FIRST_TOWER_STAGE = 3 * CFS_WILY_GROUP_SIZE,
    CFS_WILY_FIRST_OTHER_SCREEN = 4 * CFS_WILY_GROUP_SIZE,
    CFS_WILY_LEVEL_SIZE = 0x20,
};

/* A level entry's 4-byte fields. */
enum cfs_wily_field {
    CFS_WILY_MAP,
    CFS_WILY_SCREENS, /* a table with a pointer for each screen */
    CFS_WILY_TSA,
    CFS_WILY_TSA_PROPERTIES,
    CFS_WILY_CONTINUE_POINTS,
    CFS_WILY_GRAPHICS,
    CFS_WILY_GRAPHICS_LENGTH, /* the only one that is no pointer */
    CFS_WILY_BACKGROUND,
    CFS_WILY_FIELD_COUNT,
};

enum {
    CFS_WILY_MAP_HEADER = 4,      /* width and height, then a word for each cell */
    CFS_WILY_EMPTY_CELL = 0xFFFF, /* any other has flags above and a screen's number below */
    CFS_WILY_SCREEN_WIDTH = 16,   /* blocks, a byte each */
    CFS_WILY_SCREEN_HEIGHT = 15,
    CFS_WILY_BLOCK_SIDE = 16, /* pixels */
    CFS_WILY_OBJECT_SIZE = 8, /* a record of an enemy list */
    CFS_WILY_OBJECT_ID = 1,   /* 0 here ends the list */
    CFS_WILY_OBJECT_X = 2,    /* pixels inside the screen */
    CFS_WILY_OBJECT_Y = 3,
    CFS_WILY_OBJECT_MODE = 7,
    CFS_WILY_MODE_ITEM = 2,
    CFS_WILY_LIST_END_SIZE = 2,
};

#define CFS_WILY_SHOT_TILES_PATH "tilesets/shots.bin"

#define CFS_WILY_POINTER                                                                           \
    {                                                                                              \
        .width = CFS_WILY_POINTER_SIZE, .order = CFS_BIG_ENDIAN, .mapping = CFS_MAPPING_FLAT       \
    }

enum {
    CFS_WILY_FREE_AREA_COUNT = 2,
    /* The randomizer takes the first free area up to here. It and MSU-MD both use the second. */
    CFS_WILY_RANDOMIZER_END = 0x85E22,
};
extern const struct cfs_extent cfs_wily_free_areas[CFS_WILY_FREE_AREA_COUNT];

bool cfs_wily_is_in_free_area(uint32_t offset);

/* Whether a known hack writes here, which matters if it is applied after our edits. */
bool cfs_wily_is_used_by_hacks(uint32_t offset);

/* What code `extent` overlaps, as in "the sound driver"; NULL if none. */
const char *cfs_wily_code_at(struct cfs_extent extent);

/* Whether a pointer with this value could lead to data: it is even, in the image and not code. */
bool cfs_wily_is_target(uint32_t value);

/* A stage's enemy table in the original game. Both numbers are 0 if it has not been published. */
struct cfs_wily_stock_table {
    uint32_t offset;
    uint32_t count;
};

struct cfs_wily_stock_table cfs_wily_stock_enemies(uint32_t id);

/* The offset of a pointer in the table at `table`. */
static inline uint32_t cfs_wily_slot(uint32_t table, uint32_t index)
{
    return table + index * CFS_WILY_POINTER_SIZE;
}

static inline uint32_t cfs_wily_level(uint32_t id)
{
    return CFS_WILY_LEVELS + id * CFS_WILY_LEVEL_SIZE;
}
