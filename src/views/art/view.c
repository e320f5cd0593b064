/* The art view: a .tiles.png for each asset of tiles, and a .gpl for each palette. */
#include "cartfs/views/view.h"

#include "cartfs/views/art/palette.h"
#include "cartfs/views/art/sheet.h"
#include "cartfs/views/scenes.h"

static const struct form {
    const char *extension;
    GBytes *(*write)(const struct cfs_paintable *paintable, GError **error);
    bool (*read)(const struct cfs_paintable *paintable, struct cfs_span file, cfs_changes *changes,
                 GError **error);
} forms[] = {
    [false] = {".tiles.png", cfs_sheet_write, cfs_sheet_read},
    [true] = {".gpl", cfs_gpl_write, cfs_gpl_read},
};

static const struct cfs_paintable *paintable_at(const cfs_scenes *scenes, size_t index)
{
    return &g_array_index(scenes->paintables, struct cfs_paintable, index);
}

static char *path_of(const struct cfs_paintable *paintable)
{
    const char *path = paintable->asset->path;
    size_t stem = strlen(path) - (g_str_has_suffix(path, ".bin") ? strlen(".bin") : 0);
    return g_strdup_printf("%.*s%s", (int)stem, path, forms[paintable->is_palette].extension);
}

static void list(const cfs_snapshot *snapshot, GArray *files)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, NULL);
    for (guint i = 0; i < scenes->paintables->len; i++) {
        const struct cfs_paintable *paintable = paintable_at(scenes, i);
        struct cfs_view_file file = {path_of(paintable), !paintable->asset->read_only};
        g_array_append_val(files, file);
    }
}

static const struct cfs_paintable *find(const cfs_scenes *scenes, const char *path, GError **error)
{
    for (guint i = 0; i < scenes->paintables->len; i++) {
        g_autofree char *own = path_of(paintable_at(scenes, i));
        if (g_str_equal(own, path)) {
            return paintable_at(scenes, i);
        }
    }
    cfs_error_set(error, CFS_ERROR_NOT_FOUND, "there is no such sheet or palette; list the folder");
    return NULL;
}

static GBytes *render(const cfs_snapshot *snapshot, const char *path, GError **error)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, path);
    const struct cfs_paintable *paintable = find(scenes, path, error);
    return paintable && cfs_art_check(paintable->asset, error)
               ? forms[paintable->is_palette].write(paintable, error)
               : NULL;
}

static bool parse(const cfs_snapshot *snapshot, const char *path, struct cfs_span content,
                  cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, path);
    const struct cfs_paintable *paintable = find(scenes, path, error);
    return paintable && forms[paintable->is_palette].read(paintable, content, changes, error);
}

const struct cfs_view cfs_view_art = {
    .name = "art",
    .list = list,
    .render = render,
    .parse = parse,
};
