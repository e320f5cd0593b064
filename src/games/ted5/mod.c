#include "cartfs/games/ted5/mod.h"

#include "cartfs/base/text.h"
#include "cartfs/games/ted5/dos_path.h"
#include "cartfs/image/file.h"

enum {
    SCRIPT_LIMIT = 1 << 20
};

bool cfs_ted5_is_script(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, ".pat") == 0;
}

cfs_ted5_script *cfs_ted5_script_read(const char *path, GError **error)
{
    g_autoptr(GBytes) text = cfs_file_read(path, SCRIPT_LIMIT, NULL, error);
    if (!text) {
        return NULL;
    }
    cfs_ted5_script *script = cfs_ted5_script_parse(cfs_span_of(text), error);
    if (!script) {
        g_autofree char *name = g_path_get_basename(path);
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    script->path = g_strdup(path);
    g_autofree char *folder = g_path_get_dirname(path);
    for (size_t i = 0; i < CFS_TED5_RESOURCE_COUNT; i++) {
        struct cfs_ted5_load *load = &script->loads[i];
        load->path = load->name ? cfs_dos_path(folder, load->name) : NULL;
    }
    return script;
}

bool cfs_ted5_script_check_load(const cfs_ted5_script *script, enum cfs_ted5_resource resource,
                                GError **error)
{
    const struct cfs_ted5_load *load = &script->loads[resource];
    if (!load->name || load->path) {
        return true;
    }
    g_autofree char *name = g_path_get_basename(script->path);
    g_autofree char *file = cfs_text_one_line(load->name);
    return cfs_fail(error, CFS_ERROR_INVALID, "%s: line %u: %s is missing; put it there", name,
                    load->line, file);
}

static bool is_same_file(const char *a, const char *b)
{
    return a && b && cfs_stamp_equal(cfs_file_stamp(a), cfs_file_stamp(b));
}

static bool loads_data(const cfs_ted5_script *script, const char *data)
{
    const struct cfs_ted5_load *load = &script->loads[CFS_TED5_GAMEMAPS];
    if (load->name) {
        return is_same_file(load->path, data);
    }
    /* TED5's working file is the source of the data file with the usual name. */
    g_autofree char *folder = g_path_get_dirname(script->path);
    g_autofree char *shipped = g_strconcat("gamemaps.", script->extension, NULL);
    g_autofree char *working = g_strconcat("maptemp.", script->extension, NULL);
    const char *const names[] = {shipped, working, "kdreams.map"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = cfs_dos_path(folder, names[i]);
        if (is_same_file(path, data)) {
            return true;
        }
    }
    return false;
}

/* Adds the scripts in `folder`; only those that load `data`, unless that is NULL. */
static void add_scripts(GPtrArray *scripts, const char *folder, const char *data, cfs_notes *unread)
{
    g_autoptr(GPtrArray) paths = cfs_dos_glob(folder, "*.pat");
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(cfs_ted5_script) script = cfs_ted5_script_read(paths->pdata[i], &error);
        if (script && (!data || loads_data(script, data))) {
            g_ptr_array_add(scripts, g_steal_pointer(&script));
        } else if (!script && unread) {
            cfs_notes_add_error(unread, NULL, g_steal_pointer(&error));
        }
    }
}

static bool is_same_load(const struct cfs_ted5_load *a, const struct cfs_ted5_load *b)
{
    if (!a->name || !b->name) {
        return a->name == b->name;
    }
    return a->skip == b->skip &&
           (is_same_file(a->path, b->path) || g_ascii_strcasecmp(a->name, b->name) == 0);
}

static bool check_agreement(const cfs_ted5_script *a, const cfs_ted5_script *b,
                            enum cfs_ted5_resources resources, GError **error)
{
    static const char *const nouns[CFS_TED5_RESOURCE_COUNT] = {
        "GAMEMAPS", "MAPHEAD", "MAPDICT", "TILEINFO", "EGAGRAPH", "EGAHEAD", "EGADICT",
    };
    for (size_t i = 0; i < CFS_TED5_RESOURCE_COUNT; i++) {
        if ((resources & 1U << i) && !is_same_load(&a->loads[i], &b->loads[i])) {
            g_autofree char *first = g_path_get_basename(a->path);
            g_autofree char *second = g_path_get_basename(b->path);
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "%s and %s disagree about the mod's %s; name the script that you mean "
                            "in place of the image",
                            first, second, nouns[i]);
        }
    }
    return true;
}

bool cfs_ted5_script_find(const char *place, enum cfs_ted5_resources resources,
                          cfs_ted5_script **found, cfs_notes *unread, GError **error)
{
    g_autoptr(GPtrArray) scripts =
        g_ptr_array_new_with_free_func((GDestroyNotify)cfs_ted5_script_free);
    *found = NULL;
    if (g_file_test(place, G_FILE_TEST_IS_DIR)) {
        add_scripts(scripts, place, NULL, unread);
    } else if (cfs_ted5_is_script(place)) {
        *found = cfs_ted5_script_read(place, error);
        return *found != NULL;
    } else {
        g_autofree char *folder = g_path_get_dirname(place);
        g_autofree char *parent = g_build_filename(folder, "..", NULL);
        add_scripts(scripts, folder, place, unread);
        if (scripts->len == 0) {
            add_scripts(scripts, parent, place, NULL);
        }
    }
    for (guint i = 1; i < scripts->len; i++) {
        if (!check_agreement(scripts->pdata[0], scripts->pdata[i], resources, error)) {
            return false;
        }
    }
    *found = scripts->len > 0 ? g_ptr_array_steal_index(scripts, 0) : NULL;
    return true;
}
