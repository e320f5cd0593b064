/* What a map is drawn with: tile configs, tilesets and palettes. */
#include "cartfs/draw/png.h"
#include "cartfs/games/fe/exchange.h"
#include "cartfs/games/fe/format.h"
#include "cartfs/games/fe/kinds.h"
#include "cartfs/games/review.h"

/* FE8's meanings. Two ids have no name. */
static const char *const terrains[] = {
    "none",
    "plain",
    "road",
    "village",
    "village (shut)",
    "house",
    "armory",
    "vendor",
    "arena",
    "C.Room",
    "fort",
    "castle gate",
    "forest",
    "thicket",
    "sand",
    "desert",
    "river",
    "mountain",
    "peak",
    "bridge",
    "bridge (2)",
    "sea",
    "lake",
    "floor",
    "floor (magic)",
    "fence",
    "wall",
    "wall (breakable)",
    "rubble",
    "pillar",
    "door",
    "throne",
    "chest (empty)",
    "chest",
    "roof",
    "gate",
    "church",
    "ruins",
    "cliff",
    "ballista",
    "long ballista",
    "killer ballista",
    "ship flat",
    "wreck",
    NULL,
    "stairs",
    NULL,
    "glacier",
    "arena (2)",
    "valley",
    "fence (2)",
    "snag",
    "snag bridge",
    "sky",
    "deeps",
    "village ruins",
    "inn",
    "barrel",
    "bone",
    "dark",
    "water",
    "gunnels",
    "deck",
    "brace",
    "mast",
};

const char *cfs_fe_terrain_name(uint32_t id)
{
    return id < G_N_ELEMENTS(terrains) ? terrains[id] : NULL;
}

static const struct cfs_field metatile_fields[] = {
    {.name = "top-left", .offset = 0, .width = 2},
    {.name = "top-right", .offset = 2, .width = 2},
    {.name = "bottom-left", .offset = 4, .width = 2},
    {.name = "bottom-right", .offset = 6, .width = 2},
    {.name = "terrain",
     .offset = CFS_FE_CONFIG_TERRAINS,
     .width = 1,
     .stride = 1,
     .label = cfs_fe_terrain_name},
};

/* The game's own configs have palette rows and terrains that are out of range. So each of the two
 * is only a warning, given for the first metatile in which it is new. */
static bool validate_config(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                            struct cfs_span content, GPtrArray *warnings,
                            GError **error G_GNUC_UNUSED)
{
    struct cfs_span old = cfs_asset_content(asset);
    for (unsigned at = 0; at < CFS_FE_CONFIG_TERRAINS; at += 2) {
        unsigned corner = cfs_span_le16(content, at);
        unsigned row = corner >> CFS_FE_CORNER_ROW_SHIFT;
        if (row >= CFS_FE_PALETTE_ROWS && corner != cfs_span_le16(old, at)) {
            cfs_warn(warnings,
                     "metatile 0x%03x (offset 0x%x) uses palette row %u; "
                     "a map's colours are rows 0 to %d",
                     at / CFS_FE_METATILE_SIZE, at, row, CFS_FE_PALETTE_ROWS - 1);
            break;
        }
    }
    for (unsigned at = CFS_FE_CONFIG_TERRAINS; at < CFS_FE_CONFIG_SIZE; at++) {
        unsigned terrain = cfs_span_u8(content, at);
        if (terrain >= G_N_ELEMENTS(terrains) && terrain != cfs_span_u8(old, at)) {
            cfs_warn(warnings,
                     "metatile 0x%03x (offset 0x%x) has terrain 0x%02x; the "
                     "game's terrains end at 0x%02zx",
                     at - CFS_FE_CONFIG_TERRAINS, at, terrain, G_N_ELEMENTS(terrains) - 1);
            break;
        }
    }
    return true;
}

const struct cfs_kind cfs_fe_config_kind = {
    .noun = "tile config",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = metatile_fields,
                          .field_count = G_N_ELEMENTS(metatile_fields),
                          .size = CFS_FE_METATILE_SIZE,
                          .count = CFS_FE_METATILES}},
    .chain = {.outer = &cfs_codec_gba_lz77},
    .placement = CFS_FE_PLACEMENT(4),
    .size = CFS_FE_CONFIG_SIZE,
    .exchanges = cfs_fe_config_exchanges,
    .validate = validate_config,
};

/* The rules for a tileset that is longer than half of the tile memory. */
static bool check_pairing(const struct cfs_fe_layout *layout, const struct cfs_asset *asset,
                          size_t size, GPtrArray *warnings, GError **error)
{
    bool grows = size > cfs_asset_content(asset).size;
    for (uint32_t chapter = 0; chapter < layout->chapter_count; chapter++) {
        if (cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_TILESET2) != asset) {
            continue;
        }
        const struct cfs_review review = {warnings, error, !grows};
        if (!cfs_review_reject_as(
                &review, CFS_ERROR_TOO_BIG,
                "chapter %02x loads these %zu bytes as its second tileset, which has "
                "room for %d; remove tiles",
                chapter, size, CFS_FE_TILESET2_LIMIT)) {
            return false;
        }
        break;
    }
    g_autoptr(GPtrArray) seconds =
        cfs_fe_partners(layout, asset, CFS_FE_ROLE_TILESET, CFS_FE_ROLE_TILESET2);
    for (guint i = 0; grows && i < seconds->len; i++) {
        const struct cfs_asset *second = g_ptr_array_index(seconds, i);
        cfs_warn(warnings, "the game loads %s over these tiles from offset 0x%x", second->path,
                 CFS_FE_TILESET2_START);
    }
    return true;
}

static bool refuse_ambiguous(const char *how, GError **error)
{
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "no chapter names this slot, so only its content tells what it holds, and %s; "
                    "name it in a chapter's entry first",
                    how);
}

static bool validate_tileset(const cfs_catalog *catalog, const struct cfs_asset *asset,
                             struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct cfs_fe_slot *slot = asset->detail;
    /* One PNG in 32 has the length of whole tiles. */
    if (cfs_png_has_signature(content) && !cfs_png_has_signature(cfs_asset_content(asset))) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "this is a picture; write the tiles as the game stores them");
    }
    if (content.size == 0 || content.size % CFS_FE_TILE_SIZE != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%zu bytes are not whole tiles; write one or more tiles of %d bytes",
                        content.size, CFS_FE_TILE_SIZE);
    }
    if (!slot->uses && (slot->covered_by >> CFS_FE_CONFIGS & 1) &&
        content.size == CFS_FE_CONFIG_SIZE) {
        return refuse_ambiguous("288 tiles are as long as a tile config", error);
    }
    return content.size <= CFS_FE_TILESET2_LIMIT ||
           check_pairing(catalog->detail, asset, content.size, warnings, error);
}

const struct cfs_kind cfs_fe_tileset_kind = {
    .noun = "tileset",
    .chain = {.outer = &cfs_codec_gba_lz77},
    .placement = CFS_FE_PLACEMENT(4),
    .length = CFS_LENGTH_FREE,
    .max_size = CFS_FE_TILESET_LIMIT,
    .exchanges = cfs_fe_tileset_exchanges,
    .validate = validate_tileset,
};

/* Colours have 15 bits. All zeros is not a palette, since editors clear old data that way. */
bool cfs_fe_resembles_palette(struct cfs_span bytes)
{
    unsigned bits = 0;
    for (size_t at = 0; at < CFS_FE_PALETTE_SIZE; at += 2) {
        bits |= cfs_span_le16(bytes, at);
    }
    return bytes.size >= CFS_FE_PALETTE_SIZE && bits != 0 && bits <= INT16_MAX;
}

static bool validate_palette(const cfs_catalog *catalog G_GNUC_UNUSED,
                             const struct cfs_asset *asset, struct cfs_span content,
                             GPtrArray *warnings G_GNUC_UNUSED, GError **error)
{
    const struct cfs_fe_slot *slot = asset->detail;
    return slot->uses || cfs_fe_resembles_palette(content) ||
           refuse_ambiguous("these colours are all black or use bit 15", error);
}

const struct cfs_kind cfs_fe_palette_kind = {
    .noun = "palette",
    .shape = CFS_SHAPE_OF_COLOURS,
    .placement = CFS_FE_PLACEMENT(0),
    .size = CFS_FE_PALETTE_SIZE,
    .exchanges = cfs_fe_palette_exchanges,
    .validate = validate_palette,
};
