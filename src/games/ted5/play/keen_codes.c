#include "cartfs/games/ted5/play/keen_codes.h"

enum {
    EXIT_DOOR = 0xb1b1, /* Keen 5 ends the level at a door that has this in place of a link */
    SKILLS = 3,
    DIRECTIONS = 4,
};

/* A bit for each game. */
enum {
    K4 = 1 << CFS_TED5_KEEN_4,
    K5 = 1 << CFS_TED5_KEEN_5,
    K6 = 1 << CFS_TED5_KEEN_6,
    ALL = K4 | K5 | K6,
};

struct meaning {
    unsigned games;
    enum cfs_keen_type type;
    const char *name;
    uint8_t codes[SKILLS]; /* from easy up, from normal up and on hard alone; 0 where it has none */
    uint8_t run;           /* unless 0, each of those starts a run of this many codes */
    bool is_directed;      /* the run is north, east, south and west */
};

#define THING(games, name, ...)                                                                    \
    {                                                                                              \
        games, CFS_KEEN_OBJECT, name, {__VA_ARGS__}, 0, false                                      \
    }
#define BY_SKILL(games, name, code) THING(games, name, code, (code) + 1, (code) + 2)
#define DIRECTED(games, name, ...)                                                                 \
    {                                                                                              \
        games, CFS_KEEN_OBJECT, name, {__VA_ARGS__}, DIRECTIONS, true                              \
    }
#define SEVERAL(games, name, code, run)                                                            \
    {                                                                                              \
        games, CFS_KEEN_OBJECT, name, {code}, run, false                                           \
    }
#define START(games, name, code)                                                                   \
    {                                                                                              \
        games, CFS_KEEN_START, name, {code}, 0, false                                              \
    }
#define MARKER(games, name, code)                                                                  \
    {                                                                                              \
        games, CFS_KEEN_MARKER, name, {code}, 0, false                                             \
    }

static const struct meaning meanings[] = {
    START(ALL, "Keen, facing right", 1),
    START(ALL, "Keen, facing left", 2),
    START(ALL, "Keen on the world map", 3),
    MARKER(ALL, "scrolling stops at this row", CFS_KEEN_STOP_ROW),
    MARKER(K4 | K6, "scrolling stops at this column", CFS_KEEN_STOP_COLUMN),
    DIRECTED(ALL, "platform", 27),
    MARKER(ALL, "platforms turn here", 31),
    THING(ALL, "falling platform", 32),
    THING(ALL, "red gem", 57),
    THING(ALL, "yellow gem", 58),
    THING(ALL, "blue gem", 59),
    THING(ALL, "green gem", 60),
    THING(ALL, "100 points", 61),
    THING(ALL, "200 points", 62),
    THING(ALL, "500 points", 63),
    THING(ALL, "1000 points", 64),
    THING(ALL, "2000 points", 65),
    THING(ALL, "5000 points", 66),
    THING(ALL, "extra life", 67),
    THING(ALL, "ammo", 68),

    START(K4, "Keen, swimming", 42),
    THING(K4, "council member", 4),
    THING(K4, "Berkeloid", 5, 49, 50),
    THING(K4, "Princess Lindsey", 6),
    THING(K4, "Wormouth", 7, 51, 52),
    THING(K4, "Skypest", 8, 45, 46),
    THING(K4, "cloud", 9),
    THING(K4, "foot", 10),
    THING(K4, "inchworm", 11),
    THING(K4, "Bounder", 12),
    THING(K4, "egg", 13),
    THING(K4, "Lick", 14, 47, 48),
    THING(K4, "Dopefish", 15, 87, 88),
    THING(K4, "Schoolfish", 16),
    THING(K4, "Sprite", 17, 23, 24),
    THING(K4, "Treasure Eater", 18),
    THING(K4, "Mimrock", 19),
    THING(K4, "Arachnut", 20, 73, 74),
    THING(K4, "Mad Mushroom", 21),
    THING(K4, "slug", 22, 43, 44),
    THING(K4, "Miragia", 33),
    THING(K4, "ammo, if Keen has under 5 shots", 34),
    THING(K4, "wetsuit", 35),
    DIRECTED(K4, "dart gun", 53, 79, 83),
    DIRECTED(K4, "mine", 69),
    MARKER(K4, "loads the mooning pictures", 75),
    BY_SKILL(K4, "bird", 76),

    THING(K5 | K6, "standing platform, easy only", 33),
    THING(K5 | K6, "standing platform, easy and normal", 34),
    THING(K5 | K6, "standing platform", 35),
    DIRECTED(K5 | K6, "path platform", 36),
    THING(K5 | K6, "dodging platform", 40),
    THING(K5 | K6, "ammo, if Keen is low", 69),
    {K5 | K6, CFS_KEEN_MARKER, "path arrow", {91}, DIRECTIONS, true},
    MARKER(K5 | K6, "path arrow, north-east", 95),
    MARKER(K5 | K6, "path arrow, south-east", 96),
    MARKER(K5 | K6, "path arrow, south-west", 97),
    MARKER(K5 | K6, "path arrow, north-west", 98),

    BY_SKILL(K5, "Sparky", 4),
    BY_SKILL(K5, "mine", 7),
    BY_SKILL(K5, "vertical Slicestar", 10),
    BY_SKILL(K5, "Robo Red", 13),
    BY_SKILL(K5, "Spirogrip", 16),
    BY_SKILL(K5, "diagonal Slicestar", 19),
    BY_SKILL(K5, "horizontal Slicestar", 22),
    MARKER(K5, "teleport arrival", 26),
    MARKER(K5, "fuse", 41),
    BY_SKILL(K5, "Ampton", 42),
    DIRECTED(K5, "turret", 45, 49, 53),
    THING(K5, "keycard", 70),
    BY_SKILL(K5, "Volte-face", 71),
    BY_SKILL(K5, "Shelley", 74),
    BY_SKILL(K5, "Spindred", 77),
    DIRECTED(K5, "purple path platform", 80),
    DIRECTED(K5, "purple platform", 84),
    BY_SKILL(K5, "Master", 88),
    BY_SKILL(K5, "Shikadi", 99),
    BY_SKILL(K5, "Shockshund", 102),
    BY_SKILL(K5, "Sphereful", 105),
    THING(K5, "Korath", 124),

    BY_SKILL(K6, "Bloog", 4),
    SEVERAL(K6, "Blooglet", 7, 4),
    SEVERAL(K6, "Blooglet with a gem", 11, 4),
    SEVERAL(K6, "cliff", 15, 2),
    BY_SKILL(K6, "Fleex", 18),
    SEVERAL(K6, "Molly", 21, 4),
    BY_SKILL(K6, "Bobba", 41),
    SEVERAL(K6, "satellite stop", 44, 2),
    BY_SKILL(K6, "Nospike", 47),
    BY_SKILL(K6, "Gik", 50),
    DIRECTED(K6, "turret", 53),
    BY_SKILL(K6, "Orbatrix", 70),
    BY_SKILL(K6, "Bipship", 73),
    BY_SKILL(K6, "Flect", 76),
    BY_SKILL(K6, "Blorb", 79),
    BY_SKILL(K6, "Ceilick", 82),
    BY_SKILL(K6, "Blooguard", 85),
    THING(K6, "Grabbiter", 88),
    THING(K6, "satellite", 89),
    THING(K6, "rope", 99),
    THING(K6, "sandwich", 100),
    THING(K6, "passcard", 101),
    BY_SKILL(K6, "Babobba", 102),
    SEVERAL(K6, "rocket", 105, 2),
};

struct match {
    const struct meaning *meaning; /* NULL if the code has none */
    size_t skill;
};

static struct match find(enum cfs_ted5_codes codes, uint32_t code)
{
    for (size_t i = 0; code > 0 && i < G_N_ELEMENTS(meanings); i++) {
        const struct meaning *meaning = &meanings[i];
        for (size_t skill = 0; meaning->games >> codes & 1 && skill < SKILLS; skill++) {
            uint32_t first = meaning->codes[skill];
            if (first > 0 && code >= first && code - first < MAX(meaning->run, 1U)) {
                return (struct match){meaning, skill};
            }
        }
    }
    return (struct match){0};
}

enum cfs_keen_type cfs_keen_type_of(enum cfs_ted5_codes codes, uint32_t code)
{
    const struct meaning *meaning = find(codes, code).meaning;
    return meaning ? meaning->type : CFS_KEEN_UNKNOWN;
}

bool cfs_keen_is_link(uint32_t slot, uint32_t code)
{
    return code >= CFS_KEEN_FIRST_LINK && code != EXIT_DOOR &&
           (slot != CFS_KEEN_WORLD_SLOT || code < CFS_KEEN_ENTRANCE);
}

static char *name_on_world_map(uint32_t code)
{
    uint32_t level = code % CFS_KEEN_LEVELS;
    switch (code - level) {
    case CFS_KEEN_ENTRANCE:
        return g_strdup_printf("entrance to level %u", level);
    case CFS_KEEN_GATE:
        return g_strdup_printf("gate that level %u opens", level);
    case CFS_KEEN_FLAG:
        return g_strdup_printf("flag of level %u", level);
    default:
        return NULL;
    }
}

char *cfs_keen_name(enum cfs_ted5_codes codes, uint32_t slot, uint32_t code)
{
    static const char *const directions[DIRECTIONS] = {", north", ", east", ", south", ", west"};
    static const char *const skills[SKILLS] = {"", ", normal and hard", ", hard only"};
    if (code == EXIT_DOOR && codes == CFS_TED5_KEEN_5) {
        return g_strdup("door that ends the level");
    }
    struct match match = find(codes, code);
    if (!match.meaning) {
        return slot == CFS_KEEN_WORLD_SLOT ? name_on_world_map(code) : NULL;
    }
    uint32_t step = code - match.meaning->codes[match.skill];
    return g_strconcat(match.meaning->name, match.meaning->is_directed ? directions[step] : "",
                       skills[match.skill], NULL);
}
