#include "cartfs/games/profile/ini.h"

#include "cartfs/base/text.h"
#include "cartfs/games/profile/profile.h"
#include "cartfs/image/file.h"

/* A repeated key is looked for among only this many of a section's keys, so that a huge file takes
 * linear time. Only `let` can make more, and it has a test of its own. */
enum {
    KEY_LIMIT = 64
};

struct parser {
    cfs_ini *ini;
    uint32_t line;
    struct cfs_section *section;
    struct cfs_setting *open_list; /* the last setting, if its line ended with a comma */
};

void *cfs_ini_keep(cfs_ini *ini, void *memory)
{
    g_ptr_array_add(ini->memory, memory);
    return memory;
}

G_GNUC_PRINTF(4, 0)
static void set_error(const cfs_ini *ini, uint32_t line, GError **error, const char *format,
                      va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    cfs_error_set(error, CFS_ERROR_INVALID, "%s:%u: %s", ini->path, line, message);
}

void cfs_ini_fail(cfs_ini *ini, uint32_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!ini->error) {
        set_error(ini, line, &ini->error, format, arguments);
    }
    va_end(arguments);
}

bool cfs_ini_refuse(const cfs_ini *ini, uint32_t line, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(ini, line, error, format, arguments);
    va_end(arguments);
    return false;
}

static void free_setting(gpointer data)
{
    struct cfs_setting *setting = data;
    g_array_unref(setting->items);
    g_free(setting);
}

static void free_section(gpointer data)
{
    struct cfs_section *section = data;
    g_ptr_array_unref(section->settings);
    g_free(section);
}

static void begin_section(struct parser *parser, const char *line)
{
    cfs_ini *ini = parser->ini;
    size_t length = strcspn(line, "]");
    if (!g_str_equal(line + length, "]")) {
        cfs_ini_fail(ini, parser->line, "a section's line must end with its `]`");
    }
    char *title = cfs_ini_keep(ini, g_ascii_strdown(line + 1, (gssize)length - 1));
    parser->section = g_new(struct cfs_section, 1);
    *parser->section = (struct cfs_section){ini, g_strstrip(title), parser->line,
                                            g_ptr_array_new_with_free_func(free_setting)};
    g_ptr_array_add(ini->sections, parser->section);
    parser->open_list = NULL;
}

/* Splits `value` in place. A comma at its end leaves the list open for the next line. */
static void add_items(struct parser *parser, struct cfs_setting *setting, char *value)
{
    do {
        char *text = strsep(&value, ",");
        struct cfs_item item = {g_strstrip(text), parser->line};
        g_array_append_val(setting->items, item);
    } while (value && *value);
    parser->open_list = value ? setting : NULL;
}

static void add_setting(struct parser *parser, const char *name, char *value)
{
    cfs_ini *ini = parser->ini;
    if (!parser->section) {
        cfs_ini_fail(ini, parser->line, "`%s` is in no section; begin with [profile]", name);
        return;
    }
    const char *key = g_strdelimit(cfs_ini_keep(ini, g_ascii_strdown(name, -1)), "_", '-');
    GPtrArray *settings = parser->section->settings;
    for (guint i = 0; i < MIN(settings->len, KEY_LIMIT); i++) {
        const struct cfs_setting *other = settings->pdata[i];
        if (g_str_equal(other->key, key)) {
            cfs_ini_fail(ini, parser->line,
                         "`%s` is already set on line %u; set it once, with commas in a list", key,
                         other->line);
        }
    }
    if (!*value) {
        cfs_ini_fail(ini, parser->line, "`%s` has no value; give it one, or remove it", name);
    }
    struct cfs_setting *setting = g_new(struct cfs_setting, 1);
    *setting = (struct cfs_setting){key, parser->line, cfs_ini_keep(ini, g_strdup(value)),
                                    g_array_new(FALSE, FALSE, sizeof(struct cfs_item)), false};
    g_ptr_array_add(settings, setting);
    add_items(parser, setting, value);
}

/* Whether the line has an = that is no part of a comparison. */
static bool sets_key(const char *line)
{
    const char *sign = strchr(line, '=');
    return sign && sign[1] != '=' && (sign == line || !strchr("<>!", sign[-1]));
}

/* `line` is not empty, and has no comment and no white space around it. */
static void parse_line(struct parser *parser, char *line)
{
    cfs_ini *ini = parser->ini;
    if (strlen(line) > CFS_PROFILE_LINE_LIMIT) {
        cfs_ini_fail(ini, parser->line,
                     "the line is longer than %d bytes; break a list after a comma",
                     CFS_PROFILE_LINE_LIMIT);
    } else if (*line == '[') {
        begin_section(parser, line);
    } else if (parser->open_list && !sets_key(line)) {
        add_items(parser, parser->open_list, line);
    } else if (strpbrk(line, "=:")) {
        char *name = g_strchomp(strsep(&line, "=:"));
        add_setting(parser, name, g_strchug(line));
    } else {
        cfs_ini_fail(ini, parser->line,
                     "expected `key = value` or a [section]; a list goes on only after a comma, "
                     "and a comment begins with ; or #");
    }
}

static void parse(cfs_ini *ini, struct cfs_span file)
{
    g_autoptr(GString) text = g_string_new_len((const char *)file.data, (gssize)file.size);
    g_string_replace(text, CFS_BYTE_ORDER_MARK, "", 0);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text->str, G_REGEX_RAW, 0);
    if (strlen(text->str) < text->len) {
        cfs_ini_fail(ini, MAX(g_strv_length(lines), 1),
                     "this is not plain text, as it has a zero byte; save it as UTF-8, not UTF-16");
        return;
    }
    struct parser parser = {.ini = ini};
    while (lines[parser.line]) {
        const char *whole = lines[parser.line++];
        char *line = cfs_ini_keep(ini, g_strndup(whole, strcspn(whole, ";#")));
        if (*g_strstrip(line)) {
            parse_line(&parser, line);
        }
    }
}

cfs_ini *cfs_ini_parse(const char *path, struct cfs_span text)
{
    cfs_ini *ini = g_new(cfs_ini, 1);
    *ini = (cfs_ini){g_strdup(path), g_ptr_array_new_with_free_func(free_section), NULL,
                     g_ptr_array_new_with_free_func(g_free)};
    parse(ini, text);
    return ini;
}

cfs_ini *cfs_ini_read(const char *path)
{
    GError *error = NULL;
    g_autoptr(GBytes) file = cfs_file_read(path, CFS_PROFILE_FILE_LIMIT, NULL, &error);
    cfs_ini *ini = cfs_ini_parse(path, file ? cfs_span_of(file) : CFS_SPAN_TEXT(""));
    ini->error = file ? ini->error : error;
    return ini;
}

void cfs_ini_free(cfs_ini *ini)
{
    g_ptr_array_unref(ini->sections);
    g_ptr_array_unref(ini->memory);
    g_clear_error(&ini->error);
    g_free(ini->path);
    g_free(ini);
}
