#include "cartfs/games/ted5/engine.h"

/* Wall 21 is the lift switch, and 20 a start that faces it. */
static const struct cfs_ted5_room wolfenstein_room = {64, 64, 26, 108, 0, 1, 21, 1, 20, 0};
static const struct cfs_ted5_room raycaster_room = {64, 64, 26, 108, 0, 1, 0, 1, 20, 0};
static const struct cfs_ted5_room catacomb_room = {32, 32, 10, 0, 0, 1, 0, 2, 2, 0};

/* Keen never shows the outer two cells. Each wall is a tile that has a picture, and that the game's
 * TILEINFO makes solid on all four sides. */
static const struct cfs_ted5_room dreams_room = {48, 20, 3, 3, 1, 77, 0, 2, 1, 19};
static const struct cfs_ted5_room keen4_room = {48, 20, 3, 1086, 1, 149, 0, 2, 1, 3};
static const struct cfs_ted5_room keen5_room = {48, 20, 3, 0, 1, 164, 0, 2, 1, 3};
static const struct cfs_ted5_room menace_room = {48, 20, 3, 0, 1, 0, 0, 2, 1, 0};
static const struct cfs_ted5_room empty_room = {.width = 64, .height = 64};

enum {
    PLANES_01 = 3,
    PLANES_02 = 5,
    PLANES_012 = 7,
};

#define RAYCASTER(stored, blank)                                                                   \
    .needed_planes = PLANES_01, .stored_planes = (stored), .is_wolfenstein_family = true,          \
    .room = (blank)
#define WOLFENSTEIN RAYCASTER(PLANES_012, &wolfenstein_room), .slots = 60
#define PLATFORMER(height, blank)                                                                  \
    .needed_planes = PLANES_012, .stored_planes = PLANES_012, .max_height = (height),              \
    .room = (blank)
#define KEEN(extension, playable, height, blank)                                                   \
    .ckpatch_extension = (extension), PLATFORMER(height, blank), .slots = (playable),              \
    .has_head_in_exe = true

/* Keen 4 to 6 load 30 slots, but have music for 20 and quit in any other. */
static const struct cfs_ted5_engine engines[] = {
    {"Wolfenstein 3-D", " wl1 wl3 wl6 ", CFS_TED5_CARMACK, WOLFENSTEIN,
     .codes = CFS_TED5_WOLFENSTEIN},
    {"Spear of Destiny", " sod sdm ", CFS_TED5_CARMACK, WOLFENSTEIN, .codes = CFS_TED5_SPEAR},
    {"Blake Stone", " bs1 bs6 vsi ", CFS_TED5_RLEW, RAYCASTER(PLANES_01, &raycaster_room),
     .codes = CFS_TED5_BLAKE_STONE},
    {"Super 3D Noah's Ark", " n3d ", CFS_TED5_CARMACK, RAYCASTER(PLANES_012, &raycaster_room)},
    {"Corridor 7", " co7 ", CFS_TED5_RLEW, RAYCASTER(PLANES_012, &raycaster_room), .slots = 60,
     .walks_maptemp = true},
    {"Operation Body Count", " bc ", CFS_TED5_RLEW, RAYCASTER(PLANES_012, &raycaster_room)},
    {"Catacomb 3-D", " c3d abs arm apc ", CFS_TED5_CARMACK, .needed_planes = PLANES_02,
     .stored_planes = PLANES_012, .slots = 30, .max_width = 64, .max_height = 64,
     .has_head_in_exe = true, .room = &catacomb_room},
    {"Keen Dreams", " kdr map ", CFS_TED5_HUFFMAN, KEEN("kdr", 30, 128, &dreams_room)},
    {"Commander Keen 4 or 6", " ck4 ", CFS_TED5_CARMACK, KEEN("ck4", 20, 200, &keen4_room),
     .codes = CFS_TED5_KEEN_4},
    {"Commander Keen 4 or 6", " ck6 ", CFS_TED5_CARMACK, KEEN("ck6", 20, 200, &keen5_room),
     .codes = CFS_TED5_KEEN_6},
    {"Commander Keen 5", " ck5 ", CFS_TED5_CARMACK, KEEN("ck5", 20, 250, &keen5_room),
     .codes = CFS_TED5_KEEN_5},
    {"Bio Menace", " bm1 bm2 bm3 ", CFS_TED5_RLEW, PLATFORMER(250, &menace_room)},
};

const struct cfs_ted5_engine *cfs_ted5_engine_for(const char *file_name)
{
    static const struct cfs_ted5_engine unknown = {
        .name = "unknown",
        .packing = CFS_TED5_CARMACK,
        .stored_planes = PLANES_012,
        .room = &empty_room,
    };
    const char *dot = strrchr(file_name, '.');
    g_autofree char *word = g_strconcat(" ", dot ? dot + 1 : "", " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        if (strcasestr(engines[i].extensions, word)) {
            return &engines[i];
        }
    }
    return &unknown;
}

char *cfs_ted5_list_extensions(void)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_string_append(list, engines[i].extensions + 1);
    }
    return g_strchomp(g_string_free(g_string_ascii_up(list), FALSE));
}

enum cfs_ted5_packing cfs_ted5_packing_for(const char *file_name)
{
    enum cfs_ted5_packing engines_own = cfs_ted5_engine_for(file_name)->packing;
    if (g_ascii_strncasecmp(file_name, "maptemp", strlen("maptemp")) == 0) {
        return CFS_TED5_RLEW;
    }
    bool is_gamemaps = g_ascii_strncasecmp(file_name, "gamemaps", strlen("gamemaps")) == 0;
    return is_gamemaps && engines_own == CFS_TED5_RLEW ? CFS_TED5_CARMACK : engines_own;
}
