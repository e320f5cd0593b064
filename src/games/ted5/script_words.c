#include "cartfs/games/ted5/script_words.h"

#include "cartfs/base/text.h"

#define DOS_END_OF_FILE 0x1a

struct cfs_script_reader cfs_script_reader_of(struct cfs_span text)
{
    text = cfs_text_skip_bom(text);
    const uint8_t *end = text.size ? memchr(text.data, DOS_END_OF_FILE, text.size) : NULL;
    return (struct cfs_script_reader){
        .text = {text.data, end ? (size_t)(end - text.data) : text.size},
        .line = 1,
        .is_line_start = true,
    };
}

static bool is_at_end(const struct cfs_script_reader *reader)
{
    return reader->at >= reader->text.size;
}

static char peek(const struct cfs_script_reader *reader)
{
    return (char)cfs_span_u8(reader->text, reader->at);
}

static bool is_at_line_end(const struct cfs_script_reader *reader)
{
    return is_at_end(reader) || peek(reader) == '\n' || peek(reader) == '\r';
}

static void skip_line(struct cfs_script_reader *reader)
{
    while (!is_at_line_end(reader)) {
        reader->at++;
    }
}

static void skip_blanks_and_comments(struct cfs_script_reader *reader)
{
    while (peek(reader) == '#' || g_ascii_isspace(peek(reader))) {
        if (peek(reader) == '#') {
            skip_line(reader);
            continue;
        }
        if (is_at_line_end(reader) &&
            !cfs_span_matches(reader->text, reader->at, CFS_SPAN_TEXT("\r\n"))) {
            reader->line++;
            reader->is_line_start = true;
        }
        reader->at++;
    }
}

bool cfs_script_has_word(struct cfs_script_reader *reader)
{
    struct cfs_script_reader ahead = *reader;
    skip_blanks_and_comments(&ahead);
    if (is_at_end(&ahead) || (ahead.is_line_start && peek(&ahead) == '%')) {
        return false;
    }
    *reader = ahead;
    return true;
}

void cfs_script_skip_words(struct cfs_script_reader *reader)
{
    while (cfs_script_has_word(reader)) {
        skip_line(reader);
    }
}

static GString *take_bare(struct cfs_script_reader *reader)
{
    GString *word = g_string_new(NULL);
    for (; !is_at_end(reader) && !g_ascii_isspace(peek(reader)) && peek(reader) != '#';
         reader->at++) {
        g_string_append_c(word, peek(reader));
    }
    reader->is_line_start = false;
    return word;
}

static char unescape(char letter)
{
    static const char letters[] = "abtnr0";
    static const char meanings[] = "\a\b\t\n\r";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return (char)(found ? meanings[found - letters] : letter);
}

static GString *take_quoted(struct cfs_script_reader *reader, GError **error)
{
    g_autoptr(GString) word = g_string_new(NULL);
    reader->is_line_start = false;
    for (reader->at++; peek(reader) != '"'; reader->at++) {
        bool is_escaped = peek(reader) == '\\';
        reader->at += is_escaped;
        if (is_at_line_end(reader)) {
            cfs_error_set(error, CFS_ERROR_INVALID, "a quote is not closed");
            return NULL;
        }
        g_string_append_c(word, (char)(is_escaped ? unescape(peek(reader)) : peek(reader)));
    }
    reader->at++;
    return g_steal_pointer(&word);
}

char *cfs_script_take_command(struct cfs_script_reader *reader)
{
    skip_blanks_and_comments(reader);
    return is_at_end(reader) ? NULL : g_string_free(g_string_ascii_down(take_bare(reader)), FALSE);
}

char *cfs_script_take_word(struct cfs_script_reader *reader, GError **error)
{
    if (!cfs_script_has_word(reader)) {
        cfs_error_set(error, CFS_ERROR_INVALID, "the command lacks an argument");
        return NULL;
    }
    GString *word = peek(reader) == '"' ? take_quoted(reader, error) : take_bare(reader);
    return word ? g_string_free(word, FALSE) : NULL;
}

static bool parse_number(const char *word, uint32_t *number, GError **error)
{
    bool is_negative = word[0] == '-';
    if (!cfs_text_to_number(word + is_negative, number)) {
        g_autofree char *shown = cfs_text_one_line(word);
        return cfs_fail(error, CFS_ERROR_INVALID, "\"%s\" is no number", shown);
    }
    *number = is_negative ? 0 - *number : *number;
    return true;
}

bool cfs_script_take_number(struct cfs_script_reader *reader, uint32_t *number, GError **error)
{
    g_autofree char *word = cfs_script_take_word(reader, error);
    return word && parse_number(word, number, error);
}

/* A number is one byte, or two after W, or four after L. An R before that letter makes CKPatch add
 * the address at which DOS loaded the program, which matters only in code. */
static bool take_literal(struct cfs_script_reader *reader, GByteArray *out, GError **error)
{
    g_autoptr(GString) word = g_string_ascii_up(take_bare(reader));
    size_t width = g_str_has_suffix(word->str, "W") ? 2 : g_str_has_suffix(word->str, "L") ? 4 : 1;
    if (width > 1) {
        g_string_truncate(word, word->len - 1);
        g_string_truncate(word, word->len - (g_str_has_suffix(word->str, "R") ? 1 : 0));
    }
    uint32_t number = 0;
    if (!parse_number(word->str, &number, error)) {
        return false;
    }
    cfs_append_int(out, width, CFS_LITTLE_ENDIAN, number);
    return true;
}

static bool take_string(struct cfs_script_reader *reader, GByteArray *out, GError **error)
{
    g_autoptr(GString) text = take_quoted(reader, error);
    if (text) {
        cfs_append(out, (struct cfs_span){(const uint8_t *)text->str, text->len});
    }
    return text != NULL;
}

GBytes *cfs_script_take_bytes(struct cfs_script_reader *reader, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    while (cfs_script_has_word(reader)) {
        if (!(peek(reader) == '"' ? take_string : take_literal)(reader, bytes, error)) {
            return NULL;
        }
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}
