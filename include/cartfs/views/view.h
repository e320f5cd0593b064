/* A view shows assets as files of another format. Paths here are from the view's own root. */
#pragma once

#include "cartfs/catalog/changes.h"
#include "cartfs/project/snapshot.h"

/* The largest file that a view reads or makes. */
#define CFS_VIEW_LIMIT (32u << 20)

struct cfs_view_file {
    char *path;
    bool writable;
};

struct cfs_view {
    const char *name;

    /* Appends every file to an array of struct cfs_view_file, whose owner frees the paths. Cheap:
     * it renders nothing. */
    void (*list)(const cfs_snapshot *snapshot, GArray *files);

    /* The same snapshot always gives the same bytes. Messages leave out the path. */
    GBytes *(*render)(const cfs_snapshot *snapshot, const char *path, GError **error);

    /* Adds what the file says to `changes`, whether or not it differs from the image. NULL for a
     * read-only view. Messages leave out the path. */
    bool (*parse)(const cfs_snapshot *snapshot, const char *path, struct cfs_span content,
                  cfs_changes *changes, GError **error);
};

/* Its `render` also accepts the asset's own .bin path. */
extern const struct cfs_view cfs_view_text;

extern const struct cfs_view cfs_view_art, cfs_view_png, cfs_view_tiled;

/* Every view, then NULL. */
extern const struct cfs_view *const cfs_views[];
