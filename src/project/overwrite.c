#include "cartfs/project/overwrite.h"

#include <stdlib.h>
#include <unistd.h>

#include "cartfs/project/append.h"
#include "cartfs/project/commit.h"
#include "cartfs/project/original.h"

/* NULL unless the file is part of an image. */
static cfs_project *open_image(struct cfs_request request, const char *path)
{
    request.image = path;
    g_autoptr(cfs_project) project = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                         ? cfs_project_open(&request, &cfs_system_io, NULL)
                                         : NULL;
    return project && cfs_project_part_at(project, path) < CFS_PART_COUNT
               ? g_steal_pointer(&project)
               : NULL;
}

/* The bytes that the game would see in that file; NULL if it does not unwrap. */
static GBytes *unwrap(const cfs_project *project, size_t part, GBytes *file)
{
    if (part > 0) {
        return g_bytes_ref(file);
    }
    GBytes *image = NULL;
    g_autoptr(cfs_container) container =
        cfs_container_unwrap(file, project->source->game->platform, &image, NULL);
    return container ? image : NULL;
}

/* Whether a commit of `snapshot` would write exactly these files, and the image still open. */
static bool commit_would_write(const cfs_project *project, const cfs_snapshot *snapshot,
                               const cfs_changes *files)
{
    const cfs_source *source = project->source;
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_change *file = cfs_changes_at(files, i);
        g_autoptr(GBytes) wrapped =
            cfs_source_wrap(source, snapshot, cfs_project_part_at(project, file->path), NULL);
        if (!wrapped || !g_bytes_equal(wrapped, file->content) || access(file->path, W_OK) != 0) {
            return false;
        }
    }
    return !source->is_recognised || source->game->probe(&snapshot->image);
}

/* The image with these files; NULL if no step of the history can lead there. */
static cfs_snapshot *snapshot_with(const cfs_project *project, const cfs_changes *files)
{
    GBytes *parts[CFS_PART_COUNT] = {NULL};
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_change *file = cfs_changes_at(files, i);
        size_t part = cfs_project_part_at(project, file->path);
        GBytes *bytes = part < CFS_PART_COUNT ? unwrap(project, part, file->content) : NULL;
        if (!bytes) {
            return NULL;
        }
        g_ptr_array_add(owned, bytes);
        parts[part] = bytes;
    }
    g_autoptr(cfs_snapshot) snapshot =
        cfs_snapshot_derive(cfs_project_snapshot(project), parts, NULL, NULL);
    return snapshot && commit_would_write(project, snapshot, files) ? g_steal_pointer(&snapshot)
                                                                    : NULL;
}

/* Either asset may be NULL. */
static void add_if_changed(const struct cfs_asset *old, const struct cfs_asset *now, GArray *saved)
{
    const struct cfs_asset *either = now ? now : old;
    if (old && now && cfs_span_equal(cfs_asset_content(old), cfs_asset_content(now))) {
        return;
    }
    struct cfs_saved entry = {.path = g_strdup(either->path), .type = CFS_CHANGE_REMOVE};
    if (now) {
        entry.type = old ? CFS_CHANGE_SET : CFS_CHANGE_ADD;
        entry.size = (uint32_t)cfs_asset_content(now).size;
        entry.new_stored = now->stored.length;
        entry.moved = old && old->stored.offset != now->stored.offset;
    }
    entry.old_stored = old ? old->stored.length : 0;
    g_array_append_val(saved, entry);
}

static void list_changes(const cfs_catalog *before, const cfs_catalog *after, GArray *saved)
{
    g_array_set_size(saved, 0);
    for (guint i = 0; i < after->data->len; i++) {
        const struct cfs_asset *now = g_ptr_array_index(after->data, i);
        add_if_changed(cfs_catalog_find(before, now->path), now, saved);
    }
    for (guint i = 0; i < before->data->len; i++) {
        const struct cfs_asset *old = g_ptr_array_index(before->data, i);
        if (!cfs_catalog_find(after, old->path)) {
            add_if_changed(old, NULL, saved);
        }
    }
}

static bool keep_copy(const struct cfs_sidecar *sidecar, const char *path, const char *command,
                      cfs_outcome *outcome, GError **error)
{
    const char *name = basename(path);
    g_autoptr(GBytes) content = cfs_file_read(path, CFS_IMAGE_LIMIT, NULL, error);
    g_autofree char *reason = g_strdup_printf("as it was before `cartfs %s`", command);
    g_autofree char *copy = content ? cfs_sidecar_keep(sidecar, CFS_KEEP_REPLACED, name,
                                                       cfs_span_of(content), reason, error)
                                    : NULL;
    if (copy) {
        cfs_notes_add(outcome->warnings, name,
                      "`cartfs undo` cannot take this %s back; to do so, copy %s over it", command,
                      copy);
    }
    return copy != NULL;
}

static bool overwrite_locked(cfs_project *project, const struct cfs_overwrite *overwrite,
                             cfs_outcome *outcome, GError **error)
{
    const char *first = cfs_changes_at(overwrite->files, 0)->path;
    if (overwrite->expected &&
        !cfs_file_has_hash(first, cfs_span_hash(cfs_span_of(overwrite->expected)))) {
        return cfs_fail(error, CFS_ERROR_STALE,
                        "%s: another program wrote it meanwhile; run the command again", first);
    }
    g_autoptr(cfs_snapshot) snapshot = snapshot_with(project, overwrite->files);
    if (snapshot) {
        list_changes(cfs_project_snapshot(project)->catalog, snapshot->catalog, outcome->saved);
        return cfs_project_adopt(project, snapshot, overwrite->command, outcome, error);
    }
    /* All the files of a set are kept, since it may not open when the next one is overwritten. */
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        const char *path = cfs_project_file(project, part);
        if (path && !keep_copy(&project->sidecar, path, overwrite->command, outcome, error)) {
            return false;
        }
    }
    return cfs_changes_write_files(&cfs_system_io, overwrite->files, error);
}

/* A file with a sidecar is an image even if it does not open, as when its profile is not named. */
static bool keep_if_it_has_sidecar(const struct cfs_overwrite *overwrite, cfs_outcome *outcome,
                                   GError **error)
{
    g_autofree char *path = realpath(cfs_changes_at(overwrite->files, 0)->path, NULL);
    g_autofree char *folder = path ? g_strconcat(path, CFS_SIDECAR_SUFFIX, NULL) : NULL;
    return !folder || !g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           keep_copy(&(struct cfs_sidecar){&cfs_system_io, folder, -1}, path, overwrite->command,
                     outcome, error);
}

static bool are_on_disk(const cfs_changes *files)
{
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_change *file = cfs_changes_at(files, i);
        if (!cfs_file_has_hash(file->path, cfs_span_hash(cfs_span_of(file->content)))) {
            return false;
        }
    }
    return true;
}

bool cfs_overwrite(const struct cfs_overwrite *overwrite, cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_project) project =
        open_image(overwrite->options, cfs_changes_at(overwrite->files, 0)->path);
    if (!project) {
        return keep_if_it_has_sidecar(overwrite, outcome, error) &&
               cfs_changes_write_files(&cfs_system_io, overwrite->files, error);
    }
    /* Locking makes the sidecar, which unchanged content must not do. */
    if (are_on_disk(overwrite->files)) {
        return true;
    }
    if (!cfs_project_lock(project, error)) {
        return false;
    }
    bool is_written = overwrite_locked(project, overwrite, outcome, error);
    cfs_project_unlock(project);
    return is_written;
}

static bool differ_in(const struct cfs_image *a, const struct cfs_image *b,
                      struct cfs_extent extent)
{
    return !cfs_span_equal(cfs_image_slice(a, extent), cfs_image_slice(b, extent));
}

static bool pointers_differ(const struct cfs_image *a, const struct cfs_image *b,
                            const struct cfs_asset *asset)
{
    for (uint32_t i = 0; i < asset->location_count; i++) {
        const struct cfs_pointer_location *location = &asset->locations[i];
        if (cfs_pointer_read(location, a).value != cfs_pointer_read(location, b).value) {
            return true;
        }
    }
    return false;
}

/* `first` is where the asset lay in the original; it is empty if that is not known. */
static const char *harm_to(const struct cfs_asset *asset, struct cfs_extent first,
                           const struct cfs_image *image, const struct cfs_image *patched)
{
    if (differ_in(image, patched, asset->stored)) {
        return "overwrites it there";
    }
    if (pointers_differ(image, patched, asset)) {
        return "overwrites its pointer";
    }
    return differ_in(image, patched, first) ? "writes to its old place, where it no longer lies"
                                            : NULL;
}

void cfs_overwrite_warn_of_moved(struct cfs_request options, const char *path, GBytes *patched,
                                 cfs_notes *warnings)
{
    g_autoptr(cfs_project) project = open_image(options, path);
    g_autoptr(GBytes) bytes =
        project ? unwrap(project, cfs_project_part_at(project, path), patched) : NULL;
    if (!bytes) {
        return;
    }
    const cfs_snapshot *now = cfs_project_snapshot(project);
    struct cfs_image after = now->image;
    after.parts[cfs_project_part_at(project, path)] = cfs_span_of(bytes);
    g_autoptr(cfs_space) space = cfs_project_space(project);
    g_autoptr(cfs_snapshot) original = cfs_original_open(project, NULL);
    for (guint i = 0; i < now->catalog->data->len; i++) {
        const struct cfs_asset *asset = g_ptr_array_index(now->catalog->data, i);
        const struct cfs_asset *first =
            original ? cfs_catalog_find(original->catalog, asset->path) : NULL;
        const struct cfs_alloc_map_entry *block =
            cfs_alloc_map_find(space->alloc_map, asset->stored.offset);
        bool has_left = first && first->stored.offset != asset->stored.offset;
        bool has_moved = has_left || (block && block->allocated);
        if (!has_moved || asset->stored.length == 0) {
            continue;
        }
        const char *harm =
            harm_to(asset, has_left ? first->stored : (struct cfs_extent){0}, &now->image, &after);
        if (harm) {
            cfs_notes_add(warnings, asset->path, "it had been moved to 0x%x, and the patch %s",
                          asset->stored.offset % CFS_PART_SPAN, harm);
        }
    }
}
