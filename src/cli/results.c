#include "cartfs/cli/results.h"

#include <errno.h>

#include "cartfs/cli/output.h"
#include "cartfs/image/file.h"
#include "cartfs/project/overwrite.h"

bool cfs_write_file(const char *command, const char *path, GBytes *content, GError **error)
{
    g_autoptr(cfs_changes) files = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_changes_set(files, path, content);
    return cfs_overwrite(&(struct cfs_overwrite){command, .files = files}, outcome, error) &&
           cfs_say_outcome(outcome, NULL) == CFS_EXIT_OK;
}

static bool stage(const char *path, GBytes *content, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *staged = cfs_file_staging_path(path);
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return cfs_fail_system(error, errno, "make the folder", folder);
    }
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return cfs_fail_system(error, EISDIR, "replace", path);
    }
    return cfs_file_write(&cfs_system_io, staged, cfs_span_of(content), path, error);
}

bool cfs_write_folder(const char *folder, const cfs_changes *files, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool is_written = true;
    for (guint i = 0; is_written && i < files->len; i++) {
        g_ptr_array_add(paths, g_build_filename(folder, cfs_changes_at(files, i)->path, NULL));
        is_written = stage(paths->pdata[i], cfs_changes_at(files, i)->content, error);
    }
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *staged = cfs_file_staging_path(path);
        is_written = is_written &&
                     (cfs_system_io.rename(staged, path) == 0 ||
                      cfs_fail_system(error, errno, "replace", path)) &&
                     cfs_file_sync_folder_of(&cfs_system_io, path, error);
        if (!is_written) {
            cfs_system_io.unlink(staged);
        }
    }
    return is_written;
}
