#include "cartfs/games/som/art.h"

#include "cartfs/draw/diagram.h"
#include "cartfs/games/som/header.h"
#include "cartfs/games/som/layers.h"
#include "cartfs/games/som/triggers.h"

enum {
    COLUMNS = 16,
    ROW_COLOURS = 15, /* a palette set leaves out colour 0 of each row, and all of row 0 */
};

enum {
    HEADER_GRAPHICS = 0,
    HEADER_DISPLAY = 5,
    HEADER_NUMBER_MASK = 0x3F,
    BACKDROPS = 0x80107, /* the backdrop colour of the first display setup */
    DISPLAY_SIZE = 9,

    GRAPHICS_BANK = 0xC0000,
    RECORD_SIZE = 3, /* a word, then the number of units minus 1 */
    RECORD_INDEX = 0x1FFF,
    RECORD_FORM_SHIFT = 13,
};

/* How a graphics record's tiles are stored, indexed by the top three bits of its word. */
static const struct form {
    uint8_t pool;
    uint8_t unit; /* bytes; a record's index and count are in these units */
    struct cfs_pixel_format pixels;
} forms[] = {
    {0, 16, {CFS_PIXELS_PLANAR, 2, 0}}, {0, 16, {CFS_PIXELS_PLANAR, 2, 8}},
    {0, 16, {CFS_PIXELS_PLANAR, 2, 4}}, {0, 16, {CFS_PIXELS_PLANAR, 2, 12}},
    {1, 24, {CFS_PIXELS_PLANAR, 3, 0}}, {1, 24, {CFS_PIXELS_PLANAR, 3, 8}},
    {2, 32, {CFS_PIXELS_PLANAR, 4, 0}}, {3, 64, {CFS_PIXELS_PLANAR, 4, 0}},
};

/* A tileset's context is the ROM and the header of the map that it is drawn for. */
static uint32_t header_number(const struct cfs_tileset *tileset, size_t field)
{
    return cfs_span_u8(cfs_asset_content(tileset->context.asset), field) & HEADER_NUMBER_MASK;
}

/* A graphics set is a list of records, each of which takes a run of 8x8 tiles from a pool. */
static const struct cfs_pixel_format *read_tile(const struct cfs_tileset *tileset, uint32_t number,
                                                uint8_t bytes[CFS_LARGEST_TILE])
{
    struct cfs_span rom = tileset->context.bytes;
    uint32_t set = header_number(tileset, HEADER_GRAPHICS);
    uint32_t at = GRAPHICS_BANK + cfs_span_le16(rom, CFS_SOM_GRAPHICS_SETS + 2 * set);
    uint32_t end = GRAPHICS_BANK + cfs_span_le16(rom, CFS_SOM_GRAPHICS_SETS + 2 * set + 2);
    for (; at + RECORD_SIZE <= end; at += RECORD_SIZE) {
        uint32_t word = cfs_span_le16(rom, at);
        const struct form *form = &forms[word >> RECORD_FORM_SHIFT];
        uint32_t size = cfs_tile_size(&form->pixels);
        uint32_t count = (cfs_span_u8(rom, at + 2) + 1U) * form->unit / size;
        if (number < count) {
            uint32_t pool =
                cfs_span_int(rom, CFS_SOM_GRAPHICS_POOLS + 3U * form->pool, 3, CFS_LITTLE_ENDIAN);
            uint32_t start = pool + (word & RECORD_INDEX) * form->unit + number * size;
            /* Some sets read past the ROM's end, where the console mirrors its start. */
            for (uint32_t i = 0; i < size; i++) {
                bytes[i] = cfs_span_u8(rom, (start + i) % CFS_SOM_MAX_SIZE % rom.size);
            }
            return &form->pixels;
        }
        number -= count;
    }
    return NULL;
}

/* The palette set is read from the ROM, since a header can name one that is not an asset. */
static void set_colours(const struct cfs_tileset *tileset, struct cfs_colour *colours)
{
    struct cfs_span rom = tileset->context.bytes;
    uint32_t backdrop = BACKDROPS + header_number(tileset, HEADER_DISPLAY) * DISPLAY_SIZE;
    colours[CFS_BACKDROP] = cfs_palette_colour(CFS_COLOURS_BGR555, cfs_span_from(rom, backdrop), 0);
    uint32_t set = cfs_som_header_palette(cfs_asset_content(tileset->context.asset));
    struct cfs_span palette = cfs_span_from(rom, cfs_som_palette_offset(set));
    for (size_t i = 0; i < CFS_SOM_PALETTE_SIZE / 2; i++) {
        colours[(1 + i / ROW_COLOURS) * CFS_PALETTE_ROW + 1 + i % ROW_COLOURS] =
            cfs_palette_colour(CFS_COLOURS_BGR555, palette, i);
    }
}

static char *name_tile(const struct cfs_tileset *tileset, uint32_t tile)
{
    const struct cfs_som *som = tileset->context.catalog->detail;
    struct cfs_span header = cfs_asset_content(tileset->context.asset);
    uint32_t number = cfs_som_header_tileset(header);
    uint32_t in_set = tileset->metatiles.first + tile;
    if (number >= som->tileset_count || tile >= tileset->count) {
        return NULL;
    }
    if (som->doors[number][in_set]) {
        return g_strdup("door");
    }
    if (in_set % CFS_SOM_HALF_TILES + cfs_som_header_trigger_tiles(header) >= CFS_SOM_HALF_TILES) {
        return g_strdup("trigger");
    }
    return cfs_som_is_solid(som, tileset->context.bytes, number, in_set) ? g_strdup("solid") : NULL;
}

/* Both halves of the tileset that a map's header names. */
static struct cfs_tileset tileset_of(struct cfs_span rom, const cfs_catalog *catalog,
                                     const struct cfs_asset *header)
{
    const struct cfs_som *som = catalog->detail;
    uint32_t number = cfs_som_header_tileset(cfs_asset_content(header));
    return (struct cfs_tileset){
        .tile_width = CFS_SOM_TILE_SIDE,
        .tile_height = CFS_SOM_TILE_SIDE,
        .count = CFS_SOM_TILESET_TILES,
        .columns = COLUMNS,
        .metatiles.format = &cfs_snes_entry,
        .metatiles.asset = number < CFS_SOM_TILESET_COUNT ? som->tilesets[number] : NULL,
        .read_tile = read_tile,
        .set_colours = set_colours,
        .tile_name = name_tile,
        .context = {catalog, header, rom},
    };
}

/* The half of the tileset that a layer uses. `layer` is 0 or 1. */
static struct cfs_tileset half_of(struct cfs_tileset tileset, size_t layer)
{
    struct cfs_span header = cfs_asset_content(tileset.context.asset);
    bool second = cfs_som_header_second_half(header, layer);
    tileset.metatiles.first = second ? CFS_SOM_HALF_TILES : 0;
    tileset.count = CFS_SOM_HALF_TILES;
    g_snprintf(tileset.name, sizeof tileset.name, "tileset-%02u%c", cfs_som_header_tileset(header),
               second ? 'b' : 'a');
    return tileset;
}

/* The map as a new game shows it. It is as large as layer 1, where it has that. */
static cfs_picture *draw_map(const struct cfs_scene *scene, GError **error)
{
    const struct cfs_som *som = scene->sheet.context.catalog->detail;
    g_auto(cfs_som_layer) front = cfs_som_layer_compose(som, scene->asset->slot, 0);
    g_auto(cfs_som_layer) back = cfs_som_layer_compose(som, scene->asset->slot, 1);
    const cfs_som_layer *size = front.tiles ? &front : &back;
    cfs_picture *picture =
        cfs_tileset_new_picture(&scene->sheet, MAX(size->width, 1), MAX(size->height, 1), error);
    /* Back to front: the low-priority tiles of both layers, then their high-priority tiles. */
    for (size_t pass = 0; picture && pass < 4; pass++) {
        size_t index = 1 - pass % 2;
        const cfs_som_layer *layer = index == 0 ? &front : &back;
        struct cfs_tileset tileset = half_of(scene->sheet, index);
        tileset.metatiles.hides_high_priority = pass < 2;
        tileset.metatiles.hides_low_priority = pass >= 2;
        cfs_tileset_draw(&tileset, layer->tiles, layer->width, layer->height, picture->canvas);
    }
    return picture;
}

static const char *const layer_names[CFS_SOM_LAYERS] = {"layer1", "layer2"};

static void list_parts(const struct cfs_scene *scene, size_t layer, GArray *parts)
{
    const struct cfs_som *som = scene->sheet.context.catalog->detail;
    size_t index = scene->layers[layer].name == layer_names[1];
    for (struct cfs_som_shown shown = cfs_som_shown_begin(som, scene->asset->slot, index);
         cfs_som_shown_next(&shown);) {
        struct cfs_layer_part part = {shown.piece, shown.at.x, shown.at.y};
        g_array_append_val(parts, part);
    }
}

static void add_map(cfs_scenes *scenes, const struct cfs_som_map *map, struct cfs_tileset tileset)
{
    const cfs_catalog *catalog = tileset.context.catalog;
    struct cfs_scene *scene = cfs_scenes_add(scenes, map->header, "map");
    scene->sheet = tileset;
    scene->draw = draw_map;
    scene->list_parts = list_parts;
    for (size_t index = CFS_SOM_LAYERS; index-- > 0;) {
        struct cfs_som_shown first = cfs_som_shown_begin(catalog->detail, map->header->slot, index);
        if (cfs_som_shown_next(&first)) {
            scene->layers[scene->layer_count++] =
                (struct cfs_layer){.name = layer_names[index],
                                   .grid = first.piece,
                                   .tileset = half_of(tileset, index)};
        }
    }
    cfs_scene_add_objects(scene, (struct cfs_object_layer){.name = "doors",
                                                           .shape = &cfs_som_exit_shape,
                                                           .asset = map->triggers,
                                                           .catalog = catalog});
    cfs_scene_add_objects(scene, (struct cfs_object_layer){.name = "objects",
                                                           .shape = &cfs_som_object_shape,
                                                           .asset = map->header,
                                                           .catalog = catalog});
}

/* A piece or a tileset names no graphics, so it is drawn with those of the first map to use it. */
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
    struct cfs_cursor list = {.span = cfs_asset_content(map->placements)};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        if (!uses->pieces[at.piece].header) {
            uses->pieces[at.piece].header = map->header;
            uses->pieces[at.piece].layer = cfs_som_placement_layer(&at);
        }
    }
}

static void add_piece(cfs_scenes *scenes, const struct cfs_asset *piece, struct cfs_tileset tileset)
{
    struct cfs_scene *scene = cfs_scenes_add_map(scenes, piece, tileset);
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
            add_map(scenes, map, tileset_of(rom, catalog, map->header));
        }
    }
    for (size_t id = 0; id < CFS_SOM_PIECE_COUNT; id++) {
        const struct cfs_som_slot *slot = &som->slots[id];
        const struct cfs_asset *header = uses.pieces[id].header;
        if (slot->role == CFS_SOM_ROLE_PIECE && cfs_scenes_want(scenes, slot->piece)) {
            add_piece(scenes, slot->piece,
                      header ? half_of(tileset_of(rom, catalog, header), uses.pieces[id].layer)
                             : cfs_diagram_tileset("tiles", CFS_SOM_HALF_TILES));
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
            struct cfs_palette palette = {som->palettes[i], CFS_COLOURS_BGR555};
            cfs_scenes_add_palette(scenes, palette, ROW_COLOURS);
        }
    }
}

const struct cfs_art cfs_som_art = {list};
