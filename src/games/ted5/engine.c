#include "cartfs/games/ted5/ted5.h"

static const struct cfs_ted5_engine engines[] = {
    {"Wolfenstein 3-D", " wl1 wl3 wl6 ", true, true, 0, 0, false},
    {"Spear of Destiny", " sod sdm ", true, true, 0, 0, false},
    {"Blake Stone", " bs1 bs6 vsi ", true, false, 0, 0, false},
    {"Super 3D Noah's Ark", " n3d ", true, false, 0, 0, false},
    {"Corridor 7", " co7 ", true, false, 0, 0, true},
    {"Operation Body Count", " bc ", true, false, 0, 0, false},
    {"Catacomb 3-D", " c3d abs arm apc ", false, false, 64, 64, false},
    {"Keen Dreams", " kdr map ", false, false, 0, 128, false},
    {"Commander Keen 4 or 6", " ck4 ck6 ", false, false, 0, 200, false},
    {"Commander Keen 5", " ck5 ", false, false, 0, 250, false},
    {"Bio Menace", " bm1 bm2 bm3 ", false, false, 0, 250, false},
};

const struct cfs_ted5_engine *cfs_ted5_engine_for(const char *file_name)
{
    static const struct cfs_ted5_engine unknown = {.name = "unknown"};
    const char *dot = strrchr(file_name, '.');
    g_autofree char *word = g_strconcat(" ", dot ? dot + 1 : "", " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        if (strcasestr(engines[i].extensions, word)) {
            return &engines[i];
        }
    }
    return &unknown;
}
