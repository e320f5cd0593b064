#include "cartfs/views/tiled/parts.h"

/* A copy of a grid that is a part of the map, however many times. */
struct piece {
    const struct cfs_asset *asset;
    struct cfs_grid grid;
    uint32_t *cells;
    uint32_t *read_at; /* for each cell: 1 plus the first place that it was read from, or 0 */
    bool is_changed;
};

/* The cell that one place of the map shows. */
struct origin {
    struct piece *piece; /* NULL if it shows none */
    uint32_t cell;
};

typedef struct assembly {
    uint32_t width, height;
    GPtrArray *pieces;
    struct origin *origins; /* for each place, layer after layer */
    GString *layout;        /* the parts, as text */
} assembly;

static void free_piece(gpointer data)
{
    struct piece *piece = data;
    g_free(piece->cells);
    g_free(piece->read_at);
    g_free(piece);
}

static void free_assembly(assembly *map)
{
    g_ptr_array_unref(map->pieces);
    g_free(map->origins);
    g_string_free(map->layout, TRUE);
    g_free(map);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(assembly, free_assembly)

static uint32_t cell_count(const struct piece *piece)
{
    return piece->grid.width * piece->grid.height;
}

static struct piece *piece_of(const assembly *map, const struct cfs_asset *asset)
{
    for (guint i = 0; i < map->pieces->len; i++) {
        struct piece *piece = map->pieces->pdata[i];
        if (piece->asset == asset) {
            return piece;
        }
    }
    struct piece *piece = g_new(struct piece, 1);
    *piece = (struct piece){.asset = asset, .grid = cfs_asset_grid(asset)};
    piece->cells = g_new(uint32_t, cell_count(piece));
    piece->read_at = g_new0(uint32_t, cell_count(piece));
    for (uint32_t i = 0; i < cell_count(piece); i++) {
        piece->cells[i] = cfs_grid_cell(&piece->grid, i % piece->grid.width, i / piece->grid.width);
    }
    g_ptr_array_add(map->pieces, piece);
    return piece;
}

static void place_layer(const assembly *map, const struct cfs_scene *scene, size_t layer)
{
    struct origin *origins = map->origins + layer * map->width * map->height;
    struct cfs_grid size = cfs_layer_grid(&scene->layers[layer]);
    g_autoptr(GArray) parts = cfs_scene_parts(scene, layer);
    for (guint i = 0; i < parts->len; i++) {
        const struct cfs_layer_part *part = &g_array_index(parts, struct cfs_layer_part, i);
        struct piece *piece = piece_of(map, part->grid);
        g_string_append_printf(map->layout, "%zu %s %ux%u %u,%u\n", layer, part->grid->path,
                               piece->grid.width, piece->grid.height, part->x, part->y);
        for (uint32_t cell = 0; cell < cell_count(piece); cell++) {
            uint32_t x = part->x + cell % piece->grid.width;
            uint32_t y = part->y + cell / piece->grid.width;
            if (x < size.width && y < size.height) {
                origins[(size_t)y * map->width + x] = (struct origin){piece, cell};
            }
        }
    }
}

static assembly *assemble(const struct cfs_scene *scene)
{
    assembly *map = g_new(assembly, 1);
    cfs_scene_measure(scene, &map->width, &map->height);
    map->pieces = g_ptr_array_new_with_free_func(free_piece);
    map->origins = g_new0(struct origin, scene->layer_count * map->width * map->height);
    map->layout = g_string_new(NULL);
    for (size_t layer = 0; layer < scene->layer_count; layer++) {
        place_layer(map, scene, layer);
    }
    return map;
}

static uint32_t sum_hidden(const struct cfs_scene *scene)
{
    g_autoptr(assembly) map = assemble(scene);
    for (size_t at = 0; at < scene->layer_count * map->width * map->height; at++) {
        if (map->origins[at].piece) {
            map->origins[at].piece->cells[map->origins[at].cell] = 0;
        }
    }
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cfs_append(bytes, (struct cfs_span){(const uint8_t *)map->layout->str, map->layout->len});
    for (guint i = 0; i < map->pieces->len; i++) {
        const struct piece *piece = map->pieces->pdata[i];
        for (uint32_t cell = 0; cell < cell_count(piece); cell++) {
            cfs_append_int(bytes, sizeof(uint32_t), CFS_LITTLE_ENDIAN, piece->cells[cell]);
        }
    }
    return cfs_span_crc32(cfs_span_of_array(bytes));
}

char *cfs_tiled_parts_property(const struct cfs_scene *scene)
{
    uint32_t width = 0, height = 0;
    cfs_scene_measure(scene, &width, &height);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (size_t layer = 0; layer < scene->layer_count; layer++) {
        g_autofree uint32_t *tiles = cfs_scene_tiles(scene, layer);
        for (uint32_t at = 0; at < width * height; at++) {
            cfs_append_int(bytes, sizeof(uint32_t), CFS_LITTLE_ENDIAN, tiles[at]);
        }
    }
    return g_strdup_printf("%08x %08x", sum_hidden(scene),
                           cfs_span_crc32(cfs_span_of_array(bytes)));
}

static bool is_unpainted(const struct cfs_scene *scene, const struct cfs_tiled_source *sources,
                         const char *stated)
{
    const cfs_tmx *tmx = sources->tmx;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (size_t layer = 0; layer < scene->layer_count; layer++) {
        for (uint32_t at = 0; at < tmx->width * tmx->height; at++) {
            uint32_t gid = sources[layer].layer->gids[at];
            const struct cfs_tmx_tileset *tileset = gid ? cfs_tmx_tileset_of(tmx, gid) : NULL;
            cfs_append_int(bytes, sizeof(uint32_t), CFS_LITTLE_ENDIAN,
                           tileset ? gid - tileset->first_gid : CFS_NO_TILE);
        }
    }
    g_autofree char *sum = g_strdup_printf(" %08x", cfs_span_crc32(cfs_span_of_array(bytes)));
    return g_str_has_suffix(stated, sum);
}

/* A cell that is shown twice must be the same in both places. If the one that differs from the
 * image won, saving the same file again would take the edit back. */
static bool read_place(const assembly *map, const struct cfs_tiled_source *source, uint32_t at,
                       struct origin origin, GError **error)
{
    uint32_t x = at % map->width, y = at / map->width;
    struct piece *piece = origin.piece;
    if (!piece) {
        return source->layer->gids[at] == 0 ||
               cfs_fail(error, CFS_ERROR_INVALID,
                        "layer \"%s\" at %u,%u: no part of the map lies there; erase the tile",
                        source->layer->name, x, y);
    }
    uint32_t cell = piece->cells[origin.cell];
    if (!cfs_tiled_read_cell(source, x, y, &cell, error)) {
        return false;
    }
    uint32_t *first = &piece->read_at[origin.cell];
    if (*first != 0 && cell != piece->cells[origin.cell]) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "layer \"%s\" at %u,%u: this cell of %s is also at %u,%u; paint both alike",
                        source->layer->name, x, y, piece->asset->path, (*first - 1) % map->width,
                        (*first - 1) / map->width);
    }
    *first = *first ? *first : at + 1;
    piece->is_changed |= cell != piece->cells[origin.cell];
    piece->cells[origin.cell] = cell;
    return true;
}

static bool paint_pieces(const struct cfs_scene *scene, bool is_painted,
                         const struct cfs_tiled_source *sources, cfs_changes *changes,
                         GError **error)
{
    g_autoptr(assembly) map = assemble(scene);
    const cfs_tmx *tmx = sources->tmx;
    if (tmx->width != map->width || tmx->height != map->height) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "the map is %ux%u, but its parts make it %ux%u; undo the resize, and resize %s instead",
            tmx->width, tmx->height, map->width, map->height, scene->layers[0].grid->path);
    }
    const struct origin *origin = map->origins;
    for (size_t layer = 0; layer < scene->layer_count; layer++) {
        for (uint32_t at = 0; at < map->width * map->height; at++) {
            if (!read_place(map, &sources[layer], at, *origin++, error)) {
                return false;
            }
        }
    }
    for (guint i = 0; i < map->pieces->len; i++) {
        const struct piece *piece = map->pieces->pdata[i];
        if (!is_painted && !piece->is_changed) {
            continue;
        }
        if (!cfs_grid_change(piece->asset, piece->grid.width, piece->grid.height, piece->cells,
                             changes, error)) {
            return false;
        }
        ((struct cfs_change *)changes->pdata[changes->len - 1])->yields = !is_painted;
    }
    return true;
}

bool cfs_tiled_apply_parts(const struct cfs_scene *scene, const struct cfs_tiled_source *sources,
                           cfs_changes *changes, GError **error)
{
    const char *stated = cfs_tmx_property(sources->tmx->properties, CFS_TILED_PARTS);
    g_autofree char *sum = g_strdup_printf("%08x ", sum_hidden(scene));
    bool is_painted = !stated || !is_unpainted(scene, sources, stated);
    if (!stated || g_str_has_prefix(stated, sum)) {
        return paint_pieces(scene, is_painted, sources, changes, error);
    }
    return !is_painted ||
           cfs_fail(error, CFS_ERROR_STALE,
                    "the map's parts are not those that this file was made from; reload it, or "
                    "remove its property " CFS_TILED_PARTS " to paint them as they are now");
}
