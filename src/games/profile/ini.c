#include "cartfs/games/profile/ini.h"

#include <ini.h>

#include "cartfs/games/profile/profile.h"
#include "cartfs/image/file.h"

/* More than any section has a use for; it bounds the search for a repeated key. */
enum {
    KEY_LIMIT = 64
};

/* inih tells its handler no line, says nothing of a section without keys, cuts long lines in two
 * and takes any indented line as a continuation. So it is fed lines that are known to be safe. */
struct feed {
    cfs_ini *ini;
    char **lines;
    uint32_t line;
    struct cfs_section *section;
    struct cfs_setting *open_list; /* the last setting, if it ended with a comma */
    bool is_continuation;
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

static void begin_section(struct feed *feed, const char *line)
{
    cfs_ini *ini = feed->ini;
    size_t length = strcspn(line, "]");
    if (!g_str_equal(line + length, "]")) {
        cfs_ini_fail(ini, feed->line, "a section's line must end with its `]`");
    }
    char *title = cfs_ini_keep(ini, g_ascii_strdown(line + 1, (gssize)length - 1));
    feed->section = g_new(struct cfs_section, 1);
    *feed->section = (struct cfs_section){ini, g_strstrip(title), feed->line,
                                          g_ptr_array_new_with_free_func(free_setting)};
    g_ptr_array_add(ini->sections, feed->section);
    feed->open_list = NULL;
}

static char *next_line(char *buffer, int size, void *stream)
{
    struct feed *feed = stream;
    char *line = feed->lines[feed->line];
    if (!line) {
        return NULL;
    }
    feed->line++;
    line[strcspn(line, ";#")] = '\0';
    g_strstrip(line);
    if (strlen(line) > CFS_PROFILE_LINE_LIMIT) {
        cfs_ini_fail(feed->ini, feed->line,
                     "the line is longer than %d bytes; break a list after a comma",
                     CFS_PROFILE_LINE_LIMIT);
        *line = '\0';
    }
    if (*line == '[') {
        begin_section(feed, line);
    }
    feed->is_continuation = feed->open_list && !strchr(line, '=');
    g_snprintf(buffer, (gulong)size, "%s%s", feed->is_continuation ? " " : "", line);
    return buffer;
}

static struct cfs_setting *add_setting(struct feed *feed, const char *name, const char *value)
{
    cfs_ini *ini = feed->ini;
    const char *key = g_strdelimit(cfs_ini_keep(ini, g_ascii_strdown(name, -1)), "_", '-');
    GPtrArray *settings = feed->section->settings;
    for (guint i = 0; i < MIN(settings->len, KEY_LIMIT); i++) {
        const struct cfs_setting *other = settings->pdata[i];
        if (g_str_equal(other->key, key)) {
            cfs_ini_fail(ini, feed->line,
                         "`%s` is already set on line %u; set it once, with commas in a list", key,
                         other->line);
        }
    }
    struct cfs_setting *setting = g_new(struct cfs_setting, 1);
    *setting = (struct cfs_setting){key, feed->line, cfs_ini_keep(ini, g_strdup(value)),
                                    g_array_new(FALSE, FALSE, sizeof(struct cfs_item)), false};
    g_ptr_array_add(settings, setting);
    return setting;
}

static int take_line(void *user, const char *section G_GNUC_UNUSED, const char *name,
                     const char *value)
{
    struct feed *feed = user;
    if (!feed->section) {
        cfs_ini_fail(feed->ini, feed->line, "`%s` is in no section; begin with [profile]", name);
        return 1;
    }
    struct cfs_setting *setting =
        feed->is_continuation ? feed->open_list : add_setting(feed, name, value);
    if (!*value) {
        cfs_ini_fail(feed->ini, feed->line, "`%s` has no value; give it one, or remove it", name);
    }
    char *rest = cfs_ini_keep(feed->ini, g_strdup(value));
    do {
        char *text = strsep(&rest, ",");
        struct cfs_item item = {g_strstrip(text), feed->line};
        g_array_append_val(setting->items, item);
    } while (rest && *rest);
    feed->open_list = rest ? setting : NULL;
    return 1;
}

static void parse(cfs_ini *ini, struct cfs_span file)
{
    g_autoptr(GString) text = g_string_new_len((const char *)file.data, (gssize)file.size);
    g_string_replace(text, "\xEF\xBB\xBF", "", 1);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text->str, G_REGEX_RAW, 0);
    if (strlen(text->str) < text->len) {
        cfs_ini_fail(ini, MAX(g_strv_length(lines), 1),
                     "this is not plain text, as it has a zero byte; save it as UTF-8, not UTF-16");
        return;
    }
    struct feed feed = {.ini = ini, .lines = lines};
    int bad_line = ini_parse_stream(next_line, &feed, take_line, &feed);
    if (bad_line > 0) {
        cfs_ini_fail(ini, (uint32_t)bad_line,
                     "expected `key = value` or a [section]; a list goes on only after a comma, "
                     "and a comment begins with ; or #");
    }
}

cfs_ini *cfs_ini_read(const char *path)
{
    cfs_ini *ini = g_new(cfs_ini, 1);
    *ini = (cfs_ini){g_strdup(path), g_ptr_array_new_with_free_func(free_section), NULL,
                     g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GBytes) file = cfs_file_read(path, CFS_PROFILE_FILE_LIMIT, NULL, &ini->error);
    if (file) {
        parse(ini, cfs_span_of(file));
    }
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
