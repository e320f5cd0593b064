#include "cartfs/tree/extract.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cartfs/compare/moves.h"
#include "cartfs/image/file.h"
#include "cartfs/tree/outside.h"
#include "cartfs/tree/slots.h"

static bool make_real_folder(const char *path, GError **error)
{
    struct stat status;
    if ((mkdir(path, 0777) != 0 && errno != EEXIST) || lstat(path, &status) != 0) {
        return cfs_fail_system(error, errno, "create", path);
    }
    return S_ISDIR(status.st_mode) ||
           cfs_fail(error, CFS_ERROR_INVALID, "%s: a %s lies where a folder belongs; move it away",
                    path, S_ISLNK(status.st_mode) ? "symlink" : "file");
}

/* Makes each folder that `path` names after its first `trusted` characters. */
static bool make_folders_above(const char *path, size_t trusted, GError **error)
{
    for (const char *at = strchr(path + trusted, '/'); at; at = strchr(at + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(at - path));
        if (!make_real_folder(folder, error)) {
            return false;
        }
    }
    return true;
}

static bool holds(const char *path, GBytes *content)
{
    g_autoptr(GBytes) present = g_file_test(path, G_FILE_TEST_IS_SYMLINK)
                                    ? NULL
                                    : cfs_file_read(path, g_bytes_get_size(content), NULL, NULL);
    return present && g_bytes_equal(present, content);
}

/* Renames a new file into place, so a link that has the name is replaced, not written through. */
static bool write_file(const char *path, struct cfs_span content, GError **error)
{
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    const char *data = content.size > 0 ? (const char *)content.data : "";
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(path, data, (gssize)content.size, flags, 0666, &failure) ||
           cfs_fail(error, CFS_ERROR_FAILED, "%s: cannot write: %s", path, failure->message);
}

static bool extract_file(const cfs_listing *listing, const struct cfs_entry *file,
                         const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) content = cfs_listing_read(listing, file, error);
    return content && make_folders_above(path, strlen(path) - strlen(name), error) &&
           (holds(path, content) || write_file(path, cfs_span_of(content), error));
}

/* Takes `failure`. A folder that cannot be made fails each of its files alike, and is told once. */
static void add_failure(cfs_notes *failures, GError *failure)
{
    if (failures->len > 0 &&
        g_str_equal(cfs_notes_at(failures, failures->len - 1)->text, failure->message)) {
        g_error_free(failure);
    } else {
        cfs_notes_add_error(failures, NULL, failure);
    }
}

/* Whether an extraction could have written this name, had the image still its level. A file of the
 * user's own, such as maps/10/notes.txt, is shaped like none of the view's. */
static bool is_of_a_gone_level(const cfs_project *project, cfs_listing *listing, const char *path)
{
    if (cfs_listing_find(listing, path)) {
        return false;
    }
    g_autofree char *level = cfs_slot_lacked(listing, path);
    if (!level) {
        /* The sheet of a plane that is gone lies in the folder of a map that is not. */
        const char *name = cfs_listing_path_in_view(path);
        g_autofree char *owner = name ? cfs_level_of(cfs_listing_snapshot(listing), name) : NULL;
        return owner && cfs_outside_is_picture(name) && cfs_listing_is_asset_shaped(listing, path);
    }
    if (cfs_listing_is_asset_shaped(listing, path)) {
        return true;
    }
    /* The last level of a kind leaves no file of its shape. */
    g_autoptr(cfs_listing) blank = cfs_slots_preview_blank(project, level, NULL);
    return blank && cfs_listing_is_asset_shaped(blank, path);
}

static bool passes_a_symlink(const char *path, size_t trusted)
{
    for (const char *at = strchr(path + trusted, '/'); at; at = strchr(at + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(at - path));
        if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK)) {
            return true;
        }
    }
    return false;
}

/* Also removes the folders above it that this leaves empty. */
static bool delete_file(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    size_t trusted = strlen(path) - strlen(name);
    if (passes_a_symlink(path, trusted)) {
        return true;
    }
    if (unlink(path) != 0) {
        return cfs_fail_system(error, errno, "remove", path);
    }
    for (char *slash = strrchr(path + trusted, '/'); slash; slash = strrchr(path + trusted, '/')) {
        *slash = '\0';
        rmdir(path);
    }
    return true;
}

static void delete_gone_levels(const cfs_project *project, cfs_listing *listing,
                               struct cfs_extraction extraction, cfs_notes *failures)
{
    g_autoptr(GPtrArray) names = cfs_outside_list(NULL, extraction.folder, failures);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = cfs_outside_path(extraction.view, name);
        GError *failure = NULL;
        if (!cfs_listing_path_in_view(name) && is_of_a_gone_level(project, listing, path) &&
            !delete_file(extraction.folder, name, &failure)) {
            add_failure(failures, failure);
        }
    }
}

void cfs_extract(const cfs_project *project, struct cfs_extraction extraction, cfs_notes *failures)
{
    GError *failure = NULL;
    if (g_mkdir_with_parents(extraction.folder, 0777) != 0) {
        cfs_error_set_system(&failure, errno, "create", extraction.folder);
        add_failure(failures, failure);
        return;
    }
    g_autoptr(cfs_listing) listing = cfs_listing_new(cfs_project_snapshot(project));
    if (extraction.deletes) {
        delete_gone_levels(project, listing, extraction, failures);
    }
    g_autofree char *root = cfs_outside_path(extraction.view, "");
    g_autoptr(GPtrArray) files = cfs_outside_entries(listing, extraction.view);
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_entry *file = files->pdata[i];
        if (!extract_file(listing, file, extraction.folder, file->path + strlen(root), &failure)) {
            add_failure(failures, g_steal_pointer(&failure));
        }
        if (extraction.progress) {
            extraction.progress->tell(extraction.progress, i + 1, files->len);
        }
    }
}
