/* What never changes size: enemy properties, the small tables, the shots' tiles and palettes. */
#include "cartfs/catalog/table.h"
#include "cartfs/games/review.h"
#include "cartfs/games/wily/names.h"
#include "cartfs/games/wily/parts.h"
#include "cartfs/games/wily/store.h"

#define DAMAGE(weapon, at)                                                                         \
    {                                                                                              \
        .name = (weapon), .offset = (at), .width = 1, .label = cfs_wily_damage_name                \
    }

static const struct cfs_field enemy_fields[] = {
    {.name = "health", .offset = 0x00, .width = 1},
    {.name = "contact", .offset = 0x01, .width = 1},
    DAMAGE("buster", 0x02),
    DAMAGE("hyper-bomb", 0x03),
    DAMAGE("thunder-beam", 0x04),
    DAMAGE("super-arm", 0x05),
    DAMAGE("ice-slasher", 0x06),
    DAMAGE("rolling-cutter", 0x07),
    DAMAGE("fire-storm", 0x08),
    DAMAGE("atomic-fire", 0x09),
    DAMAGE("air-shooter", 0x0A),
    DAMAGE("leaf-shield", 0x0B),
    DAMAGE("bubble-lead", 0x0C),
    DAMAGE("quick-boomerang", 0x0D),
    DAMAGE("time-stopper", 0x0E),
    DAMAGE("metal-blade", 0x0F),
    DAMAGE("crash-bomber", 0x10),
    DAMAGE("needle-cannon", 0x11),
    DAMAGE("magnet-missile", 0x12),
    DAMAGE("gemini-laser", 0x13),
    DAMAGE("hard-knuckle", 0x14),
    DAMAGE("top-spin", 0x15),
    DAMAGE("search-snake", 0x16),
    DAMAGE("spark-shock", 0x17),
    DAMAGE("shadow-blade", 0x18),
    DAMAGE("atomic-fire-half", 0x19),
    DAMAGE("atomic-fire-full", 0x1A),
    DAMAGE("crash-blast", 0x1B),
};

enum {
    MENU_SIZE = 11 * 2, /* the words that are known to be entries */
    PALETTE_SIZE = 16 * 2,
    COLOUR_BITS = 0x0EEE,
};

static const struct cfs_kind enemy_kind = {
    .noun = "enemy's properties",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {enemy_fields, G_N_ELEMENTS(enemy_fields), .size = CFS_WILY_ENEMY_SIZE,
                          .count = 1}},
    .size = CFS_WILY_ENEMY_SIZE,
};

static const struct cfs_table enemy_table = {
    .naming = {.folder = "enemy-properties", .digits = 3, .hex = true},
    .kind = &enemy_kind,
    .offset = CFS_WILY_ENEMY_PROPERTIES,
    .count = CFS_WILY_ENEMY_COUNT,
    .stride = CFS_WILY_ENEMY_SIZE,
};

/* Warns of the first value in a column that an edit changed to one for which `is_usual` fails. */
static void warn_of_unusual(const struct cfs_asset *asset, struct cfs_span content,
                            bool (*is_usual)(uint32_t value), const char *expected,
                            GPtrArray *warnings)
{
    size_t width = asset->kind->shape.records.size;
    for (size_t at = 0; at < content.size; at += width) {
        uint32_t value = cfs_span_int(content, at, width, CFS_BIG_ENDIAN);
        if (value != cfs_span_int(cfs_asset_content(asset), at, width, CFS_BIG_ENDIAN) &&
            !is_usual(value)) {
            cfs_warn(warnings, "%0*x at offset 0x%zx is not %s", (int)(2 * width), value, at,
                     expected);
            return;
        }
    }
}

static bool is_track(uint32_t value)
{
    return value < CFS_WILY_TRACK_COUNT;
}

static bool is_weapon(uint32_t value)
{
    return value <= 0x1E; /* Rush Jet */
}

static bool is_colour(uint32_t value)
{
    return (value & COLOUR_BITS) == value;
}

/* Which values are usual in a table of one column. It is the `detail` of such an asset. */
struct column_rule {
    bool (*is_usual)(uint32_t value); /* NULL if nothing is known */
    const char *expected;
};

/* A hack may use a few values that the game does not. Where most are such, these bytes are probably
 * something else. */
static bool is_recognised(const struct cfs_asset *asset, struct cfs_span content)
{
    const struct column_rule *rule = asset->detail;
    size_t width = asset->kind->shape.records.size;
    size_t unusual = 0;
    for (size_t at = 0; rule->is_usual && at < content.size; at += width) {
        unusual += !rule->is_usual(cfs_span_int(content, at, width, CFS_BIG_ENDIAN));
    }
    return 2 * unusual <= content.size / width;
}

static void set_rule(cfs_catalog *catalog, struct cfs_asset *asset, const struct column_rule *rule)
{
    asset->detail = rule;
    if (!is_recognised(asset, cfs_asset_content(asset))) {
        asset->read_only =
            cfs_scan_text(catalog, "0x%x seems to hold no %s, since most entries are not %s",
                          asset->stored.offset, asset->kind->noun, rule->expected);
    }
}

static bool validate_column(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                            struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct column_rule *rule = asset->detail;
    if (!is_recognised(asset, cfs_asset_content(asset))) {
        cfs_warn(warnings, "read-only: %s", asset->read_only);
    } else if (!is_recognised(asset, content)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "most entries are not %s; check that this is the right file",
                        rule->expected);
    } else if (rule->is_usual) {
        warn_of_unusual(asset, content, rule->is_usual, rule->expected, warnings);
    } else if (!cfs_span_equal(content, cfs_asset_content(asset))) {
        cfs_warn(warnings, "nobody has published where this table ends, so its "
                           "later bytes may be other data; test the game");
    }
    return true;
}

#define COLUMN_KIND(what, field_name, bytes, labels, most)                                         \
    {                                                                                              \
        .noun = (what),                                                                            \
        .shape = {.type = CFS_SHAPE_RECORDS,                                                       \
                  .records = {&(const struct cfs_field){.name = (field_name),                      \
                                                        .width = (bytes),                          \
                                                        .order = CFS_BIG_ENDIAN,                   \
                                                        .label = (labels)},                        \
                              1, .size = (bytes)}},                                                \
        .placement = CFS_WILY_UNMEASURED, .max_size = (most), .validate = validate_column,         \
    }

static const struct cfs_kind stage_music_kind =
    COLUMN_KIND("table of stage music", "track", 1, cfs_wily_track_name,
                CFS_WILY_BOSS_MUSIC - CFS_WILY_STAGE_MUSIC);
static const struct cfs_kind boss_music_kind =
    COLUMN_KIND("table of boss music", "byte", 1, NULL, CFS_WILY_MM2_MENU - CFS_WILY_BOSS_MUSIC);
static const struct cfs_kind menu_kind =
    COLUMN_KIND("weapon menu", "weapon", 2, cfs_wily_weapon_name, MENU_SIZE);
static const struct cfs_kind scores_kind =
    COLUMN_KIND("table of scores", "word", 2, NULL, CFS_WILY_SCORES_END - CFS_WILY_SCORES);
static const struct cfs_kind palette_kind = COLUMN_KIND("palette", "bgr", 2, NULL, PALETTE_SIZE);

static const struct column_rule tracks = {is_track, "a track's number, 00 to 52"};
static const struct column_rule weapons = {is_weapon, "a known weapon, 0000 to 001e"};
static const struct column_rule colours = {is_colour, "a colour, which is 0BGR with even digits"};
static const struct column_rule unknown = {NULL, NULL};

static const struct {
    const char *path;
    const struct cfs_kind *kind;
    const struct column_rule *rule;
    uint32_t offset;
} tables[] = {
    {"tables/stage-music.bin", &stage_music_kind, &tracks, CFS_WILY_STAGE_MUSIC},
    {"tables/boss-music.bin", &boss_music_kind, &unknown, CFS_WILY_BOSS_MUSIC},
    {"tables/weapon-menu-mm2.bin", &menu_kind, &weapons, CFS_WILY_MM2_MENU},
    {"tables/weapon-menu-mm3.bin", &menu_kind, &weapons, CFS_WILY_MM3_MENU},
    {"tables/scores.bin", &scores_kind, &unknown, CFS_WILY_SCORES},
};

static bool validate_tiles(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                           struct cfs_span content G_GNUC_UNUSED, GPtrArray *warnings,
                           GError **error G_GNUC_UNUSED)
{
    if (asset->read_only) {
        cfs_warn(warnings, "read-only: %s", asset->read_only);
    }
    return true;
}

static const struct cfs_kind shot_tiles_kind = {
    .noun = "tileset",
    .placement = {.why_immovable = "no pointer to it is known"},
    .max_size = CFS_WILY_SHOT_TILES_SIZE,
    .validate = validate_tiles,
};

/* Any bytes are valid tiles, so only a pointer into them can show that they are something else.
 * The file then ends there. */
static void scan_shot_tiles(const struct cfs_wily_scan *scan)
{
    struct cfs_asset *tiles =
        cfs_scan_asset(scan->catalog, CFS_WILY_SHOT_TILES_PATH, &shot_tiles_kind);
    uint32_t length =
        cfs_wily_length_to_boundary(scan->survey, CFS_WILY_SHOT_TILES, CFS_WILY_SHOT_TILES_SIZE);
    cfs_scan_load(scan->catalog, tiles, scan->image, CFS_WILY_SHOT_TILES, length);
    if (length < CFS_WILY_SHOT_TILES_SIZE) {
        tiles->read_only = cfs_scan_text(
            scan->catalog, "a pointer leads to 0x%x, so other data lies among these tiles",
            CFS_WILY_SHOT_TILES + length);
    }
}

static const char *palette_path(const struct cfs_wily_scan *scan, uint32_t slot)
{
    return cfs_scan_text(scan->catalog, "palettes/%02x.bin", slot);
}

/* A palette's length is unknown, so a second slot that names it gets a symlink and no copy. */
static const struct cfs_asset *scan_palette(const struct cfs_wily_scan *scan, uint32_t slot,
                                            uint32_t location)
{
    uint32_t target = cfs_span_be32(scan->rom, location);
    if (!cfs_wily_is_target(target)) {
        return NULL;
    }
    for (uint32_t other = 0; other < slot; other++) {
        if (cfs_span_be32(scan->rom, cfs_wily_slot(CFS_WILY_PALETTE_POINTERS, other)) == target) {
            const char *owner = palette_path(scan, other);
            cfs_scan_symlink(scan->catalog, palette_path(scan, slot), owner);
            return cfs_catalog_find(scan->catalog, owner);
        }
    }
    struct cfs_asset *palette =
        cfs_wily_scan_data(scan, palette_path(scan, slot), &palette_kind, location);
    palette->slot = slot;
    set_rule(scan->catalog, palette, &colours);
    return palette;
}

void cfs_wily_scan_tables(const struct cfs_wily_scan *scan)
{
    cfs_catalog *catalog = scan->catalog;
    for (uint32_t slot = 0; slot < enemy_table.count; slot++) {
        cfs_table_scan_slot(catalog, scan->image, &enemy_table, enemy_table.offset, slot);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        struct cfs_asset *table = cfs_scan_asset(catalog, tables[i].path, tables[i].kind);
        cfs_scan_load(catalog, table, scan->image, tables[i].offset, tables[i].kind->max_size);
        set_rule(catalog, table, tables[i].rule);
    }
    scan_shot_tiles(scan);
    for (uint32_t slot = 0; slot < scan->survey->palette_count; slot++) {
        const char *number = cfs_scan_text(catalog, "%02x", slot);
        uint32_t location = cfs_wily_slot(CFS_WILY_PALETTE_POINTERS, slot);
        cfs_scan_pointer(catalog, scan->image,
                         cfs_scan_text(catalog, "pointers/palettes/%s.bin", number),
                         &cfs_wily_pointer_kind,
                         (struct cfs_extent){location, CFS_WILY_POINTER_SIZE}, "palettes/");
        cfs_wily_scan_row(scan, "palettes", number, location, scan_palette(scan, slot, location));
    }
}
