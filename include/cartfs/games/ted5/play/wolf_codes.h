/* What the cells of a map mean to Wolfenstein, Spear of Destiny and Blake Stone as shipped. Every
 * `codes` here is one of those three. */
#pragma once

#include "cartfs/games/ted5/engine.h"

#define CFS_WOLF_NO_CHUNK UINT32_MAX

enum {
    CFS_WOLF_GROUND_PLANE,
    CFS_WOLF_OBJECT_PLANE,
};

enum {
    CFS_WOLF_LIFT_SWITCH = 21,
    CFS_WOLF_AMBUSH = 106,
};

enum cfs_wolf_ground {
    CFS_WOLF_UNKNOWN_GROUND,
    CFS_WOLF_WALL,
    CFS_WOLF_DOOR, /* an even code is passed east-west, an odd one north-south */
    CFS_WOLF_FLOOR,
};

enum cfs_wolf_lock {
    CFS_WOLF_UNLOCKED,
    CFS_WOLF_GOLD_LOCK,
    CFS_WOLF_SILVER_LOCK,
    CFS_WOLF_THIRD_LOCK,
    CFS_WOLF_FOURTH_LOCK,
    CFS_WOLF_LIFT_DOOR,
};

enum cfs_wolf_ground cfs_wolf_ground_of(enum cfs_ted5_codes codes, uint32_t code);

/* For a door. Blake Stone's are locked by a key in the object plane, and count as unlocked here. */
enum cfs_wolf_lock cfs_wolf_lock_of(enum cfs_ted5_codes codes, uint32_t code);

/* The VSWAP chunk with a door's picture, or that of a wall's north and south faces. As in the
 * game, the walls just past the VSWAP's last show the doors' pictures. */
uint32_t cfs_wolf_ground_chunk(enum cfs_ted5_codes codes, uint32_t code, uint32_t first_sprite);

bool cfs_wolf_is_door_chunk(enum cfs_ted5_codes codes, uint32_t chunk, uint32_t first_sprite);

enum cfs_wolf_type {
    CFS_WOLF_NOTHING,
    CFS_WOLF_START,
    CFS_WOLF_TURN, /* of a patrol */
    CFS_WOLF_PUSHWALL,
    CFS_WOLF_VICTORY,
    /* Static objects. */
    CFS_WOLF_SCENERY,
    CFS_WOLF_OBSTACLE,
    CFS_WOLF_HEALTH,
    CFS_WOLF_KEY,
    CFS_WOLF_WEAPON,
    CFS_WOLF_TREASURE,
    CFS_WOLF_SPEAR_ONLY, /* one of Spear's, in Wolfenstein */
    /* Actors. */
    CFS_WOLF_CORPSE,
    CFS_WOLF_ENEMY,
    CFS_WOLF_BOSS,
};

struct cfs_wolf_object {
    enum cfs_wolf_type type;
    const char *name;
    uint32_t sprite; /* counted from the VSWAP's first; 0 if it has none */
    uint32_t facing; /* of a start, turn or enemy: eighths of a turn, anticlockwise from east */
    uint32_t skill;  /* an enemy appears at every skill (0), the upper two (1) or the hardest (2) */
    bool patrols;
    bool is_idle_dog; /* the game has no standing dogs */
};

struct cfs_wolf_object cfs_wolf_object_of(enum cfs_ted5_codes codes, uint32_t code);

/* NULL if the code's meaning is not known. The caller frees the result. */
char *cfs_wolf_ground_name(enum cfs_ted5_codes codes, uint32_t code);
char *cfs_wolf_object_name(enum cfs_ted5_codes codes, uint32_t code);
