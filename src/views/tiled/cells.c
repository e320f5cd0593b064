#include "cartfs/views/tiled/cells.h"

/* Finds the tile that a gid stands for. Tiled renumbers gids freely, so the tileset is checked by
 * name. A map with a single tileset may call it anything, as maps from other tools do. */
static bool read_tile(const struct cfs_tiled_source *source, uint32_t gid, uint32_t *tile,
                      GError **error)
{
    if (gid > CFS_TMX_LAST_GID) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the game cannot store a flipped or rotated tile; paint it upright");
    }
    if (gid == 0) {
        *tile = CFS_NO_TILE;
        return true;
    }
    const GArray *tilesets = source->tmx->tilesets;
    const struct cfs_tmx_tileset *owner = NULL;
    for (guint i = 0; i < tilesets->len; i++) {
        const struct cfs_tmx_tileset *tileset = &g_array_index(tilesets, struct cfs_tmx_tileset, i);
        if (tileset->first_gid <= gid && (!owner || tileset->first_gid > owner->first_gid)) {
            owner = tileset;
        }
    }
    const char *wanted = source->target->tileset.name;
    if (!owner) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "gid %u is in no tileset; paint it from tileset \"%s\"", gid, wanted);
    }
    if (tilesets->len > 1 && g_ascii_strcasecmp(owner->name, wanted) != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the tile is from tileset \"%s\"; paint it from \"%s\"", owner->name,
                        wanted);
    }
    *tile = gid - owner->first_gid;
    return true;
}

bool cfs_tiled_read_cell(const struct cfs_tiled_source *source, uint32_t x, uint32_t y,
                         uint32_t *cell, GError **error)
{
    uint32_t tile = 0;
    if (!read_tile(source, source->layer->gids[y * source->tmx->width + x], &tile, error) ||
        !cfs_layer_put(source->target, cell, tile, error)) {
        g_prefix_error(error, "layer \"%s\" at %u,%u: ", source->layer->name, x, y);
        return false;
    }
    return true;
}
