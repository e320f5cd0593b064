#include "cartfs/games/fe/art.h"

#include "cartfs/games/fe/format.h"
#include "cartfs/games/fe/layout.h"
#include "cartfs/games/schematic.h"

enum {
    TILE_SIDE = 8,
    METATILE_SIDE = 2 * TILE_SIDE,
    COLUMNS = 32,
    ROW_COLOURS = 16,

    CORNER_TILE = 0x3FF,
    CORNER_MIRRORED = 1 << 10,
    CORNER_UPSIDE_DOWN = 1 << 11,
};

/* A tileset's `sources`. */
enum {
    CONFIG,
    FIRST_TILES,
    SECOND_TILES,
};

/* The second tileset loads over the first, as far as it reaches. */
static struct cfs_span pixels_of(const struct cfs_tileset *tileset, size_t tile)
{
    size_t at = tile * CFS_FE_TILE_SIZE;
    struct cfs_span second = tileset->sources[SECOND_TILES];
    return at >= CFS_FE_TILESET2_START && at - CFS_FE_TILESET2_START < second.size
               ? cfs_span_from(second, at - CFS_FE_TILESET2_START)
               : cfs_span_from(tileset->sources[FIRST_TILES], at);
}

static void paint_corner(const struct cfs_tileset *tileset, uint32_t corner,
                         struct cfs_canvas canvas)
{
    struct cfs_span pixels = pixels_of(tileset, corner & CORNER_TILE);
    uint32_t base = (corner >> CFS_FE_CORNER_ROW_SHIFT) * ROW_COLOURS;
    for (uint32_t y = 0; y < TILE_SIDE; y++) {
        for (uint32_t x = 0; x < TILE_SIDE; x++) {
            uint8_t pixel =
                cfs_packed_pixel(pixels, corner & CORNER_MIRRORED ? TILE_SIDE - 1 - x : x,
                                 corner & CORNER_UPSIDE_DOWN ? TILE_SIDE - 1 - y : y);
            cfs_canvas_plot(canvas, x, y, pixel ? (uint8_t)(base + pixel) : CFS_BACKDROP);
        }
    }
}

static void paint_metatile(const struct cfs_tileset *tileset, uint32_t tile,
                           struct cfs_canvas canvas)
{
    struct cfs_span corners =
        cfs_span_from(tileset->sources[CONFIG], (size_t)tile * CFS_FE_METATILE_SIZE);
    for (uint32_t i = 0; i < 4 && tile < CFS_FE_METATILES && corners.size > 0; i++) {
        paint_corner(
            tileset, cfs_span_le16(corners, 2 * i),
            cfs_canvas_part(canvas, i % 2 * TILE_SIDE, i / 2 * TILE_SIDE, TILE_SIDE, TILE_SIDE));
    }
}

/* The community's pictures multiply each channel by 8, and its tools match colours exactly. */
static void colour_swatches(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    cfs_tileset_colour_15_bits(tileset, colours);
    for (size_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        colours[i].red &= 0xF8;
        colours[i].green &= 0xF8;
        colours[i].blue &= 0xF8;
    }
}

static void colour_map(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    colour_swatches(tileset, colours);
    colours[CFS_BACKDROP] = (struct cfs_colour){.alpha = UINT8_MAX};
}

/* Only a tile config says which colours a tile has. */
static void colour_greys(const struct cfs_tileset *tileset G_GNUC_UNUSED,
                         struct cfs_colour *colours)
{
    for (uint32_t i = 0; i < ROW_COLOURS; i++) {
        uint8_t level = (uint8_t)(i * UINT8_MAX / (ROW_COLOURS - 1));
        colours[i] = (struct cfs_colour){level, level, level, UINT8_MAX};
    }
}

static struct cfs_tileset bare_tiles(struct cfs_span tiles)
{
    return (struct cfs_tileset){
        .tile_width = TILE_SIDE,
        .tile_height = TILE_SIDE,
        .count = (uint32_t)MAX(tiles.size / CFS_FE_TILE_SIZE, 1),
        .columns = COLUMNS,
        .paint = paint_corner,
        .colour = colour_greys,
        .sources[FIRST_TILES] = tiles,
    };
}

static struct cfs_span content_of(const struct cfs_fe_layout *layout, uint32_t chapter,
                                  enum cfs_fe_role role)
{
    return cfs_art_content(cfs_fe_chapter_asset(layout, chapter, role));
}

static struct cfs_tileset metatiles(const struct cfs_fe_layout *layout, uint32_t chapter)
{
    struct cfs_tileset tileset = {
        .tile_width = METATILE_SIDE,
        .tile_height = METATILE_SIDE,
        .count = CFS_FE_METATILES,
        .columns = COLUMNS,
        .paint = paint_metatile,
        .colour = colour_map,
        .palette = content_of(layout, chapter, CFS_FE_ROLE_PALETTE),
        .sources = {[CONFIG] = content_of(layout, chapter, CFS_FE_ROLE_CONFIG),
                    [FIRST_TILES] = content_of(layout, chapter, CFS_FE_ROLE_TILESET),
                    [SECOND_TILES] = content_of(layout, chapter, CFS_FE_ROLE_TILESET2)},
    };
    struct cfs_span entry = cfs_asset_content(layout->entries[chapter]);
    g_snprintf(tileset.name, sizeof tileset.name, "%02X%02X%02X%02X",
               cfs_fe_index(layout, entry, CFS_FE_ROLE_TILESET),
               cfs_fe_index(layout, entry, CFS_FE_ROLE_TILESET2),
               cfs_fe_index(layout, entry, CFS_FE_ROLE_PALETTE),
               cfs_fe_index(layout, entry, CFS_FE_ROLE_CONFIG));
    return tileset;
}

static uint32_t tile_of(uint32_t cell)
{
    return cell / CFS_FE_CELL_STEP;
}

static const char *put(uint32_t *cell, uint32_t tile)
{
    *cell = tile * CFS_FE_CELL_STEP;
    return NULL;
}

static const struct cfs_coding coding = {
    .last_tile = CFS_FE_METATILES - 1,
    .tile_of = tile_of,
    .put = put,
};

/* But for the first, these tell tmx2ea where a build should put the map. */
static const char *const base_properties[] = {
    "Main",  "ChapterID",    "ObjectType", "ObjectType1", "ObjectType2", "PaletteID", "TileConfig",
    "MapID", "MapChangesID", "Anims",      "Anims1",      "Anims2",      NULL,
};

static void set_map(struct cfs_scene *scene, const struct cfs_asset *map,
                    struct cfs_tileset tileset, const struct cfs_asset *changes)
{
    scene->asset = map;
    scene->layers[0] = (struct cfs_layer){"Main", map, &coding, tileset};
    scene->layer_count = 1;
    scene->patches =
        (struct cfs_patches){changes && changes->content ? changes : NULL, base_properties};
}

static void add_slots(const struct cfs_fe_layout *layout, uint32_t index, GHashTable *named,
                      cfs_scenes *scenes)
{
    static const enum cfs_fe_list lists[] = {CFS_FE_MAPS, CFS_FE_TILESETS, CFS_FE_PALETTES};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const struct cfs_fe_slot *slot = layout->slots[lists[i]][index];
        if (!slot || !slot->asset || slot->list != lists[i]) {
            continue;
        }
        struct cfs_span content = cfs_asset_content(slot->asset);
        if (slot->list == CFS_FE_TILESETS) {
            cfs_scenes_add_sheet(scenes, slot->asset, bare_tiles(content));
        } else if (slot->list == CFS_FE_PALETTES) {
            cfs_scenes_add_sheet(scenes, slot->asset,
                                 cfs_tileset_of_swatches(content, ROW_COLOURS, colour_swatches));
        } else if (!g_hash_table_contains(named, slot->asset)) {
            struct cfs_tileset numbers = cfs_schematic_tileset("metatiles", CFS_FE_METATILES);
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
            struct cfs_tileset tileset = metatiles(layout, chapter);
            g_hash_table_add(named, (gpointer)map);
            cfs_scenes_add(scenes, entry, "tileset")->sheet = tileset;
            set_map(cfs_scenes_add(scenes, entry, "map"), map, tileset,
                    cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_CHANGES));
        }
    }
    for (uint32_t index = 0; index < CFS_FE_SLOT_LIMIT; index++) {
        add_slots(layout, index, named, scenes);
    }
}

const struct cfs_art cfs_fe_art = {list};
