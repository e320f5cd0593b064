/* Track maps, which are packed twice, and the byte that gives each its theme. */
#include "cartfs/games/smk/exchange.h"
#include "cartfs/games/smk/parts.h"
#include "cartfs/games/smk/playable.h"

/* The game unpacks the outer layer to 7F:C000 and the inner one from there. */
enum {
    INNER_STOCK = 7639,   /* the longest in the game as sold */
    INNER_SAFE = 0x3000,  /* more overwrites the animated tiles at 7F:F000 */
    INNER_LIMIT = 0x4000, /* more runs off the end of RAM */
};

static const char *theme_label(uint32_t value)
{
    return value % 2 == 0 && value / 2 < CFS_SMK_THEMES ? cfs_smk_theme_slugs[value / 2] : NULL;
}

static bool validate_theme(const cfs_catalog *catalog G_GNUC_UNUSED,
                           const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                           GPtrArray *warnings G_GNUC_UNUSED, GError **error)
{
    return theme_label(content.data[0]) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "0x%02x is no theme; use twice the theme's number, 0x00 to 0x0e",
                    content.data[0]);
}

static const struct cfs_field theme_fields[] = {
    {.name = "theme", .width = 1, .label = theme_label}};

static const struct cfs_kind theme_kind = {
    .noun = "track theme",
    .shape = CFS_SMK_RECORDS(theme_fields, .size = 1, .count = 1),
    .size = 1,
    .validate = validate_theme,
    .cross_check = cfs_smk_check_track_tiles,
};

static size_t stored_inner_size(const cfs_edit *edit, const struct cfs_asset *asset)
{
    const struct cfs_chain outer = {.outer = &cfs_codec_lz5};
    size_t used = 0;
    g_autoptr(GBytes) inner = cfs_chain_decode(
        &outer, cfs_image_slice(cfs_edit_image(edit), asset->stored), INNER_LIMIT, &used, NULL);
    return inner ? g_bytes_get_size(inner) : 0;
}

static bool store_map(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                      GError **error)
{
    struct cfs_chain chain = asset->kind->chain;
    if (stored_inner_size(edit, asset) <= INNER_SAFE) {
        chain.inner_limit = INNER_SAFE;
    }
    size_t inner_size = 0;
    g_autoptr(GBytes) packed = cfs_chain_encode(&chain, content, &inner_size, error);
    if (!packed) {
        return false;
    }
    if (inner_size > INNER_STOCK) {
        cfs_edit_warn(edit,
                      "its inner stream takes %zu bytes of RAM, and no stock track takes more "
                      "than %d; try it in an emulator",
                      inner_size, INNER_STOCK);
    }
    return cfs_store_packed(edit, asset, cfs_span_of(packed), error);
}

#define MAP_KIND                                                                                   \
    .noun = "track map",                                                                           \
    .shape = {.type = CFS_SHAPE_GRID,                                                              \
              .grid = {.cell_width = 1, .width = CFS_SMK_MAP_SIDE, .height = CFS_SMK_MAP_SIDE}},   \
    .size = CFS_SMK_MAP_SIZE, .exchanges = cfs_smk_map_exchanges,                                  \
    .cross_check = cfs_smk_check_track_tiles

static const struct cfs_kind raw_map_kind = {MAP_KIND};

static const struct cfs_kind map_kind = {
    MAP_KIND,
    .chain = {.outer = &cfs_codec_lz5, .inner = &cfs_codec_lz5, .inner_limit = INNER_LIMIT},
    .placement = CFS_SMK_PLACEMENT(CFS_REUSE_POOL),
    .store = store_map,
};

static const struct cfs_table maps = {
    .name = "maps",
    .naming = CFS_SMK_TRACK_FILE("map"),
    .kind = &map_kind,
    .count = CFS_SMK_TRACKS,
    .pointer = CFS_SMK_LONG_POINTER,
};

static const struct cfs_table themes = {
    .naming = CFS_SMK_TRACK_FILE("theme"),
    .kind = &theme_kind,
    .count = CFS_SMK_TRACKS,
    .stride = 1,
};

bool cfs_smk_locate_maps(const struct cfs_smk_region *region, const struct cfs_image *image,
                         uint32_t *table)
{
    struct cfs_span bytes = image->parts[0];
    *table = cfs_smk_follow(bytes, region->map_operand);
    if (!cfs_span_holds(bytes, *table, 3 * CFS_SMK_TRACKS)) {
        return false;
    }
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        struct cfs_span stream =
            cfs_span_slice(bytes, cfs_smk_follow(bytes, *table + 3 * track), CFS_SMK_BANK);
        size_t used = 0;
        g_autoptr(GBytes) map =
            cfs_chain_decode(&map_kind.chain, stream, CFS_SMK_MAP_SIZE, &used, NULL);
        if (map && g_bytes_get_size(map) == CFS_SMK_MAP_SIZE) {
            return true;
        }
    }
    return false;
}

static void scan_make_map(cfs_catalog *catalog, const struct cfs_image *image, uint32_t track)
{
    struct cfs_asset *map = cfs_smk_scan_record(
        catalog, image, cfs_naming_path(catalog, &maps.naming, track), &raw_map_kind,
        cfs_smk_follow(image->parts[0], CFS_SMK_MAKE_MAPS + 4 * track));
    map->slot = track;
    map->read_only = cfs_smk_make_refusal;
}

void cfs_smk_scan_maps(cfs_catalog *catalog, const struct cfs_image *image)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        cfs_smk_scan_slot(catalog, image, &themes, CFS_SMK_TABLE_TRACK_THEMES, track);
        if (cfs_smk_is_make_track(rom, image->parts[0], track)) {
            scan_make_map(catalog, image, track);
        } else {
            cfs_smk_scan_slot(catalog, image, &maps, CFS_SMK_TABLE_MAPS, track);
        }
    }
}
