/* The paths of a [table]'s assets. No name holds a dot and every file has an extension, so a path
 * cannot leave the tree, and a file can never have the name of a folder. */
#include "cartfs/games/profile/read.h"

#define EXTENSION ".bin"

static const char *const reserved[] = {"views", "pointers", "by-name", NULL};

static void read_path(cfs_ini *ini, struct cfs_item item, bool is_numbered,
                      struct cfs_naming *naming)
{
    size_t length = strlen(item.text);
    length -= g_str_has_suffix(item.text, EXTENSION) ? strlen(EXTENSION) : 0;
    g_autofree char *stem = g_strndup(item.text, length);
    g_autoptr(GString) path = g_string_new(NULL);
    for (char *rest = stem; rest;) {
        const char *part = strsep(&rest, "/");
        if (g_str_equal(part, "*") && is_numbered && path->len > 0 && !naming->folder) {
            naming->folder = cfs_ini_keep(ini, g_strdup(path->str));
            g_string_truncate(path, 0);
            continue;
        }
        if (g_str_equal(part, "*")) {
            cfs_ini_fail(ini, item.line,
                         "a path has one *, below a folder, and only with `count` or `slots`");
        }
        const char *name = cfs_item_name(ini, (struct cfs_item){part, item.line});
        if (path->len == 0 && !naming->folder && g_strv_contains(reserved, name)) {
            cfs_ini_fail(ini, item.line, "cartfs uses `%s` itself; choose another name", name);
        }
        g_string_append_printf(path, "%s%s", path->len > 0 ? "/" : "", name);
    }
    if (!is_numbered) {
        naming->only = cfs_ini_keep(ini, g_strconcat(path->str, EXTENSION, NULL));
    } else if (!naming->folder) {
        cfs_ini_fail(ini, item.line, "the path needs a * for each entry's number, as in maps/*");
    } else if (path->len > 0) {
        naming->leaf = cfs_ini_keep(ini, g_strdup(path->str));
    }
}

static void read_names(struct cfs_section *section, struct cfs_profile_table *table)
{
    const struct cfs_setting *list = cfs_section_list(section, "names", table->slot_count);
    if (!list) {
        return;
    }
    size_t count = table->slots[table->slot_count - 1] + 1;
    const char **slugs = cfs_ini_keep(section->ini, g_new0(const char *, count));
    for (guint i = 0; i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        slugs[table->slots[i]] = *item.text ? cfs_item_name(section->ini, item) : NULL;
    }
    table->naming.slugs = slugs;
    table->naming.slug_count = count;
}

/* The table whose slots this one has as they are; NULL if there is none. */
static const struct cfs_profile_table *find_model(const struct cfs_profile_table *table)
{
    const struct cfs_profile_place *source = table->slot_sources.items;
    return table->slot_sources.count == 1 && source->offset->operation == CFS_OP_VARIABLE
               ? source->table
               : NULL;
}

static void read_numbering(struct cfs_section *section, struct cfs_profile_table *table)
{
    static const char *const bases[] = {"decimal", "hex", NULL};
    struct cfs_naming *naming = &table->naming;
    const struct cfs_profile_table *model = find_model(table);
    if (model) {
        naming->hex = model->naming.hex;
        naming->digits = model->naming.digits;
        naming->slugs = model->naming.slugs;
        naming->slug_count = model->naming.slug_count;
        return;
    }
    naming->hex = cfs_section_choice(section, "numbers", bases, 0) == 1;
    if (table->slots) {
        read_names(section, table);
        int digits =
            g_snprintf(NULL, 0, naming->hex ? "%x" : "%u", table->slots[table->slot_count - 1]);
        naming->digits = (uint8_t)MAX(digits, naming->digits);
    }
}

void cfs_profile_read_naming(struct cfs_section *section, struct cfs_profile_table *table,
                             bool is_numbered)
{
    struct cfs_item path = cfs_section_item(section, "path");
    g_autofree char *usual = g_strconcat(table->name, is_numbered ? "/*" : "", NULL);
    path.text = path.text ? path.text : usual;
    table->path_line = path.line;
    read_path(section->ini, path, is_numbered, &table->naming);
    table->naming.digits = 2;
    if (is_numbered) {
        read_numbering(section, table);
    }
}

void cfs_profile_read_part_naming(struct cfs_section *section, struct cfs_profile_table *part)
{
    cfs_ini *ini = section->ini;
    struct cfs_naming *naming = &part->naming;
    struct cfs_item path = cfs_section_item(section, "path");
    const char *name = path.text ? cfs_item_name(ini, path) : part->name;
    part->path_line = path.line;
    *naming = part->record->naming;
    if (naming->only) {
        int stem = (int)(strlen(naming->only) - strlen(EXTENSION));
        naming->only =
            cfs_ini_keep(ini, g_strdup_printf("%.*s/%s" EXTENSION, stem, naming->only, name));
    } else {
        naming->leaf =
            naming->leaf ? cfs_ini_keep(ini, g_strjoin("/", naming->leaf, name, NULL)) : name;
    }
}

void cfs_profile_check_paths(cfs_profile *profile)
{
    g_autoptr(cfs_catalog) strings = cfs_scan_begin();
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < profile->tables->len; i++) {
        const struct cfs_profile_table *table = cfs_profile_table_at(profile, i);
        for (uint32_t n = 0; table->slots && !table->is_hidden && n < table->slot_count; n++) {
            const char *path = cfs_profile_path(strings, table, table->slots[n]);
            if (!g_hash_table_add(paths, (gpointer)path)) {
                cfs_ini_fail(profile->ini, table->path_line,
                             "an earlier table already has %s; give this one another `path`", path);
            }
        }
    }
}
