#include "cartfs/games/smk/art.h"

#include "cartfs/games/smk/layers.h"
#include "cartfs/games/smk/overlay.h"
#include "cartfs/games/smk/parts.h"

enum {
    COLUMNS = 16,
    PATTERN_THEME = 1, /* patterns use the shared tiles, so any theme would do */
};

/* The slot of a tileset's palette is its theme. */
static char *name_tile(const struct cfs_tileset *tileset, uint32_t tile)
{
    uint32_t theme = tileset->palette.asset ? tileset->palette.asset->slot : CFS_SMK_THEMES;
    return g_strdup(cfs_smk_property_name(tileset->context.catalog, theme, tile));
}

static struct cfs_tileset tileset_of(const cfs_catalog *catalog, uint32_t theme)
{
    struct cfs_tileset tileset = {
        .tile_width = CFS_TILE_SIDE,
        .tile_height = CFS_TILE_SIDE,
        .count = CFS_SMK_TILES,
        .columns = COLUMNS,
        .pixels = {.layout = CFS_PIXELS_PACKED, .depth = 4},
        .row_table_size = CFS_SMK_TILES,
        .tile_name = name_tile,
        .context.catalog = catalog,
    };
    g_snprintf(tileset.name, sizeof tileset.name, "theme-%u", theme);
    if (theme < CFS_SMK_THEMES) {
        tileset.palette = (struct cfs_palette){cfs_smk_theme_asset(catalog, theme, "palette"),
                                               CFS_COLOURS_BGR555};
        tileset.sources[0] = (struct cfs_tile_source){
            cfs_smk_theme_asset(catalog, theme, "tileset"), 0, CFS_SMK_TILES};
    }
    if (!cfs_smk_rom_of(catalog)->patched[CFS_SMK_PATCH_TILESETS]) {
        tileset.sources[1] =
            (struct cfs_tile_source){cfs_catalog_find(catalog, "common/tileset.bin"),
                                     CFS_SMK_THEME_TILES, CFS_SMK_TILES - CFS_SMK_THEME_TILES};
    }
    return tileset;
}

/* Copies an overlay pattern into the track's tiles as the game does. The stamp's size class, not
 * the pattern's own size, says how many bytes of the ROM to read. A stamp that crosses the right
 * edge continues in the next row. */
static void apply_stamp(const struct cfs_tileset *tileset, struct cfs_smk_stamp stamp,
                        uint32_t *tiles)
{
    const struct cfs_asset *pattern =
        cfs_art_find(tileset->context.catalog, CFS_SMK_PATTERN_PATH, stamp.pattern);
    if (!pattern || !pattern->content) {
        return;
    }
    for (uint32_t i = 0; i < stamp.width * stamp.height; i++) {
        uint32_t at = (stamp.y + i / stamp.width) * CFS_SMK_MAP_SIDE + stamp.x + i % stamp.width;
        uint8_t tile = cfs_span_u8(tileset->context.bytes, pattern->stored.offset + i);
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
    struct cfs_span overlay = cfs_asset_content(
        cfs_smk_track_asset(tileset->context.catalog, scene->asset->slot, "overlay"));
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

static const struct cfs_coding pattern_coding = {
    .last_tile = CFS_SMK_PATTERN_GAP - 1,
    .may_be_empty = true,
    .empty_cell = CFS_SMK_PATTERN_GAP,
};

/* From the bottom up, so that in Tiled the large areas do not cover the small objects. */
static void add_objects(struct cfs_scene *scene, const cfs_catalog *catalog, uint32_t track)
{
    const struct {
        const char *name, *file;
        const struct cfs_object_shape *shape;
    } layers[] = {
        {"ai", "ai", &cfs_smk_ai_objects},
        {"lap line", "lap-line", &cfs_smk_lap_line_objects},
        {"overlay", "overlay", &cfs_smk_overlay_objects},
        {"obstacles", "objects", &cfs_smk_obstacle_objects},
        {"start", "start",
         track < CFS_SMK_RACES ? &cfs_smk_race_start_objects : &cfs_smk_battle_start_objects},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        const struct cfs_asset *asset = cfs_art_find(catalog, "tracks/%02u-%s/%s.bin", track,
                                                     cfs_smk_track_slugs[track], layers[i].file);
        cfs_scene_add_objects(scene, (struct cfs_object_layer){layers[i].name, layers[i].shape,
                                                               asset, catalog, NULL});
    }
}

/* Tiles whose palette is chosen where they are used, and which are therefore shown in grey. */
static void add_planar_tiles(cfs_scenes *scenes, const struct cfs_asset *asset, uint8_t depth)
{
    struct cfs_tileset grey = {.columns = COLUMNS, .pixels = {CFS_PIXELS_PLANAR, depth, 0}};
    cfs_scenes_add_tiles(scenes, asset, grey);
}

static void list(const struct cfs_image *image, const cfs_catalog *catalog, cfs_scenes *scenes)
{
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        const struct cfs_asset *map = cfs_smk_track_asset(catalog, track, "map");
        struct cfs_span theme = cfs_asset_content(cfs_smk_track_asset(catalog, track, "theme"));
        if (map) {
            struct cfs_tileset tileset = tileset_of(catalog, cfs_span_u8(theme, 0) / 2U);
            tileset.context.bytes = image->parts[0];
            struct cfs_scene *scene = cfs_scenes_add_map(scenes, map, tileset);
            scene->draw = draw_track;
            add_objects(scene, catalog, track);
        }
    }
    for (uint32_t theme = 0; theme < CFS_SMK_THEMES; theme++) {
        struct cfs_tileset tileset = tileset_of(catalog, theme);
        cfs_scenes_add_sheet(scenes, tileset.sources[0].asset, tileset);
        cfs_scenes_add_tiles(scenes, tileset.sources[0].asset, tileset);
        cfs_scenes_add_palette(scenes, tileset.palette, COLUMNS);
        add_planar_tiles(scenes, cfs_smk_theme_asset(catalog, theme, "background-tiles"), 2);
        add_planar_tiles(scenes, cfs_smk_theme_asset(catalog, theme, "objects"), 4);
    }
    struct cfs_tileset shared = tileset_of(catalog, PATTERN_THEME);
    cfs_scenes_add_tiles(scenes, shared.sources[1].asset, shared);
    for (uint32_t number = 0; number < CFS_SMK_PATTERNS; number++) {
        g_autofree char *path = g_strdup_printf(CFS_SMK_PATTERN_PATH, number);
        const struct cfs_asset *pattern = cfs_catalog_find(catalog, path);
        if (pattern) {
            cfs_scenes_add_map(scenes, pattern, shared)->layers[0].coding = &pattern_coding;
        }
    }
}

const struct cfs_art cfs_smk_art = {list};
