/* What a folder lists: the image's names that are not removed, scratch names, and the reports. */
#include "cartfs/tree/arrival.h"
#include "cartfs/tree/name.h"
#include "cartfs/tree/resolve.h"

static void clear_child(gpointer data)
{
    struct cfs_child *child = data;
    g_free(child->name);
}

static void add(GArray *children, const char *name, const struct cfs_node *node, bool name_only)
{
    if (node) {
        struct cfs_child child = {g_strdup(name), node->inode, cfs_node_format(node), name_only};
        g_array_append_val(children, child);
    }
}

static void add_listed(cfs_tree *tree, const char *path, GArray *children)
{
    const GPtrArray *entries =
        cfs_listing_children(tree->listing, cfs_listing_find(tree->listing, path));
    for (guint i = 0; i < entries->len; i++) {
        const struct cfs_entry *entry = entries->pdata[i];
        const struct cfs_node *node = cfs_node_at(tree, entry->path);
        bool is_hidden = !tree->options.lists_views && strcmp(entry->path, CFS_VIEWS_FOLDER) == 0;
        if (node && node->role == CFS_ROLE_LISTED && !is_hidden) {
            add(children, entry->name, node, entry->view != NULL);
        }
    }
}

/* The files that will add a level once they are saved. */
static void add_new(const cfs_tree *tree, const char *path, GArray *children)
{
    for (guint i = 0; i < tree->drafts->len; i++) {
        const struct cfs_draft *draft = tree->drafts->pdata[i];
        g_autofree char *above = draft->is_new ? cfs_name_folder(draft->path) : NULL;
        if (g_strcmp0(above, path) == 0) {
            add(children, draft->path + strlen(path) + (*path ? 1 : 0), draft->node, false);
        }
    }
}

static void add_scratch(cfs_tree *tree, const char *path, GArray *children)
{
    g_autoptr(GPtrArray) below = cfs_name_list_scratch(tree, path);
    for (guint i = 0; i < below->len; i++) {
        const struct cfs_node *node = below->pdata[i];
        const char *name = node->path + strlen(path) + (*path ? 1 : 0);
        if (!strchr(name, '/')) {
            add(children, name, node, false);
        }
    }
}

const GArray *cfs_tree_list(cfs_tree *tree, cfs_handle *folder, bool rewind)
{
    if (folder->children && !rewind) {
        return folder->children;
    }
    g_clear_pointer(&folder->children, g_array_unref);
    GArray *children = folder->children = g_array_new(FALSE, FALSE, sizeof(struct cfs_child));
    g_array_set_clear_func(children, clear_child);

    struct cfs_node *node = cfs_node_get(tree, folder->node->inode, false);
    if (!node) {
        return children;
    }
    cfs_node_update(tree, node);
    g_autofree char *above = cfs_name_folder(node->path);
    add(children, ".", node, true);
    add(children, "..", cfs_node_at(tree, above), true);
    if (node->inode == CFS_ROOT_INODE) {
        add(children, CFS_ERRORS_NAME, cfs_node_at(tree, CFS_ERRORS_NAME), false);
        add(children, CFS_WARNINGS_NAME, cfs_node_at(tree, CFS_WARNINGS_NAME), false);
    }
    if (node->role == CFS_ROLE_LISTED) {
        cfs_arrival_note_listing(tree, node->path, folder->opener);
        add_listed(tree, node->path, children);
        add_new(tree, node->path, children);
    }
    add_scratch(tree, node->path, children);
    return children;
}
