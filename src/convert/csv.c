#include "cartfs/convert/csv.h"

#include "cartfs/base/lines.h"
#include "cartfs/base/text.h"

#define FEBUILDER_HEADER "FEBuilderGBA Map Export"

/* Spreadsheets part their fields with semicolons where a comma is the decimal point. Comments do
 * not count, since FEBuilder's has a comma of its own. */
static char find_separator(struct cfs_lines lines)
{
    for (char *next = cfs_lines_next(&lines); next; next = cfs_lines_next(&lines)) {
        g_autofree char *line = next;
        if (!cfs_line_is_comment(line)) {
            return (char)(strchr(line, ';') ? ';' : strchr(line, ',') ? ',' : '\t');
        }
    }
    return ',';
}

static bool check_stated_size(const char *header, const cfs_number_table *table, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(FEBUILDER_HEADER ": *width=(\\d+)\\W+height=(\\d+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, header, 0, &match)) {
        return true;
    }
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    uint32_t width = 0;
    uint32_t height = 0;
    return (cfs_text_to_number(groups[1], &width) && cfs_text_to_number(groups[2], &height) &&
            width == table->width && height == table->height) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "its first line says %.10sx%.10s, but its rows make %ux%u; correct that line, "
                    "or remove it",
                    groups[1], groups[2], table->width, table->height);
}

static bool convert(const struct cfs_conversion *conversion, cfs_changes *changes, GError **error)
{
    const struct cfs_asset *asset = conversion->asset;
    struct cfs_lines lines;
    if (!cfs_lines_start(&lines, conversion->file, error)) {
        return false;
    }
    struct cfs_lines after_first = lines;
    g_autofree char *first = cfs_lines_next(&after_first);
    first = first ? first : g_strdup("");
    if (g_str_has_prefix(first, "sep=")) { /* Excel's way to name the separator */
        lines = after_first;
    }
    struct cfs_grid old = cfs_asset_grid(asset);
    uint32_t most = UINT32_MAX >> (32 - 8 * old.shape->cell_width);
    g_autoptr(cfs_number_table) table =
        cfs_lines_read_table(&lines, find_separator(lines), most, error);
    if (!table || !check_stated_size(first, table, error) ||
        !cfs_grid_change(asset, table->width, table->height,
                         &g_array_index(table->values, uint32_t, 0), changes, error)) {
        return false;
    }
    /* Headings that are numbers, and a last row or column left empty, show only in the size. */
    if ((table->width != old.width || table->height != old.height) &&
        !strstr(first, FEBUILDER_HEADER)) {
        cfs_changes_warn(
            changes,
            "the CSV makes it %ux%u, from %ux%u; see that it has no headings and lacks no cells",
            table->width, table->height, old.width, old.height);
    }
    return true;
}

static bool resembles(struct cfs_span file)
{
    struct cfs_lines lines;
    g_autofree char *first = cfs_lines_start(&lines, file, NULL) ? cfs_lines_next(&lines) : NULL;
    return first && (strstr(first, FEBUILDER_HEADER) ||
                     g_regex_match_simple("^\"?\\d+\"? *[,;\t] *\"?\\d", first, G_REGEX_RAW, 0));
}

const struct cfs_exchange cfs_exchange_csv = {
    .extension = ".csv", .convert = convert, .resembles = resembles};
