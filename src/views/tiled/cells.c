#include "cartfs/views/tiled/cells.h"

/* Whether the file's tileset may have any name, as in a map from another tool or level. That is so
 * if it has only one, or if the scene has one layer and the cells use tilesets of only one name. */
static bool is_only_tileset(const struct cfs_tiled_source *source,
                            const struct cfs_tmx_tileset *tileset)
{
    const GArray *tilesets = source->tmx->tilesets;
    for (guint i = 0; i < tilesets->len; i++) {
        const struct cfs_tmx_tileset *other = &g_array_index(tilesets, struct cfs_tmx_tileset, i);
        if ((other->is_used || source->scene->layer_count > 1) &&
            g_ascii_strcasecmp(other->name, tileset->name) != 0) {
            return false;
        }
    }
    return true;
}

/* Finds the tile that a gid stands for. Tiled renumbers gids freely, so the tileset is checked by
 * name. */
static bool read_tile(const struct cfs_tiled_source *source, uint32_t gid, uint32_t *tile,
                      GError **error)
{
    if (gid > CFS_TMX_LAST_GID) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the game cannot store a flipped or rotated tile; paint it upright");
    }
    if (gid == 0) {
        *tile = source->scene->main_properties ? 0 : CFS_NO_TILE; /* 0 is what tmx2ea makes of it */
        return true;
    }
    const struct cfs_tmx_tileset *owner = cfs_tmx_tileset_of(source->tmx, gid);
    const char *wanted = source->target->tileset.name;
    if (!owner) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "gid %u is in no tileset; paint it from tileset \"%s\"", gid, wanted);
    }
    if (g_ascii_strcasecmp(owner->name, wanted) != 0 && !is_only_tileset(source, owner)) {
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
