#include "cartfs/project/original.h"

#include "cartfs/project/commit.h"

/* A file is copied before it is first written. One that joined the set after the last save has no
 * copy yet, and is its own original. */
static bool has_joined(const cfs_project *project, size_t part)
{
    g_autoptr(cfs_state) state = cfs_state_load(&project->sidecar, false, NULL);
    return state && state->hashes[0] != 0 && state->hashes[part] == 0;
}

static GBytes *read_part(const cfs_project *project, size_t part, GError **error)
{
    g_autofree char *path = cfs_sidecar_original(&project->sidecar, project->source->paths[part]);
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
    g_autoptr(GBytes) file = cfs_file_read(path, CFS_IMAGE_LIMIT, NULL, error);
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
    const cfs_snapshot *now = project->source->snapshot;
    GBytes *parts[CFS_PART_COUNT] = {NULL};
    bool is_read = cfs_sidecar_check_format(&project->sidecar, error);
    for (size_t part = 0; is_read && part < CFS_PART_COUNT; part++) {
        if (now->parts[part]) {
            parts[part] = read_part(project, part, error);
            is_read = parts[part] != NULL;
        }
    }
    cfs_snapshot *original =
        is_read ? cfs_snapshot_new(now->game, parts, now->image.names, now->image.neighbours, error)
                : NULL;
    if (is_read && !original) {
        g_autofree char *path = cfs_sidecar_original(&project->sidecar, project->source->paths[0]);
        g_prefix_error(error, "%s: ", path);
    }
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&parts[part], g_bytes_unref);
    }
    return original;
}
