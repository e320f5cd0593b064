#include "cartfs/games/ted5/folder.h"

#include <stdlib.h>

#include "cartfs/base/order.h"
#include "cartfs/image/container.h"
#include "cartfs/image/file.h"

const char *cfs_ted5_extension_of(const char *path)
{
    const char *name = basename(path);
    const char *dot = strchr(name, '.');
    return g_ascii_strcasecmp(name, "kdreams.map") == 0 ? "kdr" : dot ? dot + 1 : "";
}

enum cfs_ted5_role cfs_ted5_role_of(const char *path)
{
    static const struct {
        const char *stem;
        enum cfs_ted5_role role;
    } stems[] = {
        {"gamemaps", CFS_TED5_ROLE_DATA},        {"maptemp", CFS_TED5_ROLE_DATA},
        {"kdreams.map", CFS_TED5_ROLE_DATA},     {"maphead", CFS_TED5_ROLE_HEAD},
        {"mapthead", CFS_TED5_ROLE_EDITOR_HEAD}, {"mapdict", CFS_TED5_ROLE_DICTIONARY},
    };
    const char *name = basename(path);
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        size_t length = strlen(stems[i].stem);
        if (g_ascii_strncasecmp(name, stems[i].stem, length) == 0 &&
            (name[length] == '\0' || name[length] == '.')) {
            return stems[i].role;
        }
    }
    return CFS_TED5_ROLE_NONE;
}

gboolean cfs_ted5_is_same_file(gconstpointer a, gconstpointer b)
{
    g_autofree char *left = realpath(a, NULL);
    g_autofree char *right = realpath(b, NULL);
    return left && g_strcmp0(left, right) == 0;
}

GPtrArray *cfs_ted5_find_files(const char *folder, enum cfs_ted5_role roles, const char *extension)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        bool pairs = extension ? g_ascii_strcasecmp(cfs_ted5_extension_of(name), extension) == 0
                               : !strpbrk(cfs_ted5_extension_of(name), ".~");
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (pairs && (cfs_ted5_role_of(name) & roles) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    g_ptr_array_sort(paths, cfs_by_text);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < paths->len;) {
        char *resolved = realpath(paths->pdata[i], NULL);
        if (resolved && g_hash_table_add(seen, resolved)) {
            i++;
        } else {
            g_ptr_array_remove_index(paths, i);
        }
    }
    return paths;
}

struct cfs_ted5_fit cfs_ted5_try_files(const char *data, const char *head, const char *dictionary)
{
    const char *const paths[CFS_PART_COUNT] = {data, head, NULL, dictionary};
    GBytes *files[CFS_PART_COUNT] = {NULL};
    struct cfs_image image = {0};
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        files[part] = paths[part] ? cfs_file_read(paths[part], CFS_IMAGE_LIMIT, NULL, NULL) : NULL;
        image.parts[part] = files[part] ? cfs_span_of(files[part]) : image.parts[part];
        image.names[part] = paths[part] ? basename(paths[part]) : NULL;
    }
    struct cfs_ted5_set set;
    cfs_ted5_read_set(&image, &set);
    struct cfs_ted5_fit fit = set.fit;
    cfs_ted5_set_clear(&set);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&files[part], g_bytes_unref);
    }
    return fit;
}

GPtrArray *cfs_ted5_find_beside(const char *partner, enum cfs_ted5_role roles)
{
    g_autofree char *folder = g_path_get_dirname(partner);
    return cfs_ted5_find_files(folder, roles, cfs_ted5_extension_of(partner));
}

static struct cfs_ted5_fit try_with_dictionary(const char *data, const char *head)
{
    g_autoptr(GPtrArray) dictionaries = cfs_ted5_find_beside(head, CFS_TED5_ROLE_DICTIONARY);
    const char *dictionary = dictionaries->len > 0 ? dictionaries->pdata[0] : NULL;
    return cfs_ted5_try_files(data, head, dictionary);
}

size_t cfs_ted5_count_fitting_maps(const char *data, const char *head)
{
    return try_with_dictionary(data, head).maps;
}

bool cfs_ted5_has_own_data(const char *head)
{
    g_autoptr(GPtrArray) files = cfs_ted5_find_beside(head, CFS_TED5_ROLE_DATA);
    for (guint i = 0; i < files->len; i++) {
        struct cfs_ted5_fit fit = try_with_dictionary(files->pdata[i], head);
        if (fit.maps > 0 && !fit.has_misfit) {
            return true;
        }
    }
    return false;
}

GPtrArray *cfs_ted5_find_best_fits(const char *head)
{
    g_autoptr(GPtrArray) files = cfs_ted5_find_beside(head, CFS_TED5_ROLE_DATA);
    g_ptr_array_extend_and_steal(files, cfs_ted5_find_beside(head, CFS_TED5_ROLE_NONE));
    GPtrArray *best = g_ptr_array_new_with_free_func(g_free);
    size_t most = 1;
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        size_t maps = cfs_ted5_count_fitting_maps(file, head);
        if (maps > most) {
            g_ptr_array_set_size(best, 0);
            most = maps;
        }
        if (maps == most &&
            !g_ptr_array_find_with_equal_func(best, file, cfs_ted5_is_same_file, NULL)) {
            g_ptr_array_add(best, g_strdup(file));
        }
    }
    return best;
}

char *cfs_ted5_find_better_fit(const char *head, const char *data)
{
    g_autoptr(GPtrArray) best = cfs_ted5_find_best_fits(head);
    bool is_better = best->len > 0 && cfs_ted5_count_fitting_maps(best->pdata[0], head) >
                                          cfs_ted5_count_fitting_maps(data, head);
    return is_better ? g_strdup(best->pdata[0]) : NULL;
}

bool cfs_ted5_is_part(const char *const paths[CFS_PART_COUNT], const char *path)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        if (paths[part] && cfs_ted5_is_same_file(paths[part], path)) {
            return true;
        }
    }
    return false;
}

static void report_unused_head(const char *head, const char *data, struct cfs_report *report)
{
    g_autofree char *owner = cfs_ted5_find_better_fit(head, data);
    g_autofree char *reason = NULL;
    if (owner) {
        reason = g_strdup_printf("it belongs to %s", basename(owner));
    } else if (cfs_ted5_count_fitting_maps(data, head) == 0) {
        reason = g_strdup_printf("none of the maps that it lists is in %s", basename(data));
    }
    cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "%s is neither read nor updated: %s",
                       basename(head), reason ? reason : "another head is in use");
}

void cfs_ted5_inspect_folder(const char *const paths[CFS_PART_COUNT], struct cfs_report *report)
{
    const char *data = paths[CFS_TED5_DATA];
    const char *head = paths[CFS_TED5_HEAD];
    g_autoptr(GPtrArray) heads = cfs_ted5_find_beside(data, CFS_TED5_ROLE_HEADS);
    for (guint i = 0; i < heads->len; i++) {
        if (!cfs_ted5_is_part(paths, heads->pdata[i])) {
            report_unused_head(heads->pdata[i], data, report);
        }
    }
    g_autoptr(GPtrArray) files =
        cfs_ted5_find_beside(data, CFS_TED5_ROLE_DATA | CFS_TED5_ROLE_NONE);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (!cfs_ted5_is_part(paths, file) &&
            (cfs_ted5_role_of(file) == CFS_TED5_ROLE_DATA ||
             (head && cfs_ted5_count_fitting_maps(file, head) > 0))) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "%s is another data file, and is neither read nor updated; if the "
                               "game loads that one, name it instead",
                               basename(file));
        }
    }
}
