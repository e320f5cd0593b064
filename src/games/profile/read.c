/* Reads the [profile] section, and checks the rules that involve several tables. */
#include "cartfs/games/profile/read.h"

#include "cartfs/games/profile/built_in.h"
#include "cartfs/games/profile/game.h"

static const struct cfs_profile_key keys[] = {
    {"format", 1}, {"name", 1}, {"platform", 1}, {"extends", 1},
    {"match", 1},  {"free", 1}, {"grow", 1},     {0},
};

static uint32_t read_format(struct cfs_section *section)
{
    struct cfs_item item = cfs_section_item(section, "format");
    if (!item.text) {
        cfs_ini_fail(section->ini, item.line, "[profile] has no format; add `format = %d`",
                     CFS_PROFILE_FORMAT);
        return CFS_PROFILE_FORMAT;
    }
    uint32_t format = cfs_item_number(section->ini, item, 1, UINT16_MAX);
    if (format > CFS_PROFILE_FORMAT) {
        cfs_ini_fail(section->ini, item.line,
                     "this cartfs reads formats up to %d, not %s; use a newer cartfs",
                     CFS_PROFILE_FORMAT, item.text);
    }
    return format;
}

static void read_platform(cfs_profile *profile, struct cfs_section *section)
{
    struct cfs_item item = cfs_section_item(section, "platform");
    profile->console = item.text ? cfs_console_find(item.text) : NULL;
    profile->platform_line = item.line;
    if (!profile->console) {
        cfs_ini_fail(
            profile->ini, item.line,
            "set `platform` to snes-lorom, snes-hirom, gba, mega-drive, nes, game-boy or flat");
    }
}

static void read_base(cfs_profile *profile, struct cfs_section *section)
{
    struct cfs_item item = cfs_section_item(section, "extends");
    g_autoptr(GError) error = NULL;
    profile->base = item.text ? cfs_game_find(item.text, &error) : NULL;
    profile->extends_line = item.line;
    if (error && cfs_built_in_profile_find(item.text)) {
        cfs_ini_fail(profile->ini, item.line,
                     "%s is itself a profile; add your tables to a copy of the installed one",
                     item.text);
    } else if (error) {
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
        declared.filler = (uint8_t)cfs_item_number(ini, cfs_item_shift(ini, &filler), 0, UINT8_MAX);
        if (profile->format > 1 && cfs_item_skip(ini, &filler, "min-run")) {
            declared.min_run = cfs_item_number(ini, filler, 1, last);
        } else {
            cfs_item_finish(ini, filler);
        }
        g_array_append_val(profile->free_ranges, declared);
    }
    bool may_grow = !profile->base && !profile->console->has_fixed_size;
    struct cfs_item grow = may_grow ? cfs_section_item(section, "grow") : (struct cfs_item){0};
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
    profile->format = read_format(section);
    cfs_profile_open_section(profile, section, keys);
    profile->matches = cfs_profile_read_matches(section);
    read_platform(profile, section);
    const struct cfs_setting *name = cfs_section_list(section, "name", CFS_PROFILE_LINE_LIMIT);
    profile->game.name = name ? name->text : NULL;
    if (profile->console) {
        read_base(profile, section);
        read_free_space(profile, section);
    }
    cfs_section_finish(section);
}

/* NULL past the last. */
static struct cfs_section *section_at(const cfs_profile *profile, size_t index)
{
    return index < profile->ini->sections->len ? profile->ini->sections->pdata[index] : NULL;
}

/* Whether the section's title is `word` and then a name, which `name` is set to. */
static bool is_titled(const cfs_profile *profile, size_t index, const char *word,
                      struct cfs_item *name)
{
    const struct cfs_section *section = section_at(profile, index);
    *name = section ? (struct cfs_item){section->title, section->line} : (struct cfs_item){"", 0};
    return cfs_item_skip(profile->ini, name, word) && *name->text;
}

static bool is_called(const cfs_profile *profile, size_t index, const char *title)
{
    const struct cfs_section *section = section_at(profile, index);
    return profile->format > 1 && section && g_str_equal(section->title, title);
}

cfs_profile *cfs_profile_begin(cfs_ini *ini)
{
    cfs_profile *profile = g_new(cfs_profile, 1);
    *profile = (cfs_profile){
        .ini = ini,
        .absolute_path = g_canonicalize_filename(ini->path, NULL),
        .names = {.ini = ini, .meanings = g_hash_table_new(g_str_hash, g_str_equal)},
        .free_ranges = g_array_new(FALSE, FALSE, sizeof(struct cfs_free_range)),
        .tables = g_ptr_array_new(),
        .art = g_ptr_array_new(),
    };
    struct cfs_section *first = section_at(profile, 0);
    if (!first || !g_str_equal(first->title, "profile")) {
        cfs_ini_fail(ini, first ? first->line : 1, "a profile begins with [profile]");
        return profile;
    }
    read_head(profile, first);
    for (size_t i = 1; is_called(profile, i, "release"); i++) {
        cfs_profile_read_release(profile, section_at(profile, i));
    }
    return profile;
}

static struct cfs_profile_table *begin_table(cfs_profile *profile, struct cfs_item title)
{
    cfs_ini *ini = profile->ini;
    struct cfs_profile_table *table = cfs_ini_keep(ini, g_new0(struct cfs_profile_table, 1));
    table->name = cfs_item_name(ini, title);
    table->index = profile->tables->len;
    table->kind.noun = cfs_ini_keep(ini, g_strconcat(table->name, " entry", NULL));
    for (guint i = 0; i < profile->tables->len; i++) {
        if (g_str_equal(cfs_profile_table_at(profile, i)->name, table->name)) {
            cfs_ini_fail(ini, title.line, "there is already a table `%s`; rename one", table->name);
        }
    }
    g_ptr_array_add(profile->tables, table);
    return table;
}

/* Lets the expressions below a table use its name. */
static void define_table(cfs_profile *profile, const struct cfs_profile_table *table, uint32_t line)
{
    const cfs_expression meaning = {.operation = CFS_OP_ASSET, .number = (int64_t)table->index};
    if (profile->format > 1) {
        cfs_names_define(&profile->names, (struct cfs_item){table->name, line}, &meaning);
    }
}

/* Reads the table at `index` and its parts, and returns the number of those. */
static size_t add_table(cfs_profile *profile, size_t index, struct cfs_item title)
{
    struct cfs_profile_table *table = begin_table(profile, title);
    struct cfs_item name;
    while (profile->format > 1 && table->part_count <= CFS_PROFILE_TABLE_LIMIT &&
           is_titled(profile, index + 1 + table->part_count, "part", &name)) {
        table->part_count++;
    }
    cfs_profile_read_table(profile, section_at(profile, index), table);
    define_table(profile, table, title.line);
    bool has_files = table->part_count == 0;
    for (size_t i = index + 1; i <= index + table->part_count; i++) {
        is_titled(profile, i, "part", &name);
        struct cfs_profile_table *part = begin_table(profile, name);
        part->record = table;
        cfs_profile_read_part(profile, section_at(profile, i), part);
        define_table(profile, part, name.line);
        has_files |= !part->is_hidden;
    }
    if (!has_files) {
        cfs_ini_fail(profile->ini, title.line, "all the parts of this table are hidden; show one");
    }
    return table->part_count;
}

static void check_limits(cfs_profile *profile, uint32_t line)
{
    uint64_t entries = 0;
    uint64_t work = 0;
    for (guint i = 0; i < profile->tables->len; i++) {
        const struct cfs_profile_table *table = cfs_profile_table_at(profile, i);
        const struct cfs_kind *kind = &table->kind;
        uint64_t count = table->slot_count;
        for (size_t n = 0; n < table->further_pointers.count; n++) {
            count += table->further_pointers.items[n].range.length;
        }
        entries += count;
        work += count * (MAX(kind->size, kind->max_size) + kind->chain.inner_limit);
    }
    for (guint i = 0; i < profile->art->len; i++) {
        const struct cfs_profile_art *art = profile->art->pdata[i];
        for (size_t n = 0; n < art->grid_count; n++) {
            entries += art->grids[n]->slot_count;
        }
    }
    if (MAX(profile->tables->len, profile->art->len) > CFS_PROFILE_TABLE_LIMIT ||
        entries > CFS_PROFILE_ENTRY_LIMIT) {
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
    cfs_profile_check_releases(profile);
    for (size_t i = 1 + profile->release_count; !ini->error && section_at(profile, i); i++) {
        struct cfs_section *section = section_at(profile, i);
        struct cfs_item title;
        if (is_titled(profile, i, "table", &title)) {
            i += add_table(profile, i, title);
        } else if (is_called(profile, i, "art")) {
            cfs_profile_read_art(profile, section);
        } else {
            cfs_ini_fail(ini, section->line, "[%s] cannot follow %s", section->title,
                         profile->format > 1
                             ? "here; after [profile] come any [release], then [table NAME], each "
                               "with any [part NAME], and [art]"
                             : "[profile]; write [table NAME], or set `format = 2`");
        }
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
    g_autoptr(cfs_profile) profile = cfs_profile_begin(cfs_ini_read(path));
    return cfs_profile_finish(profile, error) ? g_steal_pointer(&profile) : NULL;
}

void cfs_profile_free(cfs_profile *profile)
{
    g_clear_pointer(&profile->unread, g_ptr_array_unref);
    g_clear_pointer(&profile->art, g_ptr_array_unref);
    g_clear_pointer(&profile->tables, g_ptr_array_unref);
    g_clear_pointer(&profile->free_ranges, g_array_unref);
    g_clear_pointer(&profile->names.meanings, g_hash_table_unref);
    g_clear_pointer(&profile->ini, cfs_ini_free);
    g_free(profile->absolute_path);
    g_free(profile);
}
