/* A read-only picture of each scene. */
#include "cartfs/views/view.h"

#include "cartfs/draw/png.h"
#include "cartfs/views/scenes.h"

#define EXTENSION ".png"

static void list(const cfs_snapshot *snapshot, GArray *files)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, NULL);
    for (guint i = 0; i < scenes->len; i++) {
        struct cfs_view_file file = {g_strconcat(cfs_scenes_at(scenes, i)->stem, EXTENSION, NULL),
                                     false};
        g_array_append_val(files, file);
    }
}

static GBytes *render(const cfs_snapshot *snapshot, const char *path, GError **error)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, path);
    const struct cfs_scene *scene = cfs_scenes_find(scenes, path, EXTENSION);
    if (!scene) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND, "there is no such picture; list the folder");
        return NULL;
    }
    g_autoptr(cfs_picture) picture = cfs_scene_draw(scene, error);
    return picture ? cfs_png_encode(picture, error) : NULL;
}

const struct cfs_view cfs_view_png = {.name = "png", .list = list, .render = render};
