#include "cartfs/games/smk/art.h"

#include "cartfs/games/smk/layout.h"
#include "cartfs/games/smk/overlay.h"

enum {
    TILE_SIDE = 8,
    COLUMNS = 16,
    PATTERN_THEME = 1, /* patterns use the shared tiles, so any theme would do */
};

/* A tileset's `sources`. */
enum {
    THEME_TILES,
    SHARED_TILES,
    ROM,
};

#define PATTERN_PATH "common/overlay-patterns/%02u.bin"

static void paint(const struct cfs_tileset *tileset, uint32_t tile, struct cfs_canvas canvas)
{
    struct cfs_span tiles = tileset->sources[THEME_TILES];
    if (tile >= CFS_SMK_THEME_TILES &&
        !cfs_smk_rom_of(tileset->catalog)->patched[CFS_SMK_PATCH_TILESETS]) {
        tiles = tileset->sources[SHARED_TILES];
        tile -= CFS_SMK_THEME_TILES;
    }
    uint8_t base = cfs_span_u8(tiles, tile);
    struct cfs_span pixels = cfs_span_from(tiles, CFS_SMK_TILES + (size_t)tile * CFS_SMK_TILE_SIZE);
    for (uint32_t y = 0; y < TILE_SIDE; y++) {
        for (uint32_t x = 0; x < TILE_SIDE; x++) {
            uint8_t pixel = cfs_packed_pixel(pixels, x, y);
            cfs_canvas_plot(canvas, x, y, pixel ? pixel | base : CFS_BACKDROP);
        }
    }
}

static struct cfs_tileset tileset_of(const cfs_catalog *catalog, uint32_t theme)
{
    struct cfs_tileset tileset = {
        .tile_width = TILE_SIDE,
        .tile_height = TILE_SIDE,
        .count = CFS_SMK_TILES,
        .columns = COLUMNS,
        .paint = paint,
        .colour = cfs_tileset_colour_15_bits,
        .sources[SHARED_TILES] = cfs_art_content(cfs_catalog_find(catalog, "common/tileset.bin")),
        .catalog = catalog,
    };
    g_snprintf(tileset.name, sizeof tileset.name, "theme-%u", theme);
    if (theme < CFS_SMK_THEMES) {
        tileset.palette = cfs_art_content(cfs_smk_theme_asset(catalog, theme, "palette"));
        tileset.sources[THEME_TILES] =
            cfs_art_content(cfs_smk_theme_asset(catalog, theme, "tileset"));
    }
    return tileset;
}

/* As in the game, the stamp's class says how many bytes to take, whatever the pattern's own size,
 * and what passes the right edge goes on in the next row. */
static void apply_stamp(const struct cfs_tileset *tileset, struct cfs_smk_stamp stamp,
                        uint32_t *tiles)
{
    const struct cfs_asset *pattern = cfs_art_find(tileset->catalog, PATTERN_PATH, stamp.pattern);
    if (!pattern || !pattern->content) {
        return;
    }
    for (uint32_t i = 0; i < stamp.width * stamp.height; i++) {
        uint32_t at = (stamp.y + i / stamp.width) * CFS_SMK_MAP_SIDE + stamp.x + i % stamp.width;
        uint8_t tile = cfs_span_u8(tileset->sources[ROM], pattern->stored.offset + i);
        if (at < CFS_SMK_MAP_SIZE && tile != CFS_SMK_PATTERN_GAP) {
            tiles[at] = tile;
        }
    }
}

static cfs_picture *draw_track(const struct cfs_scene *scene, GError **error)
{
    const struct cfs_tileset *tileset = &scene->layers[0].tileset;
    g_autofree uint32_t *tiles = g_new(uint32_t, CFS_SMK_MAP_SIZE);
    for (size_t i = 0; i < CFS_SMK_MAP_SIZE; i++) {
        tiles[i] = cfs_span_u8(cfs_asset_content(scene->asset), i);
    }
    struct cfs_span overlay =
        cfs_art_content(cfs_smk_track_asset(tileset->catalog, scene->asset->slot, "overlay"));
    struct cfs_smk_stamp stamp;
    for (size_t i = 0; cfs_smk_read_stamp(overlay, i, &stamp); i++) {
        apply_stamp(tileset, stamp, tiles);
    }
    cfs_picture *picture =
        cfs_tileset_new_picture(tileset, CFS_SMK_MAP_SIDE, CFS_SMK_MAP_SIDE, error);
    if (picture) {
        cfs_tileset_draw(tileset, tiles, CFS_SMK_MAP_SIDE, CFS_SMK_MAP_SIDE, picture->canvas);
    }
    return picture;
}

static uint32_t pattern_tile(uint32_t cell)
{
    return cell == CFS_SMK_PATTERN_GAP ? CFS_NO_TILE : cell;
}

static const char *put_pattern_tile(uint32_t *cell, uint32_t tile)
{
    *cell = tile == CFS_NO_TILE ? CFS_SMK_PATTERN_GAP : tile;
    return NULL;
}

static const struct cfs_coding pattern_coding = {
    .last_tile = CFS_SMK_PATTERN_GAP - 1,
    .may_be_empty = true,
    .tile_of = pattern_tile,
    .put = put_pattern_tile,
};

static void list(const struct cfs_image *image, const cfs_catalog *catalog, cfs_scenes *scenes)
{
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        const struct cfs_asset *map = cfs_smk_track_asset(catalog, track, "map");
        struct cfs_span theme = cfs_art_content(cfs_smk_track_asset(catalog, track, "theme"));
        if (map) {
            struct cfs_tileset tileset = tileset_of(catalog, cfs_span_u8(theme, 0) / 2U);
            tileset.sources[ROM] = image->parts[0];
            cfs_scenes_add_map(scenes, map, NULL, tileset)->draw = draw_track;
        }
    }
    for (uint32_t theme = 0; theme < CFS_SMK_THEMES; theme++) {
        struct cfs_tileset tileset = tileset_of(catalog, theme);
        cfs_scenes_add_sheet(scenes, cfs_smk_theme_asset(catalog, theme, "tileset"), tileset);
        cfs_scenes_add_sheet(scenes, cfs_smk_theme_asset(catalog, theme, "palette"),
                             cfs_tileset_of_swatches(tileset.palette, COLUMNS, tileset.colour));
    }
    struct cfs_tileset shared = tileset_of(catalog, PATTERN_THEME);
    for (uint32_t number = 0; number < CFS_SMK_PATTERNS; number++) {
        g_autofree char *path = g_strdup_printf(PATTERN_PATH, number);
        const struct cfs_asset *pattern = cfs_catalog_find(catalog, path);
        if (pattern) {
            cfs_scenes_add_map(scenes, pattern, NULL, shared)->layers[0].coding = &pattern_coding;
        }
    }
}

const struct cfs_art cfs_smk_art = {list};
