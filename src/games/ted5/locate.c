/* Finding the files of a set. Names suggest partners, in any letter case; the bytes decide. */
#include <stdlib.h>

#include "cartfs/games/ted5/ted5.h"
#include "cartfs/image/file.h"

enum role {
    ROLE_NONE,
    ROLE_DATA,
    ROLE_EDITOR_HEAD,
    ROLE_HEAD,
    ROLE_DICTIONARY,
};

static const char *name_of(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* What pairs the files of a set: all that follows the first dot. */
static const char *extension_of(const char *path)
{
    const char *name = name_of(path);
    const char *dot = strchr(name, '.');
    return g_ascii_strcasecmp(name, "kdreams.map") == 0 ? "kdr" : dot ? dot + 1 : "";
}

static enum role role_of(const char *path)
{
    static const struct {
        const char *stem;
        enum role role;
    } stems[] = {
        {"gamemaps", ROLE_DATA}, {"maptemp", ROLE_DATA},         {"kdreams.map", ROLE_DATA},
        {"maphead", ROLE_HEAD},  {"mapthead", ROLE_EDITOR_HEAD}, {"mapdict", ROLE_DICTIONARY},
    };
    const char *name = name_of(path);
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
        size_t length = strlen(stems[i].stem);
        if (g_ascii_strncasecmp(name, stems[i].stem, length) == 0 &&
            (name[length] == '\0' || name[length] == '.')) {
            return stems[i].role;
        }
    }
    return ROLE_NONE;
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static gboolean is_same_file(gconstpointer a, gconstpointer b)
{
    g_autofree char *left = realpath(a, NULL);
    g_autofree char *right = realpath(b, NULL);
    return left && g_strcmp0(left, right) == 0;
}

/* The files with that role and extension, sorted, each once however many links lead to it. With no
 * extension given, any will do that is not doubled, as a backup's is. */
static GPtrArray *find_files(const char *folder, enum role role, const char *extension)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        bool pairs = extension ? g_ascii_strcasecmp(extension_of(name), extension) == 0
                               : !strpbrk(extension_of(name), ".~");
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (pairs && role_of(name) == role && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    g_ptr_array_sort(paths, by_path);
    for (guint i = paths->len, first = 0; i-- > 1;) {
        if (g_ptr_array_find_with_equal_func(paths, paths->pdata[i], is_same_file, &first) &&
            first < i) {
            g_ptr_array_remove_index(paths, i);
        }
    }
    return paths;
}

static bool fail_ambiguous(const GPtrArray *paths, const char *cure, GError **error)
{
    return cfs_fail(error, CFS_ERROR_INVALID, "%s: %s could be meant as well; %s",
                    (const char *)paths->pdata[0], name_of(paths->pdata[1]), cure);
}

/* Sets `*found` to the one file of that role beside `data`, if there is any. */
static bool find_partner(const char *data, enum role role, char **found, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(data);
    g_autoptr(GPtrArray) paths = find_files(folder, role, extension_of(data));
    *found = paths->len == 1 ? g_strdup(paths->pdata[0]) : NULL;
    return paths->len <= 1 ||
           fail_ambiguous(paths, "name the right one with --head or --dict", error);
}

/* How well these files fit together; `head` and `dictionary` may be NULL. */
static size_t score(const char *data, const char *head, const char *dictionary)
{
    const char *const paths[CFS_PART_COUNT] = {data, head, NULL, dictionary};
    GBytes *files[CFS_PART_COUNT] = {NULL};
    struct cfs_image image = {0};
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        files[part] = paths[part] ? cfs_file_read(paths[part], CFS_IMAGE_LIMIT, NULL, NULL) : NULL;
        image.parts[part] = files[part] ? cfs_span_of(files[part]) : image.parts[part];
        image.names[part] = paths[part];
    }
    struct cfs_ted5_set set;
    cfs_ted5_read_set(&image, &set);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&files[part], g_bytes_unref);
    }
    return set.score;
}

/* A head of the right name may yet belong to another data file of the same folder. */
static bool find_heads(char *paths[CFS_PART_COUNT], GError **error)
{
    const char *data = paths[CFS_TED5_DATA];
    const char *dictionary = paths[CFS_TED5_DICTIONARY];
    g_autofree char *editors = NULL;
    g_autofree char *shipped = NULL;
    if (!find_partner(data, ROLE_EDITOR_HEAD, &editors, error) ||
        !find_partner(data, ROLE_HEAD, &shipped, error)) {
        return false;
    }
    size_t editors_score = editors ? score(data, editors, dictionary) : 0;
    size_t shipped_score = shipped ? score(data, shipped, dictionary) : 0;
    if (editors_score == 0 && shipped_score == 0 && score(data, NULL, NULL) > 0) {
        return true;
    }
    bool editors_leads = editors && editors_score >= shipped_score;
    paths[CFS_TED5_HEAD] = g_strdup(editors_leads ? editors : shipped);
    if (editors_score > 0 && shipped_score > 0 && !is_same_file(editors, shipped)) {
        paths[CFS_TED5_SECOND_HEAD] = g_strdup(editors_leads ? shipped : editors);
    }
    return true;
}

/* A head that was given as the image is used even if it does not fit, so that the scan says so. */
static void insist_on_head(const char *image, char *paths[CFS_PART_COUNT])
{
    g_autofree char *named = realpath(image, NULL);
    enum role role =
        named && g_file_test(named, G_FILE_TEST_IS_REGULAR) ? role_of(named) : ROLE_NONE;
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        role = paths[part] && is_same_file(paths[part], image) ? ROLE_NONE : role;
    }
    if (role == ROLE_HEAD || role == ROLE_EDITOR_HEAD) {
        g_free(paths[CFS_TED5_HEAD]);
        paths[CFS_TED5_HEAD] = g_steal_pointer(&named);
        g_clear_pointer(&paths[CFS_TED5_SECOND_HEAD], g_free);
    }
}

static char *data_in_folder(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = find_files(folder, ROLE_DATA, NULL);
    if (paths->len == 0) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: this folder holds no GAMEMAPS or MAPTEMP; name the image's file",
                      folder);
    } else if (paths->len > 1) {
        fail_ambiguous(paths, "name the file, not its folder", error);
    }
    return paths->len == 1 ? g_strdup(paths->pdata[0]) : NULL;
}

static char *data_beside(const char *partner, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(partner);
    g_autoptr(GPtrArray) paths = find_files(folder, ROLE_DATA, extension_of(partner));
    for (guint i = paths->len; paths->len > 1 && i-- > 0;) {
        if (score(paths->pdata[i], partner, NULL) == 0) {
            g_ptr_array_remove_index(paths, i);
        }
    }
    if (paths->len == 0) {
        cfs_error_set(
            error, CFS_ERROR_NOT_FOUND,
            "%s: its GAMEMAPS or MAPTEMP is missing; put that beside it, or name the data "
            "file and give this one with --head or --dict",
            partner);
    } else if (paths->len > 1) {
        fail_ambiguous(paths, "name the data file", error);
    }
    return paths->len == 1 ? g_strdup(paths->pdata[0]) : NULL;
}

static bool has_signature(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes && (cfs_span_matches(cfs_span_of(bytes), 0, CFS_SPAN_TEXT("TED5v")) ||
                     cfs_span_matches(cfs_span_of(bytes), 0, CFS_SPAN_TEXT("TOMv")));
}

static char *find_data(const struct cfs_request *request, GError **error)
{
    if (g_file_test(request->image, G_FILE_TEST_IS_DIR)) {
        return data_in_folder(request->image, error);
    }
    /* A link of any name to one file of a set finds the others beside that file. */
    g_autofree char *resolved = realpath(request->image, NULL);
    const char *path = resolved && role_of(resolved) != ROLE_NONE ? resolved : request->image;
    enum role role = resolved ? role_of(path) : ROLE_NONE;
    if (role != ROLE_NONE && role != ROLE_DATA) {
        return data_beside(path, error);
    }
    if (role == ROLE_DATA || request->game || request->head || has_signature(path)) {
        return g_strdup(path);
    }
    cfs_error_set(error, CFS_ERROR_UNSUPPORTED, "%s: no TED5 map set", path);
    return NULL;
}

bool cfs_ted5_locate(const struct cfs_request *request, char *paths[CFS_PART_COUNT], GError **error)
{
    paths[CFS_TED5_DATA] = find_data(request, error);
    if (!paths[CFS_TED5_DATA]) {
        return false;
    }
    paths[CFS_TED5_HEAD] = g_strdup(request->head);
    paths[CFS_TED5_DICTIONARY] = g_strdup(request->dictionary);
    bool found = (request->dictionary || find_partner(paths[CFS_TED5_DATA], ROLE_DICTIONARY,
                                                      &paths[CFS_TED5_DICTIONARY], error)) &&
                 (request->head || find_heads(paths, error));
    if (found && !request->head) {
        insist_on_head(request->image, paths);
    }
    return found;
}
