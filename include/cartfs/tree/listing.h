/* Every path that a snapshot has: assets, symlinks, pointer lists, views, and their folders. Paths
 * are from the root, which is "". A view is listed when it is first looked into. */
#pragma once

#include "cartfs/views/view.h"

#define CFS_VIEWS_FOLDER "views"

enum cfs_entry_type {
    CFS_ENTRY_FOLDER,
    CFS_ENTRY_FILE,
    CFS_ENTRY_SYMLINK,
};

struct cfs_entry {
    const char *path;
    const char *name; /* the last part of the path */
    enum cfs_entry_type type;
    bool writable;
    const struct cfs_asset *asset; /* for an asset's own file */
    const struct cfs_view *view;   /* for a view's root and its files */
    const char *list;              /* for a pointer list */
    const char *text;              /* for a file that always holds this */
    const char *target;            /* for a symlink, from the root */
    GPtrArray *children;           /* read it through cfs_listing_children */
};

typedef struct cfs_listing cfs_listing;

/* Holds a reference to the snapshot. Entries last as long as the listing. */
cfs_listing *cfs_listing_new(cfs_snapshot *snapshot);

/* The same, with a .gitignore in pointers/. */
cfs_listing *cfs_listing_new_for_mount(cfs_snapshot *snapshot);
void cfs_listing_free(cfs_listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_listing, cfs_listing_free)

const cfs_snapshot *cfs_listing_snapshot(const cfs_listing *listing);

/* What follows "views/NAME/"; NULL for a path that is not inside a view. */
const char *cfs_listing_path_in_view(const char *path);

/* Exactly this path; NULL if there is none. */
const struct cfs_entry *cfs_listing_find(cfs_listing *listing, const char *path);

/* A path as a user types it: follows symlinks, and takes ".", ".." and extra slashes. */
const struct cfs_entry *cfs_listing_resolve(cfs_listing *listing, const char *path, GError **error);

/* A folder's entries, by name. The root's include `views`. Borrowed. */
const GPtrArray *cfs_listing_children(cfs_listing *listing, const struct cfs_entry *folder);

/* Whether `path` differs from some file's only in its numbers, as maps/00/plane2.bin does. */
bool cfs_listing_is_asset_shaped(cfs_listing *listing, const char *path);

/* Likewise for a folder, such as maps/99. */
bool cfs_listing_is_folder_shaped(cfs_listing *listing, const char *path);

/* The messages of these three begin with the path. */
GBytes *cfs_listing_read(const cfs_listing *listing, const struct cfs_entry *file, GError **error);
bool cfs_listing_check_writable(const cfs_listing *listing, const struct cfs_entry *file,
                                GError **error);

/* Adds to `changes` what writing `content` to the file means. */
bool cfs_listing_parse(const cfs_listing *listing, const struct cfs_entry *file, GBytes *content,
                       cfs_changes *changes, GError **error);

/* A symlink's target, from its own folder. */
char *cfs_entry_link_text(const struct cfs_entry *symlink);
