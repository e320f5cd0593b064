#include "cartfs/base/text.h"

char *cfs_text_one_line(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *line = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character)) {
            g_string_append_printf(line, "\\x%02x", character);
        } else {
            g_string_append_unichar(line, character);
        }
    }
    return g_string_free(line, FALSE);
}

char *cfs_text_show_line(GBytes *line)
{
    if (!line) {
        return NULL;
    }
    struct cfs_span text = cfs_span_of(line);
    size_t size = text.size - (cfs_span_u8(text, text.size - 1) == '\n');
    g_autofree char *stored = g_strndup(size ? (const char *)text.data : "", size);
    return cfs_text_one_line(stored);
}

bool cfs_text_to_number(const char *text, uint32_t *number)
{
    size_t prefix = text[0] == '$' ? 1 : g_ascii_strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    guint64 value = 0;
    bool is_number =
        g_ascii_string_to_unsigned(text + prefix, prefix ? 16 : 10, 0, UINT32_MAX, &value, NULL);
    *number = (uint32_t)value;
    return is_number;
}

struct cfs_span cfs_text_skip_bom(struct cfs_span file)
{
    const struct cfs_span mark = CFS_SPAN_TEXT(CFS_BYTE_ORDER_MARK);
    return cfs_span_from(file, cfs_span_matches(file, 0, mark) ? mark.size : 0);
}

char *cfs_text_of_file(struct cfs_span file, GError **error)
{
    struct cfs_span text = cfs_text_skip_bom(file);
    if (text.size > 0 && !g_utf8_validate_len((const char *)text.data, text.size, NULL)) {
        cfs_error_set(error, CFS_ERROR_INVALID, "is not UTF-8 text; save it as that");
        return NULL;
    }
    return g_strndup(text.size ? (const char *)text.data : "", text.size);
}
