#include "cartfs/project/original.h"

#include <errno.h>

#include "cartfs/project/commit.h"

/* The part whose file has this name but for its extension and letter case; else the first. */
static size_t part_named_like(const cfs_project *project, const char *name)
{
    size_t length = strcspn(name, ".");
    for (size_t part = 1; part < CFS_PART_COUNT; part++) {
        const char *own = project->source->snapshot->image.names[part];
        if (own && strcspn(own, ".") == length && g_ascii_strncasecmp(own, name, length) == 0) {
            return part;
        }
    }
    return 0;
}

/* If the image was renamed together with its sidecar, the part's copy under its former name. NULL
 * if it was not, or if more than one file could be that copy. */
static char *find_renamed(const cfs_project *project, size_t part)
{
    g_autofree char *first = cfs_sidecar_original(&project->sidecar, project->source->paths[0]);
    g_autofree char *folder = g_path_get_dirname(first);
    g_autoptr(GDir) entries =
        g_file_test(first, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    g_autofree char *found = NULL;
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (name[0] != '.' && part_named_like(project, name) == part) {
            if (found) {
                return NULL;
            }
            found = g_build_filename(folder, name, NULL);
        }
    }
    return g_steal_pointer(&found);
}

/* Reads the file. If it equals that part of the snapshot, returns the snapshot's own bytes, so that
 * a large image is not held twice. */
static GBytes *read_file(const cfs_project *project, size_t part, const char *path, GError **error)
{
    const cfs_snapshot *now = project->source->snapshot;
    return now->parts[part] && cfs_file_has_hash(path, now->hashes[part])
               ? g_bytes_ref(now->parts[part])
               : cfs_file_read(path, CFS_IMAGE_LIMIT, NULL, error);
}

static bool keep_part(const cfs_project *project, size_t part, GError **error)
{
    const struct cfs_sidecar *sidecar = &project->sidecar;
    const char *file = project->source->paths[part];
    g_autofree char *copy = cfs_sidecar_original(sidecar, file);
    g_autofree char *renamed = find_renamed(project, part);
    if (renamed) {
        return sidecar->io->rename(renamed, copy) == 0 ||
               cfs_fail_system(error, errno, "rename", renamed);
    }
    if (g_file_test(copy, G_FILE_TEST_EXISTS)) {
        return true;
    }
    g_autoptr(GBytes) content = read_file(project, part, file, error);
    return content && cfs_sidecar_keep_original(sidecar, file, cfs_span_of(content), error);
}

/* The first part goes last, since the lack of its copy is what shows a rename. */
bool cfs_original_keep(const cfs_project *project, GError **error)
{
    bool is_kept = true;
    for (size_t part = CFS_PART_COUNT; is_kept && part-- > 0;) {
        is_kept = !project->source->paths[part] || keep_part(project, part, error);
    }
    return is_kept;
}

/* A file is copied before it is first written. One that joined the set after the last save has no
 * copy yet, and is its own original. */
static bool has_joined(const cfs_project *project, size_t part)
{
    g_autoptr(cfs_state) state = cfs_state_load(&project->sidecar, false, NULL);
    return state && state->hashes[0] != 0 && state->hashes[part] == 0;
}

static GBytes *read_part(const cfs_project *project, size_t part, GError **error)
{
    g_autofree char *path = find_renamed(project, part);
    path = path ? path : cfs_sidecar_original(&project->sidecar, project->source->paths[part]);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        if (has_joined(project, part)) {
            return g_bytes_ref(project->source->snapshot->parts[part]);
        }
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: no original is kept, as cartfs makes one at the first save; name the "
                      "image to compare with",
                      project->source->paths[part]);
        return NULL;
    }
    g_autoptr(GBytes) file = read_file(project, part, path, error);
    if (!file || part > 0) {
        return g_steal_pointer(&file);
    }
    GBytes *image = NULL;
    g_autoptr(cfs_container) container =
        cfs_container_unwrap(file, project->source->game->platform, &image, error);
    if (!container) {
        g_prefix_error(error, "%s: ", path);
    }
    return image;
}

cfs_snapshot *cfs_original_open(const cfs_project *project, GError **error)
{
    cfs_snapshot *now = project->source->snapshot;
    GBytes *parts[CFS_PART_COUNT] = {NULL};
    bool is_unchanged = true;
    bool is_read = cfs_sidecar_check_format(&project->sidecar, error);
    for (size_t part = 0; is_read && part < CFS_PART_COUNT; part++) {
        if (now->parts[part]) {
            parts[part] = read_part(project, part, error);
            is_read = parts[part] != NULL;
            is_unchanged &= is_read && g_bytes_equal(parts[part], now->parts[part]);
        }
    }
    cfs_snapshot *original = !is_read       ? NULL
                             : is_unchanged ? cfs_snapshot_ref(now)
                                            : cfs_snapshot_new(now->game, parts, now->image.names,
                                                               now->image.neighbours, error);
    if (is_read && !original) {
        g_autofree char *path = cfs_sidecar_original(&project->sidecar, project->source->paths[0]);
        g_prefix_error(error, "%s: ", path);
    }
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&parts[part], g_bytes_unref);
    }
    return original;
}
