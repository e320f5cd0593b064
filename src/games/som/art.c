#include "cartfs/games/som/art.h"

#include "cartfs/games/schematic.h"
#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/som.h"

enum {
    CHARACTER_SIDE = 8,
    TILE_SIDE = 2 * CHARACTER_SIDE,
    TILE_SIZE = 8, /* four words, in reading order */
    COLUMNS = 16,
    ROW_COLOURS = 15, /* a palette set leaves out colour 0 of each row, and all of row 0 */

    WORD_CHARACTER = 0x3FF,
    WORD_ROW_SHIFT = 10,
    WORD_IN_FRONT = 1 << 13,
    WORD_MIRRORED = 1 << 14,
    WORD_UPSIDE_DOWN = 1 << 15,
};

enum {
    HEADER_GRAPHICS = 0,
    HEADER_DISPLAY = 5,
    HEADER_NUMBER_MASK = 0x3F,
    BACKDROPS = 0x80107, /* a word in each display setup */
    DISPLAY_SIZE = 9,

    GRAPHICS_BANK = 0xC0000,
    RECORD_SIZE = 3, /* a word, then how many units to take, less 1 */
    RECORD_INDEX = 0x1FFF,
    RECORD_FORM_SHIFT = 13,
    CHARACTER_SIZE = 32,
};

/* A tileset's `sources`. */
enum {
    ROM,
    HEADER,
    WORDS,
};

/* Its `variant`: which corners it leaves out. */
enum {
    SKIP_BACK = 1,
    SKIP_FRONT = 2,
};

/* How a graphics record's units are stored, by the top three bits of its word. */
static const struct form {
    uint8_t pool;
    uint8_t unit;   /* bytes */
    uint8_t planes; /* those that are stored */
    uint8_t ones;   /* a bit for each other plane that is all ones */
} forms[] = {
    {0, 16, 2, 0}, {0, 16, 2, 8}, {0, 16, 2, 4}, {0, 16, 2, 12},
    {1, 24, 3, 0}, {1, 24, 3, 8}, {2, 32, 4, 0}, {3, 64, 4, 0},
};

struct character {
    const struct form *form; /* NULL if the set has no such character */
    uint32_t offset;
};

static struct character find_character(struct cfs_span rom, uint32_t set, uint32_t number)
{
    uint32_t at = GRAPHICS_BANK + cfs_span_le16(rom, CFS_SOM_GRAPHICS_SETS + 2 * set);
    uint32_t end = GRAPHICS_BANK + cfs_span_le16(rom, CFS_SOM_GRAPHICS_SETS + 2 * set + 2);
    for (; at + RECORD_SIZE <= end; at += RECORD_SIZE) {
        uint32_t word = cfs_span_le16(rom, at);
        const struct form *form = &forms[word >> RECORD_FORM_SHIFT];
        uint32_t size = MIN(form->unit, CHARACTER_SIZE);
        uint32_t count = (cfs_span_u8(rom, at + 2) + 1U) * form->unit / size;
        if (number < count) {
            uint32_t pool =
                cfs_span_int(rom, CFS_SOM_GRAPHICS_POOLS + 3U * form->pool, 3, CFS_LITTLE_ENDIAN);
            return (struct character){form,
                                      pool + (word & RECORD_INDEX) * form->unit + number * size};
        }
        number -= count;
    }
    return (struct character){NULL, 0};
}

/* Planes come in pairs, a row of one then a row of the other; a lone third has its rows together.
 * Some sets read past the image's end, where the console sees its start again. */
static uint32_t pixel_of(struct cfs_span rom, struct character character, uint32_t x, uint32_t y)
{
    uint32_t pixel = character.form->ones;
    for (uint32_t plane = 0; plane < character.form->planes; plane++) {
        bool lone = plane == 2 && character.form->planes == 3;
        uint32_t at = character.offset + plane / 2 * 16 + (lone ? y : 2 * y + plane % 2);
        uint32_t row = cfs_span_u8(rom, at % CFS_SOM_MAX_SIZE % rom.size);
        pixel |= (row >> (7 - x) & 1) << plane;
    }
    return pixel;
}

static void paint_corner(const struct cfs_tileset *tileset, uint32_t word, struct cfs_canvas canvas)
{
    struct cfs_span rom = tileset->sources[ROM];
    uint32_t set = cfs_span_u8(tileset->sources[HEADER], HEADER_GRAPHICS) & HEADER_NUMBER_MASK;
    struct character character = find_character(rom, set, word & WORD_CHARACTER);
    uint32_t base = (word >> WORD_ROW_SHIFT & 7) * (ROW_COLOURS + 1);
    for (uint32_t y = 0; character.form && y < CHARACTER_SIDE; y++) {
        for (uint32_t x = 0; x < CHARACTER_SIDE; x++) {
            uint32_t pixel =
                pixel_of(rom, character, word & WORD_MIRRORED ? CHARACTER_SIDE - 1 - x : x,
                         word & WORD_UPSIDE_DOWN ? CHARACTER_SIDE - 1 - y : y);
            cfs_canvas_plot(canvas, x, y, pixel ? (uint8_t)(base + pixel) : CFS_BACKDROP);
        }
    }
}

static void paint(const struct cfs_tileset *tileset, uint32_t tile, struct cfs_canvas canvas)
{
    struct cfs_span words = cfs_span_from(tileset->sources[WORDS], (size_t)tile * TILE_SIZE);
    for (uint32_t i = 0; i < 4 && words.size > 0; i++) {
        uint32_t word = cfs_span_le16(words, 2 * i);
        if (!(tileset->variant & (word & WORD_IN_FRONT ? SKIP_FRONT : SKIP_BACK))) {
            paint_corner(tileset, word,
                         cfs_canvas_part(canvas, i % 2 * CHARACTER_SIDE, i / 2 * CHARACTER_SIDE,
                                         CHARACTER_SIDE, CHARACTER_SIDE));
        }
    }
}

static void colour(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    uint32_t display = cfs_span_u8(tileset->sources[HEADER], HEADER_DISPLAY) & HEADER_NUMBER_MASK;
    colours[CFS_BACKDROP] = cfs_colour_from_15_bits(
        cfs_span_le16(tileset->sources[ROM], BACKDROPS + display * DISPLAY_SIZE));
    for (size_t i = 0; i < tileset->palette.size / 2; i++) {
        colours[(1 + i / ROW_COLOURS) * (ROW_COLOURS + 1) + 1 + i % ROW_COLOURS] =
            cfs_colour_from_15_bits(cfs_span_le16(tileset->palette, 2 * i));
    }
}

/* Both halves of the tileset that a map's header names. */
static struct cfs_tileset tileset_of(struct cfs_span rom, const cfs_catalog *catalog,
                                     const struct cfs_asset *map)
{
    struct cfs_span header = cfs_asset_content(map);
    uint32_t palette = cfs_span_u8(header, CFS_SOM_HEADER_PALETTE) & CFS_SOM_PALETTE_MASK;
    g_autofree char *path = g_strdup_printf(
        "tilesets/%02u.bin", cfs_span_u8(header, CFS_SOM_HEADER_TILESET) & CFS_SOM_TILESET_MASK);
    const struct cfs_asset *words = cfs_catalog_find(catalog, path);
    return (struct cfs_tileset){
        .tile_width = TILE_SIDE,
        .tile_height = TILE_SIDE,
        .count = CFS_SOM_TILESET_TILES,
        .columns = COLUMNS,
        .paint = paint,
        .colour = colour,
        .palette = cfs_span_slice(rom, CFS_SOM_PALETTES + palette * CFS_SOM_PALETTE_SIZE,
                                  CFS_SOM_PALETTE_SIZE),
        .sources = {[ROM] = rom, [HEADER] = header, [WORDS] = cfs_art_content(words)},
        .catalog = catalog,
        .asset = words,
    };
}

/* The half of it that a layer sees. Layers count from 0 here. */
static struct cfs_tileset half_of(struct cfs_tileset tileset, size_t layer)
{
    uint32_t choice = cfs_span_u8(tileset.sources[HEADER], CFS_SOM_HEADER_TILESET);
    bool second = choice & (unsigned)CFS_SOM_LAYER_1_SECOND_HALF << layer;
    size_t size = (size_t)CFS_SOM_HALF_TILES * TILE_SIZE;
    tileset.sources[WORDS] = cfs_span_slice(tileset.sources[WORDS], second ? size : 0, size);
    tileset.count = CFS_SOM_HALF_TILES;
    g_snprintf(tileset.name, sizeof tileset.name, "tileset-%02u%c", choice & CFS_SOM_TILESET_MASK,
               second ? 'b' : 'a');
    return tileset;
}

static size_t layer_of(const struct cfs_som_placement *placement)
{
    return placement->layer == 2;
}

struct layer {
    uint32_t width, height; /* those of its first piece */
    uint32_t *tiles;        /* NULL until it has one */
};

static void place(struct layer *layer, const struct cfs_som_placement *at,
                  const struct cfs_asset *piece)
{
    struct cfs_grid grid = cfs_grid_of(piece, cfs_asset_content(piece));
    if (!layer->tiles) {
        *layer =
            (struct layer){grid.width, grid.height, g_new0(uint32_t, grid.width * grid.height)};
    }
    for (uint32_t y = at->y; y < MIN(at->y + grid.height, layer->height); y++) {
        for (uint32_t x = at->x; x < MIN(at->x + grid.width, layer->width); x++) {
            layer->tiles[y * layer->width + x] = cfs_grid_cell(&grid, x - at->x, y - at->y);
        }
    }
}

/* The map as a new game shows it, when every event flag is 0. */
static cfs_picture *draw_map(const struct cfs_scene *scene, GError **error)
{
    const struct cfs_som *som = scene->sheet.catalog->detail;
    struct layer layers[2] = {0};
    struct cfs_cursor list = {.span = cfs_art_content(som->maps[scene->asset->slot].placements)};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        const struct cfs_asset *piece = som->slots[at.piece].piece;
        if (at.range >> 4 == 0 && piece && piece->content) {
            place(&layers[layer_of(&at)], &at, piece);
        }
    }
    const struct layer *size = &layers[layers[0].tiles ? 0 : 1];
    cfs_picture *picture =
        cfs_tileset_new_picture(&scene->sheet, MAX(size->width, 1), MAX(size->height, 1), error);
    static const struct {
        size_t layer;
        uint32_t skip;
    } passes[] = {{1, SKIP_FRONT}, {0, SKIP_FRONT}, {1, SKIP_BACK}, {0, SKIP_BACK}};
    for (size_t i = 0; picture && i < G_N_ELEMENTS(passes); i++) {
        const struct layer *layer = &layers[passes[i].layer];
        struct cfs_tileset tileset = half_of(scene->sheet, passes[i].layer);
        tileset.variant = passes[i].skip;
        cfs_tileset_draw(&tileset, layer->tiles, layer->width, layer->height, picture->canvas);
    }
    g_free(layers[0].tiles);
    g_free(layers[1].tiles);
    return picture;
}

/* Adds the piece, unless it is already among those `drawn`. */
static void add_piece(cfs_scenes *scenes, GHashTable *drawn, const struct cfs_asset *piece,
                      struct cfs_tileset tileset)
{
    if (piece && g_hash_table_add(drawn, (gpointer)piece)) {
        struct cfs_scene *scene = cfs_scenes_add_map(scenes, piece, NULL, tileset);
        g_autofree char *folder = scene->stem;
        scene->stem = g_strconcat(folder, "/map", NULL);
    }
}

/* A piece or a tileset has no colours of its own, so it gets those of the first map that uses it.
 */
static void add_map(cfs_scenes *scenes, GHashTable *drawn, const struct cfs_som_map *map,
                    struct cfs_tileset tileset)
{
    const struct cfs_som *som = tileset.catalog->detail;
    struct cfs_scene *scene = cfs_scenes_add(scenes, map->header, "map");
    scene->sheet = tileset;
    scene->draw = draw_map;
    if (g_hash_table_add(drawn, (gpointer)tileset.asset)) {
        cfs_scenes_add_sheet(scenes, tileset.asset, tileset);
    }
    const struct cfs_tileset halves[] = {half_of(tileset, 0), half_of(tileset, 1)};
    struct cfs_cursor list = {.span = cfs_art_content(map->placements)};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        add_piece(scenes, drawn, som->slots[at.piece].piece, halves[layer_of(&at)]);
    }
}

static void list(const struct cfs_image *image, const cfs_catalog *catalog, cfs_scenes *scenes)
{
    const struct cfs_som *som = catalog->detail;
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (const struct cfs_som_map *map = som->maps; map < som->maps + CFS_SOM_MAP_COUNT; map++) {
        if (map->header) {
            add_map(scenes, drawn, map, tileset_of(image->parts[0], catalog, map->header));
        }
    }
    struct cfs_tileset numbers = cfs_schematic_tileset("tiles", CFS_SOM_HALF_TILES);
    for (size_t id = 0; id < CFS_SOM_PIECE_COUNT; id++) {
        add_piece(scenes, drawn, som->slots[id].piece, numbers);
    }
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind->shape.records.fields == &cfs_colour_field) {
            cfs_scenes_add_sheet(scenes, asset,
                                 cfs_tileset_of_swatches(cfs_asset_content(asset), ROW_COLOURS,
                                                         cfs_tileset_colour_15_bits));
        }
    }
}

const struct cfs_art cfs_som_art = {list};
