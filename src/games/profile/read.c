/* Reads the [profile] section, and checks the rules that involve several tables. */
#include "cartfs/games/profile/model.h"

static const char *const keys[] = {"format", "name", "platform", "extends",
                                   "match",  "free", "grow",     NULL};

static void read_format(struct cfs_section *section)
{
    struct cfs_item item = cfs_section_item(section, "format");
    if (!item.text) {
        cfs_ini_fail(section->ini, item.line, "[profile] has no format; add `format = %d`",
                     CFS_PROFILE_FORMAT);
    } else if (cfs_item_number(section->ini, item, 1, UINT16_MAX) > CFS_PROFILE_FORMAT) {
        cfs_ini_fail(section->ini, item.line,
                     "this cartfs reads format %d, not %s; use a newer cartfs", CFS_PROFILE_FORMAT,
                     item.text);
    }
}

/* "TEXT" in quotes, or pairs of hex digits. Empty for anything else. */
static struct cfs_span read_bytes(cfs_ini *ini, const char *text)
{
    size_t length = strlen(text);
    if (length > 2 && text[0] == '"' && text[length - 1] == '"') {
        return (struct cfs_span){(const uint8_t *)text + 1, length - 2};
    }
    uint8_t *bytes = cfs_ini_keep(ini, g_malloc(length));
    size_t count = 0;
    while (g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1])) {
        bytes[count++] =
            (uint8_t)(g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
        text += 2 + strspn(text + 2, " \t");
    }
    return (struct cfs_span){bytes, *text ? 0 : count};
}

/* The matches are read even after an earlier error, so that a search can tell whether a broken
 * profile was meant for the image. */
static void read_matches(cfs_profile *profile, struct cfs_section *section)
{
    cfs_ini *ini = profile->ini;
    GError *earlier = g_steal_pointer(&ini->error);
    const struct cfs_setting *list = cfs_section_list(section, "match", CFS_PROFILE_LIST_LIMIT);
    for (guint i = 0; list && i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        struct cfs_profile_match match = {.line = item.line};
        match.offset = cfs_item_number(ini, cfs_item_shift(ini, &item), 0, CFS_IMAGE_LIMIT - 1);
        match.bytes = read_bytes(ini, item.text);
        if (match.bytes.size == 0) {
            cfs_ini_fail(ini, item.line,
                         "a match is an offset, then hex bytes such as 4e 71, or \"text\" that has "
                         "no comma, ; or #");
        }
        g_array_append_val(profile->matches, match);
    }
    if (ini->error) {
        g_array_set_size(profile->matches, 0);
    }
    if (earlier) {
        g_clear_error(&ini->error);
        ini->error = earlier;
    }
}

static void read_platform(cfs_profile *profile, struct cfs_section *section)
{
    struct cfs_item item = cfs_section_item(section, "platform");
    profile->console = item.text ? cfs_console_find(item.text) : NULL;
    profile->platform_line = item.line;
    if (!profile->console) {
        cfs_ini_fail(profile->ini, item.line,
                     "set `platform` to snes-lorom, snes-hirom, gba, mega-drive or flat");
    }
}

static void read_base(cfs_profile *profile, struct cfs_section *section)
{
    struct cfs_item item = cfs_section_item(section, "extends");
    g_autoptr(GError) error = NULL;
    profile->base = item.text ? cfs_game_find(item.text, &error) : NULL;
    profile->extends_line = item.line;
    if (error) {
        cfs_ini_fail(profile->ini, item.line, "%s", error->message);
    } else if (profile->base && profile->base->locate) {
        cfs_ini_fail(profile->ini, item.line,
                     "%s is a set of files with no fixed offsets; remove `extends`", item.text);
    } else if (profile->base && profile->base->platform != profile->console->platform) {
        cfs_ini_fail(profile->ini, item.line, "%s is a %s game; correct `platform`", item.text,
                     cfs_platform_name(profile->base->platform));
    }
}

static void read_free_space(cfs_profile *profile, struct cfs_section *section)
{
    cfs_ini *ini = profile->ini;
    uint32_t last = profile->console->largest - 1;
    const struct cfs_setting *list = cfs_section_list(section, "free", CFS_PROFILE_LIST_LIMIT);
    for (guint i = 0; list && i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        const char *of = strcasestr(item.text, " of ");
        if (!of) {
            cfs_ini_fail(
                ini, item.line,
                "free space is a range and what fills it; write it as 0x100-0x1ff of 0xff");
            return;
        }
        g_autofree char *range = g_strndup(item.text, (size_t)(of - item.text));
        struct cfs_item filler = {of + 3 + strspn(of + 3, " \t"), item.line};
        struct cfs_free_range declared = {.min_run = 1};
        declared.extent = cfs_item_range(ini, (struct cfs_item){range, item.line}, last);
        declared.filler = (uint8_t)cfs_item_number(ini, filler, 0, UINT8_MAX);
        g_array_append_val(profile->free_ranges, declared);
    }
    struct cfs_item grow = profile->base ? (struct cfs_item){0} : cfs_section_item(section, "grow");
    if (grow.text) {
        profile->growth = cfs_item_range(ini, grow, last);
        if (profile->growth.length == 1 ||
            profile->growth.offset < MAX(cfs_extent_end(profile->console->header), 1)) {
            cfs_ini_fail(ini, grow.line,
                         "`grow` runs from the original game's size to the last offset that it "
                         "may use; write it as 0x80000-0xfffff");
        }
    }
}

static void read_head(cfs_profile *profile, struct cfs_section *section)
{
    read_format(section);
    cfs_section_allow(section, keys);
    read_matches(profile, section);
    read_platform(profile, section);
    const struct cfs_setting *name = cfs_section_list(section, "name", CFS_PROFILE_LINE_LIMIT);
    profile->game.name = name ? name->text : NULL;
    if (profile->console) {
        read_base(profile, section);
        read_free_space(profile, section);
    }
    cfs_section_finish(section);
}

cfs_profile *cfs_profile_begin(const char *path)
{
    cfs_profile *profile = g_new(cfs_profile, 1);
    *profile = (cfs_profile){
        .ini = cfs_ini_read(path),
        .absolute_path = g_canonicalize_filename(path, NULL),
        .matches = g_array_new(FALSE, FALSE, sizeof(struct cfs_profile_match)),
        .free_ranges = g_array_new(FALSE, FALSE, sizeof(struct cfs_free_range)),
        .tables = g_ptr_array_new(),
    };
    GPtrArray *sections = profile->ini->sections;
    struct cfs_section *first = sections->len > 0 ? sections->pdata[0] : NULL;
    if (!first || !g_str_equal(first->title, "profile")) {
        cfs_ini_fail(profile->ini, first ? first->line : 1, "a profile begins with [profile]");
    }
    if (first) {
        read_head(profile, first);
    }
    return profile;
}

static void add_table(cfs_profile *profile, struct cfs_section *section)
{
    cfs_ini *ini = profile->ini;
    struct cfs_item title = {section->title, section->line};
    if (!cfs_item_skip(ini, &title, "table") || !*title.text) {
        cfs_ini_fail(ini, title.line, "[%s] cannot follow [profile]; write [table NAME]",
                     section->title);
        return;
    }
    const char *name = cfs_item_name(ini, title);
    for (guint i = 0; i < profile->tables->len; i++) {
        const struct cfs_profile_table *other = profile->tables->pdata[i];
        if (g_str_equal(other->table.name, name)) {
            cfs_ini_fail(ini, title.line, "there is already a table `%s`; rename one", name);
        }
    }
    g_ptr_array_add(profile->tables, cfs_profile_read_table(profile->console, section, name));
}

static void check_limits(cfs_profile *profile, uint32_t line)
{
    uint64_t entries = 0;
    uint64_t work = 0;
    for (guint i = 0; i < profile->tables->len; i++) {
        const struct cfs_profile_table *table = profile->tables->pdata[i];
        const struct cfs_kind *kind = &table->kind;
        entries += table->slot_count;
        work += (uint64_t)table->slot_count *
                (MAX(kind->size, kind->max_size) + kind->chain.inner_limit);
    }
    if (profile->tables->len > CFS_PROFILE_TABLE_LIMIT || entries > CFS_PROFILE_ENTRY_LIMIT) {
        cfs_ini_fail(profile->ini, line,
                     "a profile has at most %d tables and %d entries; split it in two",
                     CFS_PROFILE_TABLE_LIMIT, CFS_PROFILE_ENTRY_LIMIT);
    } else if (work > CFS_PROFILE_WORK_LIMIT) {
        cfs_ini_fail(profile->ini, line,
                     "the entries could unpack to more than %d MiB; lower `max-size`",
                     CFS_PROFILE_WORK_LIMIT >> 20);
    }
}

bool cfs_profile_finish(cfs_profile *profile, GError **error)
{
    cfs_ini *ini = profile->ini;
    for (guint i = 1; !ini->error && i < ini->sections->len; i++) {
        struct cfs_section *section = ini->sections->pdata[i];
        add_table(profile, section);
        check_limits(profile, section->line);
    }
    if (!ini->error) {
        cfs_profile_check_paths(profile);
    }
    if (ini->error) {
        g_propagate_error(error, g_error_copy(ini->error));
        return false;
    }
    cfs_profile_make_game(profile);
    return true;
}

cfs_profile *cfs_profile_load(const char *path, GError **error)
{
    g_autoptr(cfs_profile) profile = cfs_profile_begin(path);
    return cfs_profile_finish(profile, error) ? g_steal_pointer(&profile) : NULL;
}

void cfs_profile_free(cfs_profile *profile)
{
    g_clear_pointer(&profile->unread, g_ptr_array_unref);
    g_clear_pointer(&profile->tables, g_ptr_array_unref);
    g_clear_pointer(&profile->free_ranges, g_array_unref);
    g_clear_pointer(&profile->matches, g_array_unref);
    g_clear_pointer(&profile->ini, cfs_ini_free);
    g_free(profile->absolute_path);
    g_free(profile);
}
