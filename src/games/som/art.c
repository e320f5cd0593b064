#include "cartfs/games/som/art.h"

#include "cartfs/games/schematic.h"
#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/som.h"

enum {
    CHARACTER_SIDE = 8,
    TILE_SIDE = 2 * CHARACTER_SIDE,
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
    struct cfs_span words =
        cfs_span_from(tileset->sources[WORDS], (size_t)tile * CFS_SOM_TILE_SIZE);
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
    const struct cfs_som *som = catalog->detail;
    uint32_t number = cfs_som_header_tileset(header);
    const struct cfs_asset *words = number < CFS_SOM_TILESET_COUNT ? som->tilesets[number] : NULL;
    return (struct cfs_tileset){
        .tile_width = TILE_SIDE,
        .tile_height = TILE_SIDE,
        .count = CFS_SOM_TILESET_TILES,
        .columns = COLUMNS,
        .paint = paint,
        .colour = colour,
        .palette = cfs_span_slice(rom, cfs_som_palette_offset(cfs_som_header_palette(header)),
                                  CFS_SOM_PALETTE_SIZE),
        .sources = {[ROM] = rom, [HEADER] = header, [WORDS] = cfs_art_content(words)},
        .catalog = catalog,
    };
}

/* The half of it that a layer sees. Layers count from 0 here. */
static struct cfs_tileset half_of(struct cfs_tileset tileset, size_t layer)
{
    struct cfs_span header = tileset.sources[HEADER];
    bool second = cfs_som_header_second_half(header, layer);
    size_t size = (size_t)CFS_SOM_HALF_TILES * CFS_SOM_TILE_SIZE;
    tileset.sources[WORDS] = cfs_span_slice(tileset.sources[WORDS], second ? size : 0, size);
    tileset.count = CFS_SOM_HALF_TILES;
    g_snprintf(tileset.name, sizeof tileset.name, "tileset-%02u%c", cfs_som_header_tileset(header),
               second ? 'b' : 'a');
    return tileset;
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
            place(&layers[cfs_som_placement_layer(&at)], &at, piece);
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

/* A piece or a tileset has no colours of its own, so it gets those of the first map that uses it.
 */
struct first_uses {
    struct {
        const struct cfs_asset *header; /* NULL if no map lists the piece */
        size_t layer;
    } pieces[CFS_SOM_PIECE_COUNT];
    const struct cfs_asset *tilesets[CFS_SOM_TILESET_MASK + 1];
};

static void note_uses(struct first_uses *uses, const struct cfs_som_map *map)
{
    uint32_t tileset = cfs_som_header_tileset(cfs_asset_content(map->header));
    if (!uses->tilesets[tileset]) {
        uses->tilesets[tileset] = map->header;
    }
    struct cfs_cursor list = {.span = cfs_art_content(map->placements)};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        if (!uses->pieces[at.piece].header) {
            uses->pieces[at.piece].header = map->header;
            uses->pieces[at.piece].layer = cfs_som_placement_layer(&at);
        }
    }
}

static void add_piece(cfs_scenes *scenes, const struct cfs_asset *piece, struct cfs_tileset tileset)
{
    struct cfs_scene *scene = cfs_scenes_add_map(scenes, piece, NULL, tileset);
    g_autofree char *folder = scene->stem;
    scene->stem = g_strconcat(folder, "/map", NULL);
}

static void list(const struct cfs_image *image, const cfs_catalog *catalog, cfs_scenes *scenes)
{
    const struct cfs_som *som = catalog->detail;
    struct cfs_span rom = image->parts[0];
    struct first_uses uses = {0};
    for (const struct cfs_som_map *map = som->maps; map < som->maps + CFS_SOM_MAP_COUNT; map++) {
        if (map->header) {
            note_uses(&uses, map);
        }
        if (cfs_scenes_want(scenes, map->header)) {
            struct cfs_scene *scene = cfs_scenes_add(scenes, map->header, "map");
            scene->sheet = tileset_of(rom, catalog, map->header);
            scene->draw = draw_map;
        }
    }
    for (size_t id = 0; id < CFS_SOM_PIECE_COUNT; id++) {
        const struct cfs_som_slot *slot = &som->slots[id];
        const struct cfs_asset *header = uses.pieces[id].header;
        if (slot->role == CFS_SOM_ROLE_PIECE && cfs_scenes_want(scenes, slot->piece)) {
            add_piece(scenes, slot->piece,
                      header ? half_of(tileset_of(rom, catalog, header), uses.pieces[id].layer)
                             : cfs_schematic_tileset("tiles", CFS_SOM_HALF_TILES));
        }
    }
    for (size_t i = 0; i < CFS_SOM_TILESET_COUNT; i++) {
        if (uses.tilesets[i] && cfs_scenes_want(scenes, som->tilesets[i])) {
            cfs_scenes_add_sheet(scenes, som->tilesets[i],
                                 tileset_of(rom, catalog, uses.tilesets[i]));
        }
    }
    for (size_t i = 0; i < CFS_SOM_PALETTE_COUNT; i++) {
        if (cfs_scenes_want(scenes, som->palettes[i])) {
            cfs_scenes_add_sheet(scenes, som->palettes[i],
                                 cfs_tileset_of_swatches(cfs_asset_content(som->palettes[i]),
                                                         ROW_COLOURS, cfs_tileset_colour_15_bits));
        }
    }
}

const struct cfs_art cfs_som_art = {list};
