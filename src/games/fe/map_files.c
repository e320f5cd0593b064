/* Maps as Mappy's .mar and as FEBuilder's .map, and tile configs as .mapchip_config. */
#include "cartfs/base/lines.h"
#include "cartfs/games/fe/exchange.h"
#include "cartfs/games/fe/format.h"
#include "cartfs/games/fe/layout.h"

enum {
    MAR_SCALE = 8, /* a .mar holds each cell times this */
    ART_DIGITS = 8,
};

/* A .mar does not say its size. */
static bool find_mar_width(const struct cfs_conversion *conversion, uint32_t *width, GError **error)
{
    struct cfs_grid map = cfs_asset_grid(conversion->asset);
    size_t size = conversion->file.size;
    *width = conversion->options.width;
    if (*width == 0) {
        size_t wanted = (size_t)map.width * map.height * CFS_FE_CELL_SIZE;
        *width = map.width;
        return (size == wanted && size > 0) ||
               cfs_fail(
                   error, CFS_ERROR_INVALID,
                   "the .mar has %zu bytes, where one of this %ux%u map has %zu; give its width "
                   "to `cartfs put` or `cartfs add` with --width",
                   size, map.width, map.height, wanted);
    }
    return (size > 0 && size % ((uint64_t)*width * CFS_FE_CELL_SIZE) == 0) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "the .mar has %zu bytes, which are not whole rows of %u cells; correct --width",
                    size, *width);
}

static bool is_mar_cell(uint32_t value)
{
    return value % MAR_SCALE == 0 && cfs_fe_is_cell(value / MAR_SCALE);
}

static bool convert_mar(const struct cfs_conversion *conversion, cfs_changes *changes,
                        GError **error)
{
    uint32_t width = 0;
    if (!find_mar_width(conversion, &width, error)) {
        return false;
    }
    uint32_t count = (uint32_t)(conversion->file.size / CFS_FE_CELL_SIZE);
    g_autofree uint32_t *cells = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = cfs_span_le16(conversion->file, (size_t)i * CFS_FE_CELL_SIZE);
        if (!is_mar_cell(value)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the .mar holds 0x%04x at %u,%u (offset 0x%x), which names no "
                            "metatile; use a metatile's number times 32, up to 0x7fe0",
                            value, i % width, i / width, i * CFS_FE_CELL_SIZE);
        }
        cells[i] = value / MAR_SCALE;
    }
    return cfs_grid_change(conversion->asset, width, count / width, cells, changes, error);
}

static bool resembles_mar(struct cfs_span file)
{
    size_t at = 0;
    while (at < file.size && is_mar_cell(cfs_span_le16(file, at))) {
        at += CFS_FE_CELL_SIZE;
    }
    return at == file.size && cfs_span_count_leading(file, 0) < file.size;
}

/* The eight hex digits that end a .map's first line; NULL if it does not end so. */
static const char *find_art(const char *line)
{
    const char *digits =
        line && strlen(line) >= ART_DIGITS ? line + strlen(line) - ART_DIGITS : NULL;
    return digits && strspn(digits, "0123456789abcdefABCDEF") == ART_DIGITS ? digits : NULL;
}

/* A .map gives the second tileset first. The warning has both in the order of a .tmx. */
static void warn_of_other_art(const struct cfs_conversion *conversion, const char *digits,
                              cfs_changes *changes)
{
    const struct cfs_fe_layout *layout = conversion->catalog->detail;
    g_autofree char *wanted = g_strdup_printf("%.2s%.2s%s", digits + 2, digits, digits + 4);
    g_autofree char *warning = NULL;
    for (uint32_t chapter = 0; chapter < layout->chapter_count; chapter++) {
        if (cfs_fe_chapter_asset(layout, chapter, CFS_FE_ROLE_MAP) != conversion->asset) {
            continue;
        }
        g_autofree char *present = cfs_fe_art_name(layout, chapter);
        if (g_ascii_strcasecmp(present, wanted) == 0) {
            return;
        }
        if (!warning) {
            warning = g_strdup_printf("the map was drawn for the tileset \"%s\", but chapter %02x "
                                      "has \"%s\"; see that it looks right",
                                      wanted, chapter, present);
        }
    }
    if (warning) {
        cfs_changes_warn(changes, "%s", warning);
    }
}

static bool check_stated_size(const char *line, size_t number, const cfs_number_table *table,
                              GError **error)
{
    struct cfs_lines alone = {{(const uint8_t *)line, strlen(line)}, 0};
    g_autoptr(cfs_number_table) size = cfs_lines_read_table(&alone, ' ', UINT32_MAX, NULL);
    return (size && size->width == 2 && g_array_index(size->values, uint32_t, 0) == table->height &&
            g_array_index(size->values, uint32_t, 1) == table->width) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "line %zu does not give the size of the rows below it; write the height and "
                    "then the width, \"%u %u\"",
                    number, table->height, table->width);
}

/* A line that may name the art, one with the height and the width, then rows of metatile numbers.
 */
static bool convert_map(const struct cfs_conversion *conversion, cfs_changes *changes,
                        GError **error)
{
    /* People give the unpacked map this extension too. */
    if (conversion->file.size == cfs_asset_measure(conversion->asset, conversion->file)) {
        cfs_changes_set_span(changes, conversion->asset, conversion->file);
        return true;
    }
    struct cfs_lines lines;
    if (!cfs_lines_start(&lines, conversion->file, error)) {
        return false;
    }
    g_autofree char *title = cfs_lines_next(&lines);
    g_autofree char *size = cfs_lines_next(&lines);
    size_t size_line = lines.number;
    g_autoptr(cfs_number_table) table =
        cfs_lines_read_table(&lines, ' ', CFS_FE_METATILES - 1, error);
    if (!table || !check_stated_size(size, size_line, table, error)) {
        return false;
    }
    uint32_t *cells = &g_array_index(table->values, uint32_t, 0);
    for (guint i = 0; i < table->values->len; i++) {
        cells[i] *= CFS_FE_CELL_STEP;
    }
    if (!cfs_grid_change(conversion->asset, table->width, table->height, cells, changes, error)) {
        return false;
    }
    if (find_art(title)) {
        warn_of_other_art(conversion, find_art(title), changes);
    }
    return true;
}

static bool resembles_map(struct cfs_span file)
{
    struct cfs_lines lines;
    g_autofree char *title = cfs_lines_start(&lines, file, NULL) ? cfs_lines_next(&lines) : NULL;
    return find_art(title) != NULL;
}

const struct cfs_exchange cfs_fe_map_exchanges[] = {
    {.extension = ".mar", .convert = convert_mar, .resembles = resembles_mar, .takes_width = true},
    {.extension = ".map", .convert = convert_map, .resembles = resembles_map},
    {0},
};

static bool convert_config(const struct cfs_conversion *conversion, cfs_changes *changes,
                           GError **error G_GNUC_UNUSED)
{
    cfs_changes_set_span(changes, conversion->asset, conversion->file);
    return true;
}

const struct cfs_exchange cfs_fe_config_exchanges[] = {
    {.extension = ".mapchip_config", .convert = convert_config},
    {0},
};
