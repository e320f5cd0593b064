#include "cartfs/games/fe/art.h"

#include "cartfs/draw/diagram.h"
#include "cartfs/games/fe/format.h"
#include "cartfs/games/fe/kinds.h"
#include "cartfs/games/fe/levels.h"

enum {
    COLUMNS = 32
};

static const struct cfs_pixel_format pixels = {.layout = CFS_PIXELS_PACKED, .depth = 4};

/* The community's pictures multiply each channel by 8, and its tools match colours exactly. */
static struct cfs_palette palette_of(const struct cfs_asset *asset)
{
    return (struct cfs_palette){asset, CFS_COLOURS_BGR555_TIMES_8};
}

/* The game shows black wherever a pixel is transparent. */
static void set_black_backdrop(const struct cfs_tileset *tileset G_GNUC_UNUSED,
                               struct cfs_colour *colours)
{
    colours[CFS_BACKDROP] = (struct cfs_colour){.alpha = UINT8_MAX};
}

static void set_greys(const struct cfs_tileset *tileset G_GNUC_UNUSED, struct cfs_colour *colours)
{
    for (uint32_t i = 0; i < CFS_PALETTE_ROW; i++) {
        uint8_t level = (uint8_t)(i * UINT8_MAX / (CFS_PALETTE_ROW - 1));
        colours[i] = (struct cfs_colour){level, level, level, UINT8_MAX};
    }
}

/* The tiles of a tileset that the game loads `offset` bytes into video memory. */
static struct cfs_tile_source source_of(const struct cfs_asset *asset, uint32_t offset)
{
    uint32_t size = cfs_round_up((uint32_t)cfs_asset_content(asset).size, CFS_FE_TILE_SIZE);
    return (struct cfs_tile_source){asset, offset / CFS_FE_TILE_SIZE, size / CFS_FE_TILE_SIZE};
}

/* A tileset's 8x8 tiles. They are grey, since only a tile config gives a tile its palette row. */
static struct cfs_tileset bare_tiles(const struct cfs_asset *asset)
{
    return (struct cfs_tileset){
        .tile_width = CFS_TILE_SIDE,
        .tile_height = CFS_TILE_SIDE,
        .count = (uint32_t)MAX(cfs_asset_content(asset).size / CFS_FE_TILE_SIZE, 1),
        .columns = COLUMNS,
        .pixels = pixels,
        .sources = {source_of(asset, 0)},
        .set_colours = set_greys,
    };
}

/* The sheet to paint on has the first palette row of a chapter that uses it, as the community's
 * sheets do. */
static struct cfs_tileset tiles_to_paint(const struct cfs_fe_layout *layout,
                                         const struct cfs_asset *asset)
{
    struct cfs_tileset tileset = bare_tiles(asset);
    for (enum cfs_fe_role role = CFS_FE_ROLE_TILESET; role <= CFS_FE_ROLE_TILESET2; role++) {
        g_autoptr(GPtrArray) palettes = cfs_fe_partners(layout, asset, role, CFS_FE_ROLE_PALETTE);
        if (palettes->len > 0 && !tileset.palette.asset) {
            tileset.palette = palette_of(palettes->pdata[0]);
            tileset.set_colours = NULL;
        }
    }
    return tileset;
}

/* Terrain 0 is what the metatiles that nobody drew have, so it gives no name. */
static char *name_terrain(const struct cfs_tileset *tileset, uint32_t tile)
{
    struct cfs_span config = cfs_asset_content(tileset->metatiles.asset);
    uint8_t terrain =
        tile < CFS_FE_METATILES ? cfs_span_u8(config, CFS_FE_CONFIG_TERRAINS + tile) : 0;
    return terrain ? g_strdup(cfs_fe_terrain_name(terrain)) : NULL;
}

static struct cfs_tileset metatiles(const cfs_catalog *catalog, uint32_t chapter)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    struct cfs_tileset tileset = {
        .tile_width = 2 * CFS_TILE_SIDE,
        .tile_height = 2 * CFS_TILE_SIDE,
        .count = CFS_FE_METATILES,
        .columns = COLUMNS,
        .pixels = pixels,
        .sources = {source_of(cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_TILESET), 0),
                    source_of(cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_TILESET2),
                              CFS_FE_TILESET2_START)},
        .metatiles = {.format = &cfs_gba_entry,
                      .asset = cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_CONFIG)},
        .palette = palette_of(cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_PALETTE)),
        .set_colours = set_black_backdrop,
        .tile_name = name_terrain,
        .context = {.catalog = catalog, .asset = layout->entries[chapter]},
    };
    g_autofree char *name = cfs_fe_art_name(layout, chapter);
    g_strlcpy(tileset.name, name, sizeof tileset.name);
    return tileset;
}

static const struct cfs_coding coding = {.last_tile = CFS_FE_METATILES - 1,
                                         .step = CFS_FE_CELL_STEP};

/* "Main" marks the main layer. The others tell tmx2ea where a build should put the map. */
static const char *const main_properties[] = {
    "Main",  "ChapterID",    "ObjectType", "ObjectType1", "ObjectType2", "PaletteID", "TileConfig",
    "MapID", "MapChangesID", "Anims",      "Anims1",      "Anims2",      NULL,
};

static void set_art_properties(struct cfs_scene *scene, const struct cfs_fe_layout *layout,
                               struct cfs_span entry)
{
    static const struct {
        const char *name;
        enum cfs_fe_role role;
    } properties[CFS_ART_PROPERTY_LIMIT] = {
        {"ObjectType", CFS_FE_ROLE_TILESET},   {"ObjectType1", CFS_FE_ROLE_TILESET},
        {"ObjectType2", CFS_FE_ROLE_TILESET2}, {"PaletteID", CFS_FE_ROLE_PALETTE},
        {"TileConfig", CFS_FE_ROLE_CONFIG},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        scene->art_properties[i] = (struct cfs_art_property){
            properties[i].name, cfs_fe_index(layout, entry, properties[i].role)};
    }
}

static bool add_map_changes(const struct cfs_scene *scene, const cfs_rows *records,
                            cfs_changes *changes, GError **error)
{
    const struct cfs_tileset *tileset = &scene->layers[0].tileset;
    return cfs_fe_add_map_changes(tileset->context.catalog, tileset->context.asset, records,
                                  changes, error);
}

static void set_map(struct cfs_scene *scene, const struct cfs_asset *map,
                    struct cfs_tileset tileset, const struct cfs_asset *changes)
{
    scene->asset = map;
    scene->layers[0] = (struct cfs_layer){"Main", map, &coding, tileset};
    scene->layer_count = 1;
    scene->map_changes = changes && changes->content ? changes : NULL;
    scene->main_properties = main_properties;
}

/* Adds the tileset, palette or map that has this index. `named` holds the maps that chapters use,
 * which are drawn with their chapters instead. */
static void add_slots(const struct cfs_fe_layout *layout, uint32_t index, GHashTable *named,
                      cfs_scenes *scenes)
{
    static const enum cfs_fe_list lists[] = {CFS_FE_MAPS, CFS_FE_TILESETS, CFS_FE_PALETTES};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const struct cfs_fe_slot *slot = layout->slots[lists[i]][index];
        if (!slot || !slot->asset || slot->list != lists[i]) {
            continue;
        }
        if (slot->list == CFS_FE_TILESETS) {
            cfs_scenes_add_sheet(scenes, slot->asset, bare_tiles(slot->asset));
            cfs_scenes_add_tiles(scenes, slot->asset, tiles_to_paint(layout, slot->asset));
        } else if (slot->list == CFS_FE_PALETTES) {
            cfs_scenes_add_palette(scenes, palette_of(slot->asset), CFS_PALETTE_ROW);
        } else if (!g_hash_table_contains(named, slot->asset)) {
            struct cfs_tileset numbers = cfs_diagram_tileset("metatiles", CFS_FE_METATILES);
            numbers.columns = COLUMNS;
            set_map(cfs_scenes_add(scenes, slot->asset, NULL), slot->asset, numbers, NULL);
        }
    }
}

static void list(const struct cfs_image *image G_GNUC_UNUSED, const cfs_catalog *catalog,
                 cfs_scenes *scenes)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (uint32_t chapter = 0; chapter < layout->chapter_count; chapter++) {
        const struct cfs_asset *entry = layout->entries[chapter];
        const struct cfs_asset *map = cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_MAP);
        if (map) {
            struct cfs_tileset tileset = metatiles(catalog, chapter);
            g_hash_table_add(named, (gpointer)map);
            cfs_scenes_add(scenes, entry, "tileset")->sheet = tileset;
            struct cfs_scene *scene = cfs_scenes_add(scenes, entry, "map");
            set_map(scene, map, tileset,
                    cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_CHANGES));
            scene->add_map_changes = add_map_changes;
            set_art_properties(scene, layout, cfs_asset_content(entry));
        }
    }
    for (uint32_t index = 0; index < CFS_FE_SLOT_LIMIT; index++) {
        add_slots(layout, index, named, scenes);
    }
}

const struct cfs_art cfs_fe_art = {list};
