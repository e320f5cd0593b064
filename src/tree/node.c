#include "cartfs/tree/node.h"

struct cfs_node *cfs_node_new(cfs_tree *tree, const char *path, enum cfs_role role,
                              enum cfs_entry_type type)
{
    struct cfs_node *node = g_new(struct cfs_node, 1);
    *node = (struct cfs_node){
        .inode = ++tree->last_inode,
        .type = type,
        .modified = tree->changed_at,
        .changed = tree->changed_at,
    };
    g_hash_table_insert(tree->nodes, &node->inode, node);
    cfs_node_rename(tree, node, path, role);
    return node;
}

void cfs_node_rename(cfs_tree *tree, struct cfs_node *node, const char *path, enum cfs_role role)
{
    if (node->path) {
        g_hash_table_remove(tree->named, node->path);
        g_tree_remove(tree->scratch, node->path);
        g_free(node->path);
    }
    node->path = g_strdup(path);
    node->role = role;
    if (path) {
        g_hash_table_insert(tree->named, node->path, node);
    }
    if (path && role == CFS_ROLE_SCRATCH) {
        g_tree_insert(tree->scratch, node->path, node);
    }
    cfs_node_invalidate(tree, node);
}

bool cfs_node_is_report(const char *path)
{
    return g_str_equal(path, CFS_ERRORS_NAME) || g_str_equal(path, CFS_WARNINGS_NAME);
}

void cfs_node_stamp(struct cfs_node *node)
{
    clock_gettime(CLOCK_REALTIME, &node->modified);
    node->changed = node->modified;
}

void cfs_node_invalidate(cfs_tree *tree, struct cfs_node *node)
{
    node->generation = 0;
    if (g_hash_table_remove(tree->cached_statuses, node)) {
        tree->host->invalidate(tree->host, node->inode);
    }
}

void cfs_node_invalidate_all(cfs_tree *tree)
{
    g_autoptr(GList) nodes = g_hash_table_get_keys(tree->cached_statuses);
    for (const GList *at = nodes; at; at = at->next) {
        cfs_node_invalidate(tree, at->data);
    }
}

/* The new time is what makes the kernel drop the pages that it has. */
void cfs_node_touch(cfs_tree *tree, struct cfs_node *node)
{
    cfs_node_stamp(node);
    node->version++;
    cfs_node_invalidate(tree, node);
}

void cfs_node_touch_folder_of(cfs_tree *tree, const char *path)
{
    g_autofree char *above = cfs_name_folder(path);
    struct cfs_node *folder = g_hash_table_lookup(tree->named, above);
    if (folder) {
        cfs_node_stamp(folder);
        folder->version++;
        tree->host->invalidate(tree->host, folder->inode);
    }
}

void cfs_node_renew_report(cfs_tree *tree, const char *name)
{
    struct cfs_node *node = g_hash_table_lookup(tree->named, name);
    if (node) {
        cfs_node_invalidate(tree, node);
    }
    cfs_node_touch_folder_of(tree, name);
}

mode_t cfs_node_format(const struct cfs_node *node)
{
    static const mode_t formats[] = {
        [CFS_ENTRY_FOLDER] = S_IFDIR,
        [CFS_ENTRY_FILE] = S_IFREG,
        [CFS_ENTRY_SYMLINK] = S_IFLNK,
    };
    return formats[node->type];
}
