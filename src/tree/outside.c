#include "cartfs/tree/outside.h"

#include <dirent.h>
#include <errno.h>

#include "cartfs/convert/convert.h"

/* Deeper than any asset lies. It ends a loop of symlinks. */
enum {
    MAX_DEPTH = 4
};

char *cfs_outside_path(const struct cfs_view *view, const char *name)
{
    return view ? g_strconcat(CFS_VIEWS_FOLDER "/", view->name, "/", name, NULL) : g_strdup(name);
}

/* Pointers mean something only in the image that they came from, so an extracted folder has none.
 */
static bool is_omitted(const struct cfs_entry *entry)
{
    return entry->list || (entry->asset && entry->asset->kind->is_pointer);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void collect(cfs_listing *listing, const struct cfs_entry *folder, GPtrArray *files)
{
    const GPtrArray *children = cfs_listing_children(listing, folder);
    for (guint i = 0; i < children->len; i++) {
        const struct cfs_entry *entry = children->pdata[i];
        if (entry->type == CFS_ENTRY_FOLDER && !g_str_equal(entry->path, CFS_VIEWS_FOLDER)) {
            collect(listing, entry, files);
        } else if (entry->type == CFS_ENTRY_FILE && !is_omitted(entry)) {
            g_ptr_array_add(files, children->pdata[i]);
        }
    }
}

GPtrArray *cfs_outside_entries(cfs_listing *listing, const struct cfs_view *view)
{
    g_autofree char *root = cfs_outside_path(view, "");
    GPtrArray *files = g_ptr_array_new();
    collect(listing, cfs_listing_resolve(listing, root, NULL), files);
    return files;
}

/* Every path that the name could stand for, the likeliest first. */
static GStrv candidates(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    GPtrArray *paths = g_ptr_array_new();
    g_ptr_array_add(paths, g_strdup(name));
    g_ptr_array_add(paths, g_strdup(lower));
    for (const struct cfs_view *const *view = cfs_views; *view; view++) {
        if ((*view)->parse) {
            g_ptr_array_add(paths, cfs_outside_path(*view, lower));
        }
    }
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_free(paths, FALSE);
}

const struct cfs_entry *cfs_outside_find(cfs_listing *listing, const char *name)
{
    g_auto(GStrv) paths = candidates(name);
    const struct cfs_entry *entry = NULL;
    for (char **path = paths; !entry && *path; path++) {
        entry = cfs_listing_resolve(listing, *path, NULL);
    }
    return entry;
}

char *cfs_outside_namesake(cfs_listing *listing, const char *name)
{
    const char *dot = strrchr(name, '.');
    if (!dot || strchr(dot, '/')) {
        return NULL;
    }
    g_autofree char *stem = g_ascii_strdown(name, dot - name);
    g_autofree char *file = g_strconcat(stem, ".bin", NULL);
    return cfs_listing_resolve(listing, file, NULL)   ? g_steal_pointer(&file)
           : cfs_listing_resolve(listing, stem, NULL) ? g_steal_pointer(&stem)
                                                      : NULL;
}

bool cfs_outside_is_asset_shaped(cfs_listing *listing, const char *name)
{
    g_auto(GStrv) paths = candidates(name);
    bool is_shaped = false;
    for (char **path = paths; !is_shaped && *path; path++) {
        is_shaped = cfs_listing_is_asset_shaped(listing, *path);
    }
    return is_shaped;
}

bool cfs_outside_is_picture(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_str_has_suffix(lower, ".png") && !g_str_has_suffix(lower, ".tiles.png");
}

struct walk {
    cfs_listing *listing;
    const char *folder;
    GPtrArray *names;
    cfs_notes *failures;
};

static bool is_passed_over(const struct walk *walk, const char *name, const char *path)
{
    if (!walk->listing) {
        return false;
    }
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_str_equal(lower, "pointers") || g_str_equal(lower, CFS_VIEWS_FOLDER)) {
        return true;
    }
    const struct cfs_entry *same = cfs_listing_find(walk->listing, name);
    if (same && same->type == CFS_ENTRY_SYMLINK && g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        return true;
    }
    const struct cfs_entry *entry = cfs_outside_find(walk->listing, name);
    g_autofree char *namesake = entry ? NULL : cfs_outside_namesake(walk->listing, name);
    /* The top of the folder may hold the rest of a project, but a map there was meant to go in. */
    return entry ? is_omitted(entry)
                 : !strchr(name, '/') && !namesake &&
                       !cfs_convert_knows(cfs_listing_snapshot(walk->listing), name);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_DEPTH
static void visit(const struct walk *walk, const char *inside, int depth)
{
    g_autofree char *folder = g_build_filename(walk->folder, inside, NULL);
    g_autofree struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0) {
        GError *failure = NULL;
        cfs_error_set_system(&failure, errno, "list", folder);
        cfs_notes_add_error(walk->failures, NULL, failure);
    }
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        g_autofree char *name = g_build_filename(inside, entry->d_name, NULL);
        g_autofree char *path = g_build_filename(walk->folder, name, NULL);
        if (is_passed_over(walk, name, path)) {
            continue;
        }
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            g_ptr_array_add(walk->names, g_steal_pointer(&name));
        } else if (depth < MAX_DEPTH) {
            visit(walk, name, depth + 1);
        }
    }
}

GPtrArray *cfs_outside_list(cfs_listing *listing, const char *folder, cfs_notes *failures)
{
    struct walk walk = {listing, folder, g_ptr_array_new_with_free_func(g_free), failures};
    visit(&walk, "", 0);
    return walk.names;
}
