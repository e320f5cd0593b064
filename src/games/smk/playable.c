#include "cartfs/games/smk/playable.h"

#include "cartfs/games/smk/ai.h"

enum {
    KARTS = 8,
    KART_SPACING = 24, /* pixels down from one kart to the next, which is in the other column */
};

static bool covers(const GArray *area, int64_t cell_x, int64_t cell_y)
{
    uint32_t shape = cfs_row_value(area, CFS_SMK_AI_SHAPE);
    int64_t across =
        (cell_x - cfs_row_value(area, CFS_SMK_AI_X)) * (cfs_smk_runs_left(shape) ? -1 : 1);
    int64_t down = (cell_y - cfs_row_value(area, CFS_SMK_AI_Y)) * (cfs_smk_runs_up(shape) ? -1 : 1);
    return across >= 0 && down >= 0 && down < cfs_row_value(area, CFS_SMK_AI_HEIGHT) &&
           across + (cfs_smk_is_triangle(shape) ? down : 0) < cfs_row_value(area, CFS_SMK_AI_WIDTH);
}

static bool is_in_an_area(const cfs_rows *areas, int x, int y)
{
    for (guint i = 0; x >= 0 && i < areas->len; i++) {
        if (covers(cfs_rows_at(areas, i), x / CFS_SMK_CELL_PIXELS, y / CFS_SMK_CELL_PIXELS)) {
            return true;
        }
    }
    return false;
}

void cfs_smk_check_start(const cfs_catalog *catalog, const struct cfs_asset *asset,
                         GPtrArray *warnings)
{
    const struct cfs_asset *start = cfs_smk_track_asset(catalog, asset->slot, "start");
    const struct cfs_asset *ai = cfs_smk_track_asset(catalog, asset->slot, "ai");
    if (asset->slot >= CFS_SMK_RACES || !start->content || !ai->content) {
        return;
    }
    g_autoptr(cfs_rows) areas = cfs_rows_split(ai, cfs_asset_content(ai));
    struct cfs_span words = cfs_asset_content(start);
    for (int kart = 0; kart < KARTS; kart++) {
        int x = cfs_span_le16(words, 0) + kart % 2 * (int16_t)cfs_span_le16(words, 4);
        int y = cfs_span_le16(words, 2) + kart * KART_SPACING;
        if (!is_in_an_area(areas, x, y)) {
            cfs_warn(warnings,
                     "kart %d starts at x %d, y %d, which is in no area of %s, so the computer has "
                     "no heading there",
                     kart + 1, x, y, ai->path);
            return;
        }
    }
}

/* NULL if the track's theme byte names none. */
static const struct cfs_asset *tileset_of(const cfs_catalog *catalog, uint32_t track)
{
    struct cfs_span byte = cfs_asset_content(cfs_smk_track_asset(catalog, track, "theme"));
    return byte.size > 0 && byte.data[0] % 2 == 0 && byte.data[0] / 2 < CFS_SMK_THEMES
               ? cfs_smk_theme_asset(catalog, byte.data[0] / 2U, "tileset")
               : NULL;
}

/* The game draws a missing tile from whatever was in RAM. */
static void check_tiles(const cfs_catalog *catalog, uint32_t track, GPtrArray *warnings)
{
    const struct cfs_asset *map = cfs_smk_track_asset(catalog, track, "map");
    const struct cfs_asset *tileset = tileset_of(catalog, track);
    if (!tileset || !tileset->content) {
        return;
    }
    struct cfs_span tiles = cfs_asset_content(map);
    size_t count = cfs_smk_tile_count(cfs_asset_content(tileset));
    for (size_t i = 0; i < tiles.size; i++) {
        if (tiles.data[i] >= count && tiles.data[i] < CFS_SMK_THEME_TILES) {
            cfs_warn(warnings,
                     "tile 0x%02x at x %zu, y %zu (offset 0x%zx) is past the %zu tiles of %s "
                     "and will be drawn as garbage in %s",
                     tiles.data[i], i % CFS_SMK_MAP_SIDE, i / CFS_SMK_MAP_SIDE, i, count,
                     tileset->path, cfs_smk_track_slugs[track]);
            return;
        }
    }
}

void cfs_smk_check_track_tiles(const cfs_catalog *catalog, const struct cfs_asset *asset,
                               GPtrArray *warnings)
{
    check_tiles(catalog, asset->slot, warnings);
}

void cfs_smk_check_theme_tiles(const cfs_catalog *catalog, const struct cfs_asset *tileset,
                               GPtrArray *warnings)
{
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        if (tileset_of(catalog, track) == tileset) {
            check_tiles(catalog, track, warnings);
        }
    }
}
