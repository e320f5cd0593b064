/* An overlay's stamps as objects. A stamp's size follows from its pattern, and is only shown. */
#include "cartfs/draw/scene.h"
#include "cartfs/games/smk/layers.h"
#include "cartfs/games/smk/overlay.h"
#include "cartfs/games/smk/parts.h"

enum column {
    PATTERN,
    X,
    Y,
    WIDTH,
    HEIGHT,
    ODD_CLASS, /* the bits in which its size class differs from its pattern's usual one */
    COLUMNS
};

static const struct cfs_field fields[COLUMNS] = {
    [PATTERN] = {.name = "pattern", .width = 1},
    [X] = {.name = "x", .width = 1},
    [Y] = {.name = "y", .width = 2},
    [WIDTH] = {.name = "width", .width = 1},
    [HEIGHT] = {.name = "height", .width = 1},
    [ODD_CLASS] = {.name = "odd-size", .width = 1},
};

static void split(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    struct cfs_smk_stamp stamp;
    for (size_t i = 0; cfs_smk_read_stamp(cfs_asset_content(layer->asset), i, &stamp); i++) {
        const uint32_t values[COLUMNS] = {
            stamp.pattern, stamp.x,      stamp.y,
            stamp.width,   stamp.height, stamp.size_class ^ cfs_smk_usual_class(stamp.pattern)};
        cfs_rows_add(rows, values, COLUMNS);
    }
}

static bool join(const struct cfs_object_layer *layer, const cfs_rows *rows, cfs_changes *changes,
                 GError **error)
{
    g_autoptr(cfs_rows) records = cfs_rows_new();
    for (guint i = 0; i < rows->len; i++) {
        const uint32_t *values = cfs_row_values(cfs_rows_at(rows, i));
        const uint32_t record[CFS_SMK_STAMP_FIELDS] = {
            [CFS_SMK_STAMP_PATTERN] = values[PATTERN],
            [CFS_SMK_STAMP_CLASS] = values[ODD_CLASS] ^ cfs_smk_usual_class(values[PATTERN]),
            [CFS_SMK_STAMP_X] = values[X],
            [CFS_SMK_STAMP_Y] = values[Y],
        };
        cfs_rows_add(records, record, CFS_SMK_STAMP_FIELDS);
    }
    return cfs_rows_change(layer->asset, records, changes, error);
}

static bool check(const struct cfs_object_layer *layer G_GNUC_UNUSED, const GArray *row,
                  GError **error)
{
    return cfs_row_value(row, PATTERN) < CFS_SMK_PATTERNS ||
           cfs_fail(error, CFS_ERROR_INVALID, "there is no pattern %u; use 0 to %d",
                    cfs_row_value(row, PATTERN), CFS_SMK_PATTERNS - 1);
}

/* Once each theme has properties of its own, a pattern's tiles can be anything in it. The stock
 * name is kept where it agrees with the property of the pattern's first tile. */
static const char *name_pattern(const struct cfs_object_layer *layer, uint32_t number)
{
    static const char *const stock_properties[CFS_SMK_PATTERNS / 4] = {
        "item box", "road", "boost", "wall", "oil",  "jump bar", "jump bar",
        "coin",     "coin", "coin",  "coin", "coin", "coin",     "coin",
    };
    const cfs_catalog *catalog = layer->catalog;
    if (number >= CFS_SMK_PATTERNS || !cfs_smk_rom_of(catalog)->patched[CFS_SMK_PATCH_PROPERTIES]) {
        return cfs_smk_pattern_name(number);
    }
    struct cfs_span tiles = cfs_asset_content(cfs_art_find(catalog, CFS_SMK_PATTERN_PATH, number));
    while (cfs_span_u8(tiles, 0) == CFS_SMK_PATTERN_GAP) {
        tiles = cfs_span_from(tiles, 1);
    }
    struct cfs_span theme =
        cfs_asset_content(cfs_smk_track_asset(catalog, layer->asset->slot, "theme"));
    const char *property =
        tiles.size > 0 ? cfs_smk_property_name(catalog, cfs_span_u8(theme, 0) / 2U, tiles.data[0])
                       : NULL;
    return g_strcmp0(property, stock_properties[number / 4]) == 0 ? cfs_smk_pattern_name(number)
                                                                  : property;
}

const struct cfs_object_shape cfs_smk_overlay_objects = {
    .roles =
        {
            [CFS_OBJECT_X] = "x",
            [CFS_OBJECT_Y] = "y",
            [CFS_OBJECT_WIDTH] = "width",
            [CFS_OBJECT_HEIGHT] = "height",
            [CFS_OBJECT_KIND] = "pattern",
        },
    .unit = CFS_TILE_SIDE,
    .rare_fields = 1U << ODD_CLASS,
    .colour = {0xFF, 0xE0, 0x20, 0}, /* a track's picture has the patterns themselves */
    .fields = fields,
    .field_count = COLUMNS,
    .split = split,
    .join = join,
    .kind_name = name_pattern,
    .check = check,
};
