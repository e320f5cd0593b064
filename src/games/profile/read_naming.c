/* The paths of a [table]'s assets. No name holds a dot and every file ends in .bin, so a path
 * cannot leave the tree, and a file can never have the name of a folder. */
#include "cartfs/games/profile/model.h"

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
    const char **slugs = cfs_ini_keep(section->ini, g_new0(const char *, table->table.count));
    for (guint i = 0; i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        slugs[table->slots[i]] = *item.text ? cfs_item_name(section->ini, item) : NULL;
    }
    table->table.naming.slugs = slugs;
    table->table.naming.slug_count = table->table.count;
}

void cfs_profile_read_naming(struct cfs_section *section, struct cfs_profile_table *table,
                             bool is_numbered)
{
    static const char *const bases[] = {"decimal", "hex", NULL};
    struct cfs_naming *naming = &table->table.naming;
    struct cfs_item path = cfs_section_item(section, "path");
    g_autofree char *usual = g_strconcat(table->table.name, is_numbered ? "/*" : "", NULL);
    path.text = path.text ? path.text : usual;
    table->path_line = path.line;
    read_path(section->ini, path, is_numbered, naming);
    if (is_numbered) {
        naming->hex = cfs_section_choice(section, "numbers", bases, 0) == 1;
        read_names(section, table);
    }
    int digits = g_snprintf(NULL, 0, naming->hex ? "%x" : "%u", table->table.count - 1);
    naming->digits = (uint8_t)MAX(digits, 2);
}

void cfs_profile_check_paths(cfs_profile *profile)
{
    g_autoptr(cfs_catalog) strings = cfs_scan_begin();
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < profile->tables->len; i++) {
        const struct cfs_profile_table *table = profile->tables->pdata[i];
        for (uint32_t n = 0; n < table->slot_count; n++) {
            const char *path = cfs_naming_path(strings, &table->table.naming, table->slots[n]);
            if (!g_hash_table_add(paths, (gpointer)path)) {
                cfs_ini_fail(profile->ini, table->path_line,
                             "an earlier table already has %s; give this one another `path`", path);
            }
        }
    }
}
