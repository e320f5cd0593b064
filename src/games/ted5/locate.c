/* Choosing the files of a set. Names suggest partners, in any letter case; the bytes decide. */
#include <stdlib.h>

#include "cartfs/games/ted5/folder.h"
#include "cartfs/games/ted5/mod.h"
#include "cartfs/games/ted5/scripted.h"
#include "cartfs/games/ted5/scripted_tileinfo.h"
#include "cartfs/games/ted5/ted5.h"

static bool fail_ambiguous(const GPtrArray *paths, const char *cure, GError **error)
{
    return cfs_fail(error, CFS_ERROR_INVALID, "%s: %s could be meant as well; %s",
                    (const char *)paths->pdata[0], basename(paths->pdata[1]), cure);
}

/* Sets `*found` to the one file of that role beside `data`, if there is any. */
static bool find_partner(const char *data, enum cfs_ted5_role role, char **found, GError **error)
{
    g_autoptr(GPtrArray) paths = cfs_ted5_find_beside(data, role);
    *found = paths->len == 1 ? g_strdup(paths->pdata[0]) : NULL;
    return paths->len <= 1 ||
           fail_ambiguous(paths, "name the right one with --head or --dict", error);
}

/* A head of the right name may yet belong to another data file of the same folder. */
static bool find_heads(char *paths[CFS_PART_COUNT], GError **error)
{
    const char *data = paths[CFS_TED5_DATA];
    const char *dictionary = paths[CFS_TED5_DICTIONARY];
    g_autofree char *editors = NULL;
    g_autofree char *shipped = NULL;
    if (!find_partner(data, CFS_TED5_ROLE_EDITOR_HEAD, &editors, error) ||
        !find_partner(data, CFS_TED5_ROLE_HEAD, &shipped, error)) {
        return false;
    }
    struct cfs_ted5_fit none = {0};
    struct cfs_ted5_fit editors_fit =
        editors ? cfs_ted5_try_files(data, editors, dictionary) : none;
    struct cfs_ted5_fit shipped_fit =
        shipped ? cfs_ted5_try_files(data, shipped, dictionary) : none;
    bool editors_leads = editors && editors_fit.score >= shipped_fit.score &&
                         (cfs_ted5_fits(editors_fit) || !shipped_fit.is_empty);
    const char *leader = editors_leads ? editors : shipped;
    struct cfs_ted5_fit fit = editors_leads ? editors_fit : shipped_fit;
    g_autofree char *owner = fit.has_misfit ? cfs_ted5_find_better_fit(leader, data) : NULL;
    if (fit.is_empty && leader && cfs_ted5_is_scripted_for_other(leader, data)) {
        return true;
    }
    bool is_misfit = owner || !cfs_ted5_fits(fit);
    if (!leader || (is_misfit && cfs_ted5_try_files(data, NULL, NULL).score > 0)) {
        return true;
    }
    paths[CFS_TED5_HEAD] = g_strdup(leader);
    bool both_fit = fit.is_empty ? editors_fit.is_empty && shipped_fit.is_empty
                                 : editors_fit.maps > 0 && shipped_fit.maps > 0;
    if (both_fit && !cfs_ted5_is_same_file(editors, shipped)) {
        paths[CFS_TED5_SECOND_HEAD] = g_strdup(editors_leads ? shipped : editors);
    }
    return true;
}

/* A head that was given as the image is used even if it does not fit, so that the scan says so. */
static void insist_on_head(const char *image, char *paths[CFS_PART_COUNT])
{
    g_autofree char *named = realpath(image, NULL);
    enum cfs_ted5_role role = named && g_file_test(named, G_FILE_TEST_IS_REGULAR)
                                  ? cfs_ted5_role_of(named)
                                  : CFS_TED5_ROLE_NONE;
    if ((role & CFS_TED5_ROLE_HEADS) && !cfs_ted5_is_part((const char *const *)paths, image)) {
        g_free(paths[CFS_TED5_HEAD]);
        paths[CFS_TED5_HEAD] = g_steal_pointer(&named);
        g_clear_pointer(&paths[CFS_TED5_SECOND_HEAD], g_free);
    }
}

/* Whether a head beside the data file fits any of its maps. */
static bool has_head(const char *data)
{
    g_autoptr(GPtrArray) heads = cfs_ted5_find_beside(data, CFS_TED5_ROLE_HEADS);
    for (guint i = 0; i < heads->len; i++) {
        if (cfs_ted5_count_fitting_maps(data, heads->pdata[i]) > 0) {
            return true;
        }
    }
    return false;
}

/* If the head belongs to a renamed data file, that joins the candidates, and replaces those of its
 * extension that no head fits. One that a head fits in part stays, since it may only be damaged. */
static void follow_head(const char *head, GPtrArray *candidates)
{
    g_autoptr(GPtrArray) renamed = cfs_ted5_find_beside(head, CFS_TED5_ROLE_NONE);
    if (renamed->len == 0 || cfs_ted5_has_own_data(head)) {
        return;
    }
    g_autoptr(GPtrArray) best = cfs_ted5_find_best_fits(head);
    if (best->len == 0 || cfs_ted5_role_of(best->pdata[0]) == CFS_TED5_ROLE_DATA) {
        return;
    }
    for (guint i = candidates->len; i-- > 0;) {
        const char *path = candidates->pdata[i];
        if (g_ascii_strcasecmp(cfs_ted5_extension_of(path), cfs_ted5_extension_of(head)) == 0 &&
            !has_head(path)) {
            g_ptr_array_remove_index(candidates, i);
        }
    }
    for (guint i = 0; i < best->len; i++) {
        if (!g_ptr_array_find_with_equal_func(candidates, best->pdata[i], cfs_ted5_is_same_file,
                                              NULL)) {
            g_ptr_array_add(candidates, g_strdup(best->pdata[i]));
        }
    }
}

/* For a script that is the only way to the maps: all that it names for them must be there. */
static char *data_of_script(const cfs_ted5_script *script, GError **error)
{
    for (enum cfs_ted5_resource resource = 0; resource < CFS_TED5_RESOURCE_COUNT; resource++) {
        const struct cfs_ted5_load *load = &script->loads[resource];
        if ((CFS_TED5_MAP_FILES >> resource & 1) && load->name && !load->path) {
            cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                          "%s: line %u loads %s, which is missing; put that beside it",
                          script->path, load->line, load->name);
            return NULL;
        }
    }
    char *data = cfs_ted5_scripted_data(script);
    if (!data) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: the game's GAMEMAPS is missing; put that beside it", script->path);
    }
    return data;
}

static char *data_in_folder(const char *folder, GError **error)
{
    g_autoptr(cfs_ted5_script) script = NULL;
    g_autoptr(cfs_notes) unread = cfs_notes_new();
    if (!cfs_ted5_script_find(folder, CFS_TED5_MAP_FILES, &script, unread, error)) {
        g_prefix_error(error, "%s: ", folder);
        return NULL;
    }
    char *scripted = script ? cfs_ted5_scripted_data(script) : NULL;
    if (scripted) {
        return scripted;
    }
    g_autoptr(GPtrArray) paths = cfs_ted5_find_files(folder, CFS_TED5_ROLE_DATA, NULL);
    g_autoptr(GPtrArray) heads = cfs_ted5_find_files(folder, CFS_TED5_ROLE_HEADS, NULL);
    for (guint i = 0; i < heads->len; i++) {
        follow_head(heads->pdata[i], paths);
    }
    if (paths->len == 0 && script) {
        return data_of_script(script, error);
    }
    if (paths->len == 0 && unread->len > 0) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: this folder holds no GAMEMAPS or MAPTEMP, and its script cannot be "
                      "followed: %s",
                      folder, cfs_notes_at(unread, 0)->text);
    } else if (paths->len == 0) {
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
    g_autoptr(GPtrArray) paths = cfs_ted5_find_beside(partner, CFS_TED5_ROLE_DATA);
    for (guint i = paths->len; paths->len > 1 && i-- > 0;) {
        if (cfs_ted5_count_fitting_maps(paths->pdata[i], partner) == 0) {
            g_ptr_array_remove_index(paths, i);
        }
    }
    if (cfs_ted5_role_of(partner) != CFS_TED5_ROLE_DICTIONARY) {
        follow_head(partner, paths);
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

/* For a file whose name says nothing. Foreign formats are taken so that the scan can name them. */
static bool holds_maps(const char *path)
{
    g_autoptr(GMappedFile) mapping =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autoptr(GBytes) file = mapping ? g_mapped_file_get_bytes(mapping) : NULL;
    return file && (cfs_ted5_has_known_banner(cfs_span_of(file)) ||
                    cfs_ted5_foreign_format(cfs_span_of(file)) || has_head(path));
}

static bool is_scripted(const char *path)
{
    g_autoptr(cfs_ted5_script) script =
        cfs_ted5_engine_for(basename(path))->ckpatch_extension ? cfs_ted5_script_for(path) : NULL;
    return script != NULL;
}

static char *find_data(const struct cfs_request *request, GError **error)
{
    if (g_file_test(request->image, G_FILE_TEST_IS_DIR)) {
        return data_in_folder(request->image, error);
    }
    /* A link of any name to one file of a set finds the others beside that file. */
    g_autofree char *resolved = realpath(request->image, NULL);
    const char *path =
        resolved && cfs_ted5_role_of(resolved) != CFS_TED5_ROLE_NONE ? resolved : request->image;
    enum cfs_ted5_role role = resolved ? cfs_ted5_role_of(path) : CFS_TED5_ROLE_NONE;
    if (role != CFS_TED5_ROLE_NONE && role != CFS_TED5_ROLE_DATA) {
        return data_beside(path, error);
    }
    if (role == CFS_TED5_ROLE_DATA || request->game || request->head || holds_maps(path) ||
        is_scripted(path)) {
        return g_strdup(path);
    }
    cfs_error_set(error, CFS_ERROR_UNSUPPORTED, "%s: no TED5 map set", path);
    return NULL;
}

/* A script that was not given as the image may be out of date, so its head must fit. */
static bool find_partners(const struct cfs_request *request, const cfs_ted5_script *named,
                          char *paths[CFS_PART_COUNT], GError **error)
{
    const char *data = paths[CFS_TED5_DATA];
    g_autoptr(cfs_ted5_script) found = named ? NULL : cfs_ted5_script_for(data);
    const cfs_ted5_script *script = named ? named : found;
    const char *dictionary = request->dictionary ? request->dictionary
                                                 : cfs_ted5_scripted_file(script, CFS_TED5_MAPDICT);
    paths[CFS_TED5_DICTIONARY] = g_strdup(dictionary);
    if (!dictionary &&
        !find_partner(data, CFS_TED5_ROLE_DICTIONARY, &paths[CFS_TED5_DICTIONARY], error)) {
        return false;
    }
    const char *head =
        request->head ? request->head : cfs_ted5_scripted_file(script, CFS_TED5_MAPHEAD);
    if (head && (request->head || named ||
                 cfs_ted5_fits(cfs_ted5_try_files(data, head, paths[CFS_TED5_DICTIONARY])))) {
        paths[CFS_TED5_HEAD] = g_strdup(head);
        return true;
    }
    return find_heads(paths, error);
}

bool cfs_ted5_locate(const struct cfs_request *request, char *paths[CFS_PART_COUNT], GError **error)
{
    g_autoptr(cfs_ted5_script) script = NULL;
    if (cfs_ted5_is_script(request->image) && !g_file_test(request->image, G_FILE_TEST_IS_DIR)) {
        script = cfs_ted5_script_read(request->image, error);
        paths[CFS_TED5_DATA] = script ? data_of_script(script, error) : NULL;
    } else {
        paths[CFS_TED5_DATA] = find_data(request, error);
    }
    if (!paths[CFS_TED5_DATA] || !find_partners(request, script, paths, error)) {
        return false;
    }
    if (!request->head) {
        insist_on_head(request->image, paths);
    }
    paths[CFS_TED5_ATTRIBUTES] = cfs_ted5_find_scripted_tileinfo(
        script ? script->path : paths[CFS_TED5_DATA], (const char *const *)paths);
    return true;
}
