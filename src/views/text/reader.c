#include "cartfs/views/text/reader.h"

#include "cartfs/base/text.h"

enum {
    QUOTED_LIMIT = 24 /* bytes of a word that a message repeats */
};

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_line_end(uint8_t byte)
{
    return byte == '\n' || byte == '\r';
}

static void find_word(struct cfs_reader *reader, size_t at)
{
    struct cfs_span text = reader->text;
    while (at < text.size && is_blank(text.data[at])) {
        at++;
    }
    size_t end = at;
    while (end < text.size && !is_blank(text.data[end]) && !is_line_end(text.data[end]) &&
           text.data[end] != '#') {
        end++;
    }
    reader->at = at;
    reader->word = cfs_span_slice(text, at, end - at);
}

static void pass_word(struct cfs_reader *reader)
{
    find_word(reader, reader->at + reader->word.size);
}

void cfs_reader_seek_word(struct cfs_reader *reader)
{
    struct cfs_span text = reader->text;
    while (!cfs_reader_has_word(reader) && reader->at < text.size) {
        size_t at = reader->at;
        while (at < text.size && !is_line_end(text.data[at])) {
            at++;
        }
        if (at < text.size) {
            at += cfs_span_matches(text, at, CFS_SPAN_TEXT("\r\n")) ? 2 : 1;
            reader->line++;
            reader->line_start = at;
        }
        find_word(reader, at);
    }
}

void cfs_reader_skip_line(struct cfs_reader *reader)
{
    reader->word.size = 0;
    cfs_reader_seek_word(reader);
}

struct cfs_reader cfs_reader_start(struct cfs_span text)
{
    struct cfs_reader reader = {.text = cfs_text_skip_bom(text), .line = 1};
    find_word(&reader, 0);
    cfs_reader_seek_word(&reader);
    return reader;
}

static bool stands_at(const struct cfs_reader *reader, const char *word)
{
    return reader->word.size == strlen(word) &&
           g_ascii_strncasecmp((const char *)reader->word.data, word, reader->word.size) == 0;
}

bool cfs_reader_take(struct cfs_reader *reader, const char *word)
{
    if (!stands_at(reader, word)) {
        return false;
    }
    pass_word(reader);
    return true;
}

static bool to_number(struct cfs_span digits, int base, size_t max_digits, uint32_t *value)
{
    if (digits.size == 0 || digits.size > max_digits) {
        return false;
    }
    *value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        int digit = g_ascii_xdigit_value((char)digits.data[i]);
        if (digit < 0 || digit >= base) {
            return false;
        }
        *value = *value * (uint32_t)base + (uint32_t)digit;
    }
    return true;
}

bool cfs_reader_decimal(struct cfs_reader *reader, const char *what, uint16_t *value,
                        GError **error)
{
    uint32_t number = 0;
    if (!to_number(reader->word, 10, sizeof "65535" - 1, &number) || number > UINT16_MAX) {
        return cfs_reader_expected(reader, error, "%s in decimal, up to %u", what, UINT16_MAX);
    }
    *value = (uint16_t)number;
    pass_word(reader);
    return true;
}

/* The word without a leading `$` or `0x`. */
static struct cfs_span hex_digits(struct cfs_span word)
{
    if (cfs_span_u8(word, 0) == '0' && g_ascii_tolower((char)cfs_span_u8(word, 1)) == 'x') {
        return cfs_span_from(word, 2);
    }
    return cfs_span_from(word, cfs_span_u8(word, 0) == '$' ? 1 : 0);
}

bool cfs_reader_hex(struct cfs_reader *reader, const char *what, size_t bytes, uint32_t *value,
                    GError **error)
{
    struct cfs_span digits = hex_digits(reader->word);
    if (!to_number(digits, 16, 2 * bytes, value)) {
        return cfs_reader_expected(reader, error, "%s as up to %zu hex digits", what, 2 * bytes);
    }
    if (digits.size < 2 * bytes) {
        /* If all earlier numbers had their leading zeros, a short number at the very end of the
         * file means that the file was truncated. */
        if (!reader->saw_short_number && reader->at + reader->word.size == reader->text.size) {
            return cfs_reader_expected(reader, error,
                                       "all %zu digits or a line end, as the file looks cut short",
                                       2 * bytes);
        }
        reader->saw_short_number = true;
    }
    pass_word(reader);
    return true;
}

bool cfs_reader_end_line(struct cfs_reader *reader, const char *after, GError **error)
{
    if (cfs_reader_has_word(reader)) {
        return cfs_reader_expected(reader, error, "the line to end after %s", after);
    }
    cfs_reader_seek_word(reader);
    return true;
}

bool cfs_reader_in_list(const struct cfs_reader *reader)
{
    return cfs_reader_has_word(reader) && !stands_at(reader, "end");
}

bool cfs_reader_end_list(struct cfs_reader *reader, GError **error)
{
    if (!cfs_reader_take(reader, "end")) {
        return cfs_reader_expected(reader, error, "the line `end`, which shows that none is lost");
    }
    cfs_reader_seek_word(reader);
    return !cfs_reader_has_word(reader) ||
           cfs_reader_expected(reader, error, "nothing after `end`, so put new lines above it");
}

static char *describe_word(const struct cfs_reader *reader)
{
    if (!cfs_reader_has_word(reader)) {
        return g_strdup(reader->at < reader->text.size ? "the end of the line"
                                                       : "the end of the file");
    }
    if (memchr(reader->text.data, 0, reader->text.size)) {
        return g_strdup("NUL bytes, as in UTF-16 or a binary file; save it as UTF-8 text");
    }
    g_autofree char *word =
        g_strndup((const char *)reader->word.data, MIN(reader->word.size, QUOTED_LIMIT));
    g_autofree char *shown = cfs_text_one_line(word);
    return g_strdup_printf("\"%s%s\"%s", shown, reader->word.size > QUOTED_LIMIT ? "..." : "",
                           g_str_is_ascii(word) ? "" : ", which is not all ASCII");
}

bool cfs_reader_expected(const struct cfs_reader *reader, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *wanted = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *found = describe_word(reader);
    cfs_error_set(error, CFS_ERROR_INVALID, "expected %s; found %s", wanted, found);
    return cfs_reader_locate(reader, error);
}

bool cfs_reader_locate(const struct cfs_reader *reader, GError **error)
{
    g_prefix_error(error, "line %zu, column %zu: ", reader->line,
                   reader->at - reader->line_start + 1);
    return false;
}
