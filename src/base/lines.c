#include "cartfs/base/lines.h"

#include "cartfs/base/text.h"

enum {
    LONGEST_SHOWN = 24 /* bytes of a bad field that a message quotes */
};

bool cfs_lines_start(struct cfs_lines *lines, struct cfs_span file, GError **error)
{
    *lines = (struct cfs_lines){cfs_text_skip_bom(file), 0};
    return file.size == 0 || !memchr(file.data, 0, file.size) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "it holds NUL bytes, so it is UTF-16 or no text at all; save it as UTF-8");
}

char *cfs_lines_next(struct cfs_lines *lines)
{
    while (lines->rest.size > 0) {
        const char *text = (const char *)lines->rest.data;
        size_t end = 0;
        size_t length = 0;
        for (; end < lines->rest.size && text[end] != '\n' && text[end] != '\r'; end++) {
            length = g_ascii_isspace(text[end]) ? length : end + 1;
        }
        bool is_crlf = cfs_span_matches(lines->rest, end, CFS_SPAN_TEXT("\r\n"));
        lines->rest = cfs_span_from(lines->rest, end + (is_crlf ? 2 : 1));
        lines->number++;
        if (length > 0) {
            return g_strndup(text, length);
        }
    }
    return NULL;
}

/* A spreadsheet shows an error as #N/A or #REF!, and such a row must not vanish. */
bool cfs_line_is_comment(const char *line)
{
    line += strspn(line, " \t\"");
    return line[0] == '#' && (line[1] == '\0' || g_ascii_isspace(line[1]));
}

/* Cuts the next field off `*line`, which becomes NULL after the last. */
static char *take_field(char **line, char separator)
{
    char *field = separator == ' ' ? *line + strspn(*line, " \t") : *line;
    const char separators[] = {separator, separator == ' ' ? '\t' : '\0', '\0'};
    char *end = field + strcspn(field, separators);
    *line = *end ? end + 1 : NULL;
    *end = '\0';
    g_strstrip(field);
    size_t length = strlen(field);
    if (length >= 2 && field[0] == '"' && field[length - 1] == '"') {
        field[length - 1] = '\0';
        field = g_strstrip(field + 1);
    }
    /* Programs that keep every number as a float write 12 as 12.0. */
    size_t digits = strspn(field, "0123456789");
    if (digits > 0 && g_str_equal(field + digits, ".0")) {
        field[digits] = '\0';
    }
    return field;
}

static bool refuse_field(const char *field, uint32_t x, uint32_t y, uint32_t most, GError **error)
{
    g_autofree char *start = g_strndup(field, LONGEST_SHOWN);
    g_autofree char *shown = cfs_text_one_line(start);
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "the cell at %u,%u is \"%s\"; write a whole number from 0 to %u", x, y, shown,
                    most);
}

/* A line of empty fields adds no row. */
static bool read_row(cfs_number_table *table, char *line, char separator, uint32_t most,
                     GError **error)
{
    uint32_t count = 0;
    for (bool has_gap = false; line;) {
        const char *field = take_field(&line, separator);
        uint32_t value = 0;
        if (!*field) {
            has_gap = true;
            continue;
        }
        if (has_gap || !cfs_text_to_number(field, &value) || value > most) {
            return refuse_field(has_gap ? "" : field, count, table->height, most, error);
        }
        g_array_append_val(table->values, value);
        count++;
    }
    table->width = table->height == 0 ? count : table->width;
    table->height += count > 0;
    return count == 0 || count == table->width ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "this row has %u cells, and the first has %u; make them equal", count,
                    table->width);
}

cfs_number_table *cfs_lines_read_table(struct cfs_lines *lines, char separator, uint32_t most,
                                       GError **error)
{
    g_autoptr(cfs_number_table) table = g_new0(cfs_number_table, 1);
    table->values = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (char *next = cfs_lines_next(lines); next; next = cfs_lines_next(lines)) {
        g_autofree char *line = next;
        if (!cfs_line_is_comment(line) && !read_row(table, line, separator, most, error)) {
            g_prefix_error(error, "line %zu: ", lines->number);
            return NULL;
        }
    }
    if (table->height == 0) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "it has no row of numbers; write a line for each row of the map");
        return NULL;
    }
    return g_steal_pointer(&table);
}

void cfs_number_table_free(cfs_number_table *table)
{
    g_array_unref(table->values);
    g_free(table);
}
