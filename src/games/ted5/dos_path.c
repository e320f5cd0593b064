#include "cartfs/games/ted5/dos_path.h"

#include <fnmatch.h>
#include <string.h>

#include "cartfs/base/order.h"

enum {
    STEM_LENGTH = 8,
    EXTENSION_LENGTH = 3,
};

static GPtrArray *find(const char *folder, const char *pattern, GFileTest type)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && fnmatch(pattern, lower, 0) == 0 && g_file_test(path, type)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    g_ptr_array_sort(paths, cfs_by_text);
    return paths;
}

GPtrArray *cfs_dos_glob(const char *folder, const char *pattern)
{
    return find(folder, pattern, G_FILE_TEST_IS_REGULAR);
}

/* DOS drops whatever a name has past eight characters, a dot and three more. */
static char *shorten(const char *name)
{
    size_t stem = strcspn(name, ".");
    return g_strdup_printf("%.*s%.*s", (int)MIN(stem, STEM_LENGTH), name, 1 + EXTENSION_LENGTH,
                           name + stem);
}

/* `name` is in lower case. */
static char *find_entry(const char *folder, const char *name, GFileTest type)
{
    if (strpbrk(name, "*?[")) {
        return NULL;
    }
    g_autofree char *short_name = shorten(name);
    g_autoptr(GPtrArray) paths = find(folder, name, type);
    g_ptr_array_extend_and_steal(paths, find(folder, short_name, type));
    return paths->len > 0 ? g_strdup(paths->pdata[0]) : NULL;
}

char *cfs_dos_path(const char *folder, const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_auto(GStrv) names = g_strsplit_set(lower, "\\/", -1);
    char *found = names[0] ? g_strdup(folder) : NULL;
    for (size_t i = 0; found && names[i]; i++) {
        g_autofree char *parent = found;
        if (names[i + 1] && (g_str_equal(names[i], ".") || (i == 0 && g_str_equal(*names, "..")))) {
            found = g_build_filename(parent, names[i], NULL);
        } else {
            found = find_entry(parent, names[i],
                               names[i + 1] ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR);
        }
    }
    return found;
}
