/* unlink and rmdir. Only a mount that allows it removes levels. */
#include <errno.h>

#include "cartfs/tree/arrival.h"
#include "cartfs/tree/level.h"
#include "cartfs/tree/name.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/resolve.h"

/* How many of a listed folder's names have been removed, and have not come back yet. */
static guint count_removed(cfs_tree *tree, const GPtrArray *children)
{
    guint count = 0;
    for (guint i = 0; i < children->len; i++) {
        const struct cfs_entry *child = children->pdata[i];
        count += (guint)g_hash_table_contains(tree->absent, child->path);
    }
    return count;
}

static const GPtrArray *children_of(cfs_tree *tree, const char *folder)
{
    return cfs_listing_children(tree->listing, cfs_listing_find(tree->listing, folder));
}

static int check_level_folder(cfs_tree *tree, const char *path)
{
    if (!cfs_level_is_slot(tree, path, CFS_ENTRY_FOLDER)) {
        return EPERM;
    }
    const GPtrArray *children = children_of(tree, path);
    bool is_empty = count_removed(tree, children) == children->len;
    if (tree->options.allows_delete) {
        return is_empty ? 0 : ENOTEMPTY;
    }
    /* git and others try rmdir on any folder that they took a file from, and mean nothing by it. */
    g_autoptr(GError) error =
        g_error_new_literal(CFS_ERROR, CFS_ERROR_FORBIDDEN,
                            "this mount removes no levels; use `cartfs rm`, or mount with "
                            "--allow-delete");
    return is_empty ? cfs_refusal_note(tree, path, error) : EPERM;
}

static void drop_name(cfs_tree *tree, const char *path, GBytes *last_content)
{
    struct cfs_node *node = g_hash_table_lookup(tree->named, path);
    if (node) {
        cfs_node_unlink(tree, node, last_content);
    }
    cfs_node_touch_folder_of(tree, path);
}

int cfs_tree_remove_folder(cfs_tree *tree, struct cfs_name name)
{
    g_autofree char *path = NULL;
    int failure = cfs_name_resolve_to_change(tree, name, &path);
    if (failure) {
        return failure;
    }
    cfs_arrivals_end(tree, path);
    const struct cfs_node *node = cfs_node_at(tree, path);
    if (!node || node->type != CFS_ENTRY_FOLDER) {
        return node ? ENOTDIR : ENOENT;
    }
    bool is_level = node->role != CFS_ROLE_SCRATCH;
    failure = is_level ? check_level_folder(tree, path) : 0;
    g_autoptr(GPtrArray) inside = cfs_name_list_scratch(tree, path);
    if (failure || inside->len > 0) {
        return failure ? failure : ENOTEMPTY;
    }
    g_autoptr(GError) error = NULL;
    if (is_level && !cfs_level_remove(tree, path, 0, &error)) {
        return cfs_refusal_note(tree, path, error);
    }
    drop_name(tree, path, NULL);
    return 0;
}

/* `rm -r` takes a level's folder a file at a time, and all of that must be one step. So once one of
 * its names has gone, the others only vanish until the rmdir. So does a file that its folder cannot
 * do without, since git and tar remove each file that they are about to replace. */
static int remove_level_file(cfs_tree *tree, const char *path)
{
    g_autofree char *above = cfs_name_folder(path);
    bool is_in_a_level = cfs_level_is_slot(tree, above, CFS_ENTRY_FOLDER);
    g_autoptr(GError) error = NULL;
    if ((is_in_a_level && count_removed(tree, children_of(tree, above)) > 0) ||
        cfs_level_remove(tree, path, 0, &error)) {
        return 0;
    }
    int failure = cfs_refusal_note(tree, path, error);
    return is_in_a_level ? 0 : failure;
}

int cfs_tree_unlink(cfs_tree *tree, struct cfs_name name)
{
    g_autofree char *path = NULL;
    int failure = cfs_name_resolve_to_change(tree, name, &path);
    if (failure) {
        return failure;
    }
    const struct cfs_node *node = cfs_node_at(tree, path);
    if (!node) {
        return ENOENT;
    }
    if (node->type == CFS_ENTRY_FOLDER || node->role == CFS_ROLE_REPORT) {
        return EPERM;
    }
    g_autoptr(GBytes) last_content = cfs_node_last_content(tree, node);
    if (tree->options.allows_delete && node->role == CFS_ROLE_LISTED &&
        cfs_listing_find(tree->listing, path) && cfs_level_is_slot(tree, path, node->type)) {
        failure = remove_level_file(tree, path);
    }
    if (failure) {
        return failure;
    }
    if (cfs_listing_find(tree->listing, path)) {
        cfs_name_remove(tree, path);
    }
    drop_name(tree, path, last_content);
    return 0;
}
