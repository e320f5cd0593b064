#include "cartfs/games/ted5/play/wolf_codes.h"

/* The ground plane. */
enum {
    THROWN_SWITCH = 22,
    LAST_WALL =
        63, /* codes from here up to the doors are solid, but have no picture of their own */
    FIRST_DOOR = 90,
    LAST_DOOR = 101,
    FIRST_AREA = 107,
    LAST_AREA = 143,
    DOOR_CHUNKS = 8, /* the last before the sprites */

    BLAKE_FIRST_DOOR = 88,
    BLAKE_FIRST_ONE_WAY = 98,
    BLAKE_LAST_ONE_WAY = 101,
    BLAKE_LAST_DOOR = 105,
    BLAKE_FIRST_AREA = 108,
    BLAKE_FIRST_SECRET_AREA = 162,
    BLAKE_AREAS = 45,
    BLAKE_DOOR_CHUNKS = 44,
    BLAKE_UNLOCKED = 16, /* chunks after the picture of the same door locked */
};

/* The object plane. */
enum {
    FIRST_START = 19, /* facing north, then clockwise */
    FIRST_STATIC = 23,
    LAST_STATIC = 74,
    SPRITE_BELOW_STATIC = 21, /* a static object's sprite is its code less this */
    CLIP = 49,
    SPARE_CLIP = 71,
    FIRST_TURN = 90,
    PUSHWALL = 98,
    VICTORY = 99,
    DEAD_GUARD = 124,
    DEAD_GUARD_SPRITE = 95,
    FIRST_DOG = 134,
    SPEAR_EXTRA_SPRITES = 4, /* its further static objects come before the enemies */
};

static bool is_among(uint32_t code, uint32_t first, uint32_t count)
{
    return code >= first && code - first < count;
}

enum cfs_wolf_ground cfs_wolf_ground_of(enum cfs_ted5_codes codes, uint32_t code)
{
    bool is_blake = codes == CFS_TED5_BLAKE_STONE;
    if (code < (is_blake ? BLAKE_FIRST_DOOR : FIRST_DOOR)) {
        bool is_known = code > 0 && (code <= LAST_WALL || !is_blake);
        return is_known ? CFS_WOLF_WALL : CFS_WOLF_UNKNOWN_GROUND;
    }
    if (code <= (is_blake ? BLAKE_LAST_DOOR : LAST_DOOR)) {
        return CFS_WOLF_DOOR;
    }
    bool is_floor = is_blake ? is_among(code, BLAKE_FIRST_AREA, BLAKE_AREAS) ||
                                   is_among(code, BLAKE_FIRST_SECRET_AREA, BLAKE_AREAS)
                             : code >= CFS_WOLF_AMBUSH && code <= LAST_AREA;
    return is_floor ? CFS_WOLF_FLOOR : CFS_WOLF_UNKNOWN_GROUND;
}

enum cfs_wolf_lock cfs_wolf_lock_of(enum cfs_ted5_codes codes, uint32_t code)
{
    return codes == CFS_TED5_BLAKE_STONE ? CFS_WOLF_UNLOCKED : (code - FIRST_DOOR) / 2;
}

/* Which pair of the door chunks shows a door. */
static uint32_t door_pair(enum cfs_ted5_codes codes, uint32_t code)
{
    static const uint8_t by_lock[] = {0, 3, 3, 3, 3, 2}; /* pair 1 is the frame */
    static const uint8_t blake_stones[] = {1, 0, 4, 2, 5, 6, 6, 7, 3};
    return codes == CFS_TED5_BLAKE_STONE
               ? BLAKE_UNLOCKED / 2U + blake_stones[(code - BLAKE_FIRST_DOOR) / 2]
               : by_lock[cfs_wolf_lock_of(codes, code)];
}

static uint32_t count_door_chunks(enum cfs_ted5_codes codes)
{
    return codes == CFS_TED5_BLAKE_STONE ? BLAKE_DOOR_CHUNKS : DOOR_CHUNKS;
}

bool cfs_wolf_is_door_chunk(enum cfs_ted5_codes codes, uint32_t chunk, uint32_t first_sprite)
{
    return chunk < first_sprite && first_sprite - chunk <= count_door_chunks(codes);
}

uint32_t cfs_wolf_ground_chunk(enum cfs_ted5_codes codes, uint32_t code, uint32_t first_sprite)
{
    uint32_t door_chunks = count_door_chunks(codes);
    enum cfs_wolf_ground ground = cfs_wolf_ground_of(codes, code);
    if (first_sprite < door_chunks) {
        return CFS_WOLF_NO_CHUNK;
    }
    /* Editors add walls in front of the doors, so the doors are counted back from the sprites. */
    uint32_t first_door = first_sprite - door_chunks;
    if (ground == CFS_WOLF_DOOR) {
        return first_door + 2 * door_pair(codes, code) + (code % 2 == 0);
    }
    return ground == CFS_WOLF_WALL && code <= MIN(LAST_WALL, first_sprite / 2) ? 2 * (code - 1)
                                                                               : CFS_WOLF_NO_CHUNK;
}

static char *name_wall(enum cfs_ted5_codes codes, uint32_t code)
{
    bool has_lifts = codes != CFS_TED5_BLAKE_STONE;
    if (has_lifts && (code == CFS_WOLF_LIFT_SWITCH || code == THROWN_SWITCH)) {
        return g_strdup(code == THROWN_SWITCH ? "thrown lift switch" : "lift switch");
    }
    return g_strdup_printf(code <= LAST_WALL ? "wall %u" : "wall %u, which has no picture", code);
}

static char *name_door(enum cfs_ted5_codes codes, uint32_t code)
{
    static const char *const doors[] = {
        "door",
        "gold door",
        "silver door",
        "door with lock 3, which has no key",
        "door with lock 4, which has no key",
        "lift door",
    };
    if (codes == CFS_TED5_BLAKE_STONE) {
        bool is_one_way = code >= BLAKE_FIRST_ONE_WAY && code <= BLAKE_LAST_ONE_WAY;
        return g_strdup_printf("%sdoor %u", is_one_way ? "one-way " : "", code);
    }
    return g_strdup_printf("%s, %s", doors[cfs_wolf_lock_of(codes, code)],
                           code % 2 ? "north-south" : "east-west");
}

static char *name_floor(enum cfs_ted5_codes codes, uint32_t code)
{
    if (codes == CFS_TED5_BLAKE_STONE) {
        return code < BLAKE_FIRST_SECRET_AREA
                   ? g_strdup_printf("floor, area %u", code - BLAKE_FIRST_AREA)
                   : g_strdup_printf("secret floor, area %u", code - BLAKE_FIRST_SECRET_AREA);
    }
    if (code == CFS_WOLF_AMBUSH) {
        return g_strdup("ambush floor");
    }
    return g_strdup_printf("floor, area %u%s", code - FIRST_AREA,
                           code == FIRST_AREA ? ", of a secret lift" : "");
}

char *cfs_wolf_ground_name(enum cfs_ted5_codes codes, uint32_t code)
{
    switch (cfs_wolf_ground_of(codes, code)) {
    case CFS_WOLF_WALL:
        return name_wall(codes, code);
    case CFS_WOLF_DOOR:
        return name_door(codes, code);
    case CFS_WOLF_FLOOR:
        return name_floor(codes, code);
    default:
        return NULL;
    }
}

struct static_object {
    enum cfs_wolf_type type;
    const char *name;
};

static const struct static_object statics[LAST_STATIC + 1] = {
    [23] = {CFS_WOLF_SCENERY, "puddle"},
    [24] = {CFS_WOLF_OBSTACLE, "green barrel"},
    [25] = {CFS_WOLF_OBSTACLE, "table and chairs"},
    [26] = {CFS_WOLF_OBSTACLE, "floor lamp"},
    [27] = {CFS_WOLF_SCENERY, "chandelier"},
    [28] = {CFS_WOLF_OBSTACLE, "hanging skeleton"},
    [29] = {CFS_WOLF_HEALTH, "dog food"},
    [30] = {CFS_WOLF_OBSTACLE, "pillar"},
    [31] = {CFS_WOLF_OBSTACLE, "tree"},
    [32] = {CFS_WOLF_SCENERY, "skeleton"},
    [33] = {CFS_WOLF_OBSTACLE, "sink"},
    [34] = {CFS_WOLF_OBSTACLE, "plant"},
    [35] = {CFS_WOLF_OBSTACLE, "urn"},
    [36] = {CFS_WOLF_OBSTACLE, "table"},
    [37] = {CFS_WOLF_SCENERY, "ceiling light"},
    [38] = {CFS_WOLF_SCENERY, "kitchenware"},
    [39] = {CFS_WOLF_OBSTACLE, "armour"},
    [40] = {CFS_WOLF_OBSTACLE, "cage"},
    [41] = {CFS_WOLF_OBSTACLE, "caged skeleton"},
    [42] = {CFS_WOLF_SCENERY, "bones"},
    [43] = {CFS_WOLF_KEY, "gold key"},
    [44] = {CFS_WOLF_KEY, "silver key"},
    [45] = {CFS_WOLF_OBSTACLE, "bed"},
    [46] = {CFS_WOLF_SCENERY, "basket"},
    [47] = {CFS_WOLF_HEALTH, "food"},
    [48] = {CFS_WOLF_HEALTH, "first aid"},
    [49] = {CFS_WOLF_WEAPON, "clip"},
    [50] = {CFS_WOLF_WEAPON, "machine gun"},
    [51] = {CFS_WOLF_WEAPON, "chain gun"},
    [52] = {CFS_WOLF_TREASURE, "cross"},
    [53] = {CFS_WOLF_TREASURE, "chalice"},
    [54] = {CFS_WOLF_TREASURE, "chest"},
    [55] = {CFS_WOLF_TREASURE, "crown"},
    [56] = {CFS_WOLF_HEALTH, "extra life"},
    [57] = {CFS_WOLF_SCENERY, "gore"},
    [58] = {CFS_WOLF_OBSTACLE, "barrel"},
    [59] = {CFS_WOLF_OBSTACLE, "well"},
    [60] = {CFS_WOLF_OBSTACLE, "dry well"},
    [61] = {CFS_WOLF_SCENERY, "blood"},
    [62] = {CFS_WOLF_OBSTACLE, "flag"},
    [63] = {CFS_WOLF_OBSTACLE, "\"Call Apogee\" sign"},
    [64] = {CFS_WOLF_SCENERY, "bones"},
    [65] = {CFS_WOLF_SCENERY, "bones"},
    [66] = {CFS_WOLF_SCENERY, "bones"},
    [67] = {CFS_WOLF_SCENERY, "pots"},
    [68] = {CFS_WOLF_OBSTACLE, "stove"},
    [69] = {CFS_WOLF_OBSTACLE, "spears"},
    [70] = {CFS_WOLF_SCENERY, "vines"},
    [71] = {CFS_WOLF_WEAPON, "clip"},
    [72] = {CFS_WOLF_SPEAR_ONLY, NULL},
    [73] = {CFS_WOLF_SPEAR_ONLY, NULL},
    [74] = {CFS_WOLF_SPEAR_ONLY, NULL},
};

/* Where Spear differs. */
static const struct static_object spear_statics[LAST_STATIC + 1] = {
    [33] = {CFS_WOLF_OBSTACLE, "skewer"},         [38] = {CFS_WOLF_OBSTACLE, "cage of gore"},
    [45] = {CFS_WOLF_OBSTACLE, "cage of skulls"}, [63] = {CFS_WOLF_SCENERY, "red light"},
    [67] = {CFS_WOLF_OBSTACLE, "carcass"},        [68] = {CFS_WOLF_OBSTACLE, "bloody well"},
    [69] = {CFS_WOLF_OBSTACLE, "statue"},         [71] = {CFS_WOLF_OBSTACLE, "column"},
    [72] = {CFS_WOLF_WEAPON, "ammo box"},         [73] = {CFS_WOLF_OBSTACLE, "truck"},
    [74] = {CFS_WOLF_TREASURE, "the Spear"},
};

static struct cfs_wolf_object static_of(bool is_spear, uint32_t code)
{
    const struct static_object *known =
        is_spear && spear_statics[code].name ? &spear_statics[code] : &statics[code];
    uint32_t shown = !is_spear && code == SPARE_CLIP ? CLIP : code;
    return (struct cfs_wolf_object){known->type, known->name,
                                    .sprite = known->name ? shown - SPRITE_BELOW_STATIC : 0};
}

/* Each has eight codes for a skill: standing and then patrolling, facing east, north, west and
 * south. */
static const struct {
    const char *name;
    uint16_t first, skill_step, sprite;
} enemies[] = {
    {"guard", 108, 36, 50},     {"officer", 116, 36, 238}, {"SS", 126, 36, 138},
    {"dog", FIRST_DOG, 36, 99}, {"mutant", 216, 18, 187},
};

static const struct {
    const char *name;
    enum cfs_ted5_codes codes;
    uint16_t code, sprite;
} bosses[] = {
    {"fake Hitler", CFS_TED5_WOLFENSTEIN, 160, 321}, {"Hitler", CFS_TED5_WOLFENSTEIN, 178, 334},
    {"Fettgesicht", CFS_TED5_WOLFENSTEIN, 179, 396}, {"Schabbs", CFS_TED5_WOLFENSTEIN, 196, 307},
    {"Gretel", CFS_TED5_WOLFENSTEIN, 197, 385},      {"Hans", CFS_TED5_WOLFENSTEIN, 214, 296},
    {"Giftmacher", CFS_TED5_WOLFENSTEIN, 215, 360},  {"ghost 1", CFS_TED5_WOLFENSTEIN, 224, 288},
    {"ghost 2", CFS_TED5_WOLFENSTEIN, 225, 292},     {"ghost 3", CFS_TED5_WOLFENSTEIN, 226, 290},
    {"ghost 4", CFS_TED5_WOLFENSTEIN, 227, 294},     {"spectre", CFS_TED5_SPEAR, 106, 377},
    {"Angel of Death", CFS_TED5_SPEAR, 107, 385},    {"Trans", CFS_TED5_SPEAR, 125, 326},
    {"Ubermutant", CFS_TED5_SPEAR, 142, 349},        {"Wilhelm", CFS_TED5_SPEAR, 143, 337},
    {"Death Knight", CFS_TED5_SPEAR, 161, 362},
};

static struct cfs_wolf_object actor_of(enum cfs_ted5_codes codes, uint32_t code)
{
    uint32_t shift = codes == CFS_TED5_SPEAR ? SPEAR_EXTRA_SPRITES : 0;
    if (code == DEAD_GUARD) {
        return (struct cfs_wolf_object){CFS_WOLF_CORPSE, "dead guard",
                                        .sprite = DEAD_GUARD_SPRITE + shift};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(enemies); i++) {
        uint32_t skill = (code - enemies[i].first) / enemies[i].skill_step;
        uint32_t pose = (code - enemies[i].first) % enemies[i].skill_step;
        if (code >= enemies[i].first && skill < 3 && pose < 8) {
            return (struct cfs_wolf_object){
                .type = CFS_WOLF_ENEMY,
                .name = enemies[i].name,
                .sprite = enemies[i].sprite + shift,
                .facing = pose % 4 * 2,
                .skill = skill,
                .patrols = pose >= 4,
                .is_idle_dog = pose < 4 && enemies[i].first == FIRST_DOG,
            };
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(bosses); i++) {
        if (bosses[i].codes == codes && bosses[i].code == code) {
            return (struct cfs_wolf_object){CFS_WOLF_BOSS, bosses[i].name,
                                            .sprite = bosses[i].sprite};
        }
    }
    return (struct cfs_wolf_object){0};
}

struct cfs_wolf_object cfs_wolf_object_of(enum cfs_ted5_codes codes, uint32_t code)
{
    if (is_among(code, FIRST_START, 4)) {
        return (struct cfs_wolf_object){CFS_WOLF_START, "start",
                                        .facing = (10 - 2 * (code - FIRST_START)) % 8};
    }
    /* Blake Stone has objects of its own, and keeps parameters and coordinates among them. */
    if (code < FIRST_STATIC || codes == CFS_TED5_BLAKE_STONE) {
        return (struct cfs_wolf_object){0};
    }
    if (code <= LAST_STATIC) {
        return static_of(codes == CFS_TED5_SPEAR, code);
    }
    if (is_among(code, FIRST_TURN, 8)) {
        return (struct cfs_wolf_object){CFS_WOLF_TURN, "patrol turn", .facing = code - FIRST_TURN};
    }
    if (code == PUSHWALL) {
        return (struct cfs_wolf_object){.type = CFS_WOLF_PUSHWALL, .name = "pushwall"};
    }
    if (code == VICTORY) {
        return (struct cfs_wolf_object){.type = CFS_WOLF_VICTORY, .name = "end of the episode"};
    }
    return actor_of(codes, code);
}

char *cfs_wolf_object_name(enum cfs_ted5_codes codes, uint32_t code)
{
    static const char *const facings[] = {"east", "north-east", "north", "north-west",
                                          "west", "south-west", "south", "south-east"};
    static const char *const skills[] = {"", ", medium and hard", ", hard only"};
    struct cfs_wolf_object object = cfs_wolf_object_of(codes, code);
    const char *facing = facings[object.facing];
    switch (object.type) {
    case CFS_WOLF_START:
    case CFS_WOLF_TURN:
        return g_strdup_printf("%s, facing %s", object.name, facing);
    case CFS_WOLF_OBSTACLE:
        return g_strdup_printf("%s, solid", object.name);
    case CFS_WOLF_ENEMY:
        return g_strdup_printf(
            "%s, %s %s%s%s", object.name, object.patrols ? "patrolling" : "facing", facing,
            skills[object.skill], object.is_idle_dog ? ", which does not appear" : "");
    default:
        return g_strdup(object.name);
    }
}
