/* A theme's packed graphics. Where each may move is set by what Epic Edit's next save keeps. */
#include "cartfs/games/smk/parts.h"
#include "cartfs/games/smk/playable.h"

enum {
    GHOST_VALLEY = 0,
    MARIO_CIRCUIT = 1,

    PALETTE_SIZE = 512,
    FULL_TILESET_SIZE = CFS_SMK_TILES * (1 + CFS_SMK_TILE_SIZE),
    LAYOUT_SIZE = 1536,
    BACKGROUND_TILE_SIZE = 16,
    BACKGROUND_TILES_KEPT = 48,
    BACKGROUND_LIMIT = 0x800, /* they unpack to 7F:C800, and the next stream to 7F:D000 */
    OBJECTS_LIMIT = 0x4000,

    SHARED_TILES_ADDRESS = 0x29, /* operands, from the region's tileset loader */
    SHARED_TILES_BANK = 0x2C,
    GHOST_ADDRESS = 3, /* from the region's operands, which begin with the bank */
};

static bool validate_tileset(const cfs_catalog *catalog, const struct cfs_asset *asset,
                             struct cfs_span content, GPtrArray *warnings, GError **error)
{
    size_t count = cfs_smk_tile_count(content);
    size_t most = cfs_smk_property_count(catalog, asset->slot);
    if (content.size == cfs_asset_content(asset).size) {
        return true;
    }
    if (count > CFS_SMK_THEME_TILES) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "%zu tiles are more than the %d that the game loads; remove some, or save "
                        "the ROM once in Epic Edit, which makes that %d",
                        count, CFS_SMK_THEME_TILES, CFS_SMK_TILES);
    }
    if (count == 0 || content.size % CFS_SMK_TILE_SIZE != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%zu bytes are no tileset; give %d palette bytes, then %d bytes a tile",
                        content.size, CFS_SMK_TILES, CFS_SMK_TILE_SIZE);
    }
    if (count > most) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "with %zu tiles this theme's properties would run off their table, and "
                        "Epic Edit would refuse the ROM; keep to %zu, or save the ROM once in Epic "
                        "Edit",
                        count, most);
    }
    size_t own = cfs_asset_content(cfs_smk_theme_asset(catalog, asset->slot, "properties")).size;
    if (count > own) {
        cfs_warn(warnings, "tiles from 0x%02zx on take their properties from the next theme", own);
    }
    return true;
}

static bool validate_background(const cfs_catalog *catalog G_GNUC_UNUSED,
                                const struct cfs_asset *asset, struct cfs_span content,
                                GPtrArray *warnings, GError **error)
{
    if (content.size == cfs_asset_content(asset).size) {
        return true;
    }
    if (content.size == 0 || content.size % BACKGROUND_TILE_SIZE != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%zu bytes are no whole tiles; give %d for each",
                        content.size, BACKGROUND_TILE_SIZE);
    }
    if (content.size > BACKGROUND_TILES_KEPT * BACKGROUND_TILE_SIZE) {
        cfs_warn(warnings, "Epic Edit keeps only the first %d of these %zu tiles",
                 BACKGROUND_TILES_KEPT, content.size / BACKGROUND_TILE_SIZE);
    }
    return true;
}

#define STOCK_PLACEMENT(why)                                                                       \
    {                                                                                              \
        .reuse = CFS_REUSE_SELF, .bank_size = CFS_SMK_BANK, .allowed = {0, CFS_SMK_STOCK_SIZE},    \
        .why_confined = (why)                                                                      \
    }

static const struct cfs_kind tileset_kind = {
    .noun = "tileset",
    .chain = {.outer = &cfs_codec_lz5},
    .placement = STOCK_PLACEMENT("it may not move past 512 KiB, or Epic Edit's next save would "
                                 "write a ROM that it cannot open; simplify it, or save the ROM "
                                 "once in Epic Edit, which lifts this limit"),
    .length = CFS_LENGTH_FREE,
    .max_size = FULL_TILESET_SIZE,
    .validate = validate_tileset,
    .cross_check = cfs_smk_check_theme_tiles,
};

static const struct cfs_kind full_tileset_kind = {
    .noun = "tileset",
    .chain = {.outer = &cfs_codec_lz5},
    .placement = CFS_SMK_PLACEMENT(CFS_REUSE_SELF),
    .size = FULL_TILESET_SIZE,
};

static const struct cfs_kind shared_tileset_kind = {
    .noun = "tileset",
    .chain = {.outer = &cfs_codec_lz5},
    .placement = {.reuse = CFS_REUSE_SELF,
                  .bank_size = CFS_SMK_BANK,
                  .why_immovable =
                      "Epic Edit reads the shared tiles only at the start of their bank"},
    .max_size = FULL_TILESET_SIZE,
};

static const struct cfs_kind palette_kind = {
    .noun = "palette",
    .shape = CFS_SHAPE_OF_COLOURS,
    .chain = {.outer = &cfs_codec_lz5},
    .placement = CFS_SMK_PLACEMENT(CFS_REUSE_SELF),
    .size = PALETTE_SIZE,
};

static const struct cfs_kind objects_kind = {
    .noun = "object graphics",
    .chain = {.outer = &cfs_codec_lz5},
    .placement = STOCK_PLACEMENT(
        "it may not move past 512 KiB, where Epic Edit's next save would "
        "erase it; simplify it, or grow a track map, which then moves and frees its space"),
    .max_size = OBJECTS_LIMIT,
};

static const struct cfs_kind background_kind = {
    .noun = "background tiles",
    .chain = {.outer = &cfs_codec_lz5},
    .placement = CFS_SMK_PLACEMENT(CFS_REUSE_SELF),
    .length = CFS_LENGTH_FREE,
    .max_size = BACKGROUND_LIMIT,
    .validate = validate_background,
};

static const struct cfs_kind layout_kind = {
    .noun = "background layout",
    .chain = {.outer = &cfs_codec_lz5},
    .placement = CFS_SMK_PLACEMENT(CFS_REUSE_SELF),
    .size = LAYOUT_SIZE,
};

#define THEME_TABLE(name_, leaf, kind_)                                                            \
    {                                                                                              \
        .name = (name_), .naming = CFS_SMK_THEME_FILE(leaf), .kind = &(kind_),                     \
        .count = CFS_SMK_THEMES, .pointer = CFS_SMK_LONG_POINTER,                                  \
    }

static const struct cfs_table tilesets = THEME_TABLE("tilesets", "tileset", tileset_kind);
static const struct cfs_table full_tilesets = THEME_TABLE("tilesets", "tileset", full_tileset_kind);
static const struct cfs_table palettes = THEME_TABLE("palettes", "palette", palette_kind);
static const struct cfs_table objects = THEME_TABLE("objects", "objects", objects_kind);
static const struct cfs_table backgrounds =
    THEME_TABLE("background-tiles", "background-tiles", background_kind);
static const struct cfs_table layouts =
    THEME_TABLE("background-layouts", "background-layout", layout_kind);

/* For a stream that the game's code has a second pointer to. Epic Edit would not update that
 * pointer if the stream moved, so it is left as it is and the stock bytes are never reused. */
static void keep_stock_bytes(cfs_catalog *catalog, struct cfs_asset *asset)
{
    cfs_scan_copy_placement(catalog, asset)->reuse = CFS_REUSE_NONE;
}

/* Bowser Castle's stock tileset has no end mark, so it unpacks on through the title music. Only
 * the bytes before the music are its own. Where the music's place is not known, an incomplete
 * last tile shows that the stream runs on, and then none of it may be overwritten. */
static void stop_at_music(cfs_catalog *catalog, struct cfs_asset *tileset)
{
    struct cfs_extent music = cfs_smk_rom_of(catalog)->region->title_music;
    if (cfs_extent_overlaps(tileset->stored, music) && tileset->stored.offset < music.offset) {
        tileset->stored = cfs_extent_between(tileset->stored.offset, music.offset);
        cfs_scan_copy_placement(catalog, tileset)->why_confined =
            "the stock stream runs on through the title music, which "
            "unpacks as noise after the last tile; cut the file after "
            "its real tiles, which in the stock game is at 3200 bytes";
    } else if (music.length == 0 && cfs_asset_content(tileset).size % CFS_SMK_TILE_SIZE != 0) {
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, tileset->stored,
                       "data into which a tileset runs on");
    }
}

/* The code that animates Ghost Valley's background has its own pointer to the tiles. */
static void add_ghost_location(cfs_catalog *catalog, const struct cfs_image *image,
                               struct cfs_asset *tiles)
{
    uint32_t bank = cfs_smk_rom_of(catalog)->region->ghost_operands;
    uint32_t address = bank + GHOST_ADDRESS;
    const char *label = "Ghost Valley's background pointer in code";
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, (struct cfs_extent){bank, 1}, label);
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, (struct cfs_extent){address, 2}, label);
    if (cfs_smk_follow_operands(image->parts[0], address, bank) == tiles->stored.offset) {
        cfs_scan_pointer_location(
            catalog, tiles, (struct cfs_pointer_location){address, CFS_SMK_LONG_POINTER, bank, 0});
    }
}

static void scan_shared_tiles(cfs_catalog *catalog, const struct cfs_image *image)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    uint32_t loader = rom->region->tileset_loader;
    struct cfs_asset *tiles =
        cfs_smk_scan_record(catalog, image, "common/tileset.bin", &shared_tileset_kind,
                            cfs_smk_follow_operands(image->parts[0], loader + SHARED_TILES_ADDRESS,
                                                    loader + SHARED_TILES_BANK));
    if (rom->has_foreign_tilesets) {
        tiles->read_only = "a hack has changed the code that says where the shared tiles lie, so "
                           "these bytes may be something else";
    }
}

void cfs_smk_scan_themes(cfs_catalog *catalog, const struct cfs_image *image)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    bool full = rom->patched[CFS_SMK_PATCH_TILESETS];
    for (uint32_t theme = 0; theme < CFS_SMK_THEMES; theme++) {
        struct cfs_asset *tileset = cfs_smk_scan_slot(
            catalog, image, full ? &full_tilesets : &tilesets, CFS_SMK_TABLE_TILESETS, theme);
        struct cfs_asset *palette =
            cfs_smk_scan_slot(catalog, image, &palettes, CFS_SMK_TABLE_PALETTES, theme);
        struct cfs_asset *background =
            cfs_smk_scan_slot(catalog, image, &backgrounds, CFS_SMK_TABLE_BACKGROUNDS, theme);
        cfs_smk_scan_slot(catalog, image, &layouts, CFS_SMK_TABLE_LAYOUTS, theme);
        cfs_smk_scan_slot(catalog, image, &objects, CFS_SMK_TABLE_OBJECT_GRAPHICS, theme);

        stop_at_music(catalog, tileset);
        if (theme == GHOST_VALLEY) {
            keep_stock_bytes(catalog, palette); /* the logo screen's too */
            keep_stock_bytes(catalog, background);
            add_ghost_location(catalog, image, background);
        } else if (theme == MARIO_CIRCUIT) {
            keep_stock_bytes(catalog, tileset);
        }
    }
    if (rom->region->title_music.length > 0) {
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, rom->region->title_music, "title music");
    }
    if (!full) {
        scan_shared_tiles(catalog, image);
    }
}
