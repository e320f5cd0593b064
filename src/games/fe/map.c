/* Chapter maps and their limits. */
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/exchange.h"
#include "cartfs/games/fe/kinds.h"
#include "cartfs/games/review.h"

enum {
    MINIMAP_WIDTH = 60,
    MINIMAP_HEIGHT = 62,
};

static bool check_size(const struct cfs_grid *map, const struct cfs_grid *old, GPtrArray *warnings,
                       GError **error)
{
    bool resized = map->width != old->width || map->height != old->height;
    if (resized && (map->width == 0 || map->height == 0)) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "a %ux%u map has no cells; put its width in byte 0 and its height in byte 1",
            map->width, map->height);
    }
    uint32_t ram = cfs_fe_map_ram(map->width, map->height);
    const struct cfs_review review = {warnings, error,
                                      ram <= cfs_fe_map_ram(old->width, old->height)};
    if (ram > CFS_FE_MAP_RAM &&
        !cfs_review_reject_as(&review, CFS_ERROR_TOO_BIG,
                              "a %ux%u map needs %u bytes of work RAM, and the game has %d; keep "
                              "(width + 6) x (height + 4) within that",
                              map->width, map->height, ram, CFS_FE_MAP_RAM)) {
        return false;
    }
    if (resized && (map->width < CFS_FE_SCREEN_WIDTH || map->height < CFS_FE_SCREEN_HEIGHT)) {
        cfs_warn(warnings, "a %ux%u map does not fill the %dx%d screen", map->width, map->height,
                 CFS_FE_SCREEN_WIDTH, CFS_FE_SCREEN_HEIGHT);
    }
    if (map->width > MINIMAP_WIDTH || map->height > MINIMAP_HEIGHT) {
        cfs_warn(warnings, "the minimap may misdraw a %ux%u map; it is made for %dx%d at most",
                 map->width, map->height, MINIMAP_WIDTH, MINIMAP_HEIGHT);
    }
    return true;
}

static bool check_cells(const struct cfs_grid *map, const struct cfs_grid *old, GPtrArray *warnings,
                        GError **error)
{
    bool warned = false;
    for (uint32_t i = 0; i < map->width * map->height; i++) {
        uint32_t x = i % map->width;
        uint32_t y = i / map->width;
        uint32_t cell = cfs_grid_cell(map, x, y);
        const struct cfs_review review = {warnings, error, cell == cfs_grid_cell(old, x, y)};
        if (cfs_fe_is_cell(cell) || (review.known && warned)) {
            continue;
        }
        if (!cfs_review_reject(&review,
                               "the cell at %u,%u (offset 0x%x) is 0x%04x, which names no "
                               "metatile; " CFS_FE_CELL_ADVICE,
                               x, y, CFS_FE_MAP_CELLS + i * CFS_FE_CELL_SIZE, cell)) {
            return false;
        }
        warned = true;
    }
    return true;
}

static bool validate_map(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                         struct cfs_span content, GPtrArray *warnings, GError **error)
{
    struct cfs_grid map = cfs_grid_of(asset, content);
    struct cfs_grid old = cfs_asset_grid(asset);
    if (!check_size(&map, &old, warnings, error) || !check_cells(&map, &old, warnings, error)) {
        return false;
    }
    const struct cfs_fe_slot *slot = asset->detail;
    if (slot->uses > 0 && (map.width < old.width || map.height < old.height)) {
        cfs_warn(
            warnings,
            "the map shrinks from %ux%u to %ux%u; see that no unit or event is left outside it",
            old.width, old.height, map.width, map.height);
    }
    return true;
}

/* A hack may have raised the RAM limit, so a map of any size that two bytes can state is read. */
const struct cfs_kind cfs_fe_map_kind = {
    .noun = "map",
    .shape = {.type = CFS_SHAPE_GRID, .grid = {.cell_width = CFS_FE_CELL_SIZE, .size_width = 1}},
    .chain = {.outer = &cfs_codec_gba_lz77},
    .placement = CFS_FE_PLACEMENT(4),
    .length = CFS_LENGTH_STATED,
    .max_size = CFS_FE_MAP_CELLS + CFS_FE_CELL_SIZE * UINT8_MAX * UINT8_MAX,
    .exchanges = cfs_fe_map_exchanges,
    .validate = validate_map,
    .cross_check = cfs_fe_changes_cross_check,
};
