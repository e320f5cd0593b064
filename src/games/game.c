#include "cartfs/games/game.h"

#include "cartfs/catalog/scan.h"
#include "cartfs/games/profile/built_in.h"

extern const struct cfs_game cfs_game_ted5;
extern const struct cfs_game cfs_game_smk;
extern const struct cfs_game cfs_game_fe;
extern const struct cfs_game cfs_game_som;
extern const struct cfs_game cfs_game_wily;

const struct cfs_game *const cfs_games[] = {
    &cfs_game_ted5, &cfs_game_smk, &cfs_game_fe, &cfs_game_som, &cfs_game_wily, NULL,
};

const struct cfs_game *cfs_game_find(const char *id, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; cfs_games[i]; i++) {
        const struct cfs_game *game = cfs_games[i];
        if (g_ascii_strcasecmp(game->id, id) == 0) {
            return game;
        }
        g_string_append_printf(known, " %s", game->id);
    }
    for (const struct cfs_built_in_profile *next = cfs_built_in_profiles; next->id; next++) {
        g_string_append_printf(known, " %s", next->id);
    }
    cfs_error_set(error, CFS_ERROR_UNSUPPORTED, "%s: no such game; use one of:%s", id, known->str);
    return NULL;
}

const struct cfs_game *cfs_game_recognise(enum cfs_platform platform, const struct cfs_image *image)
{
    for (size_t i = 0; cfs_games[i]; i++) {
        const struct cfs_game *game = cfs_games[i];
        if (game->platform == platform && game->probe && game->probe(image)) {
            return game;
        }
    }
    return NULL;
}

cfs_catalog *cfs_game_scan(const struct cfs_game *game, const struct cfs_image *image,
                           GError **error)
{
    g_autoptr(cfs_catalog) catalog = cfs_scan_begin();
    if (!game->scan(game, image, catalog, error)) {
        return NULL;
    }
    cfs_scan_finish(catalog);
    return g_steal_pointer(&catalog);
}
