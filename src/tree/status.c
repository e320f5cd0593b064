/* What stat, readlink, chmod and utime do. */
#include "cartfs/tree/status.h"

#include <errno.h>

#include "cartfs/tree/draft.h"
#include "cartfs/tree/resolve.h"

static mode_t permissions_of(cfs_tree *tree, const struct cfs_node *node)
{
    if (node->type == CFS_ENTRY_SYMLINK) {
        return 0777;
    }
    /* Every file has the same owner, so under a mask another user's scratch file must follow it. */
    if (node->role == CFS_ROLE_SCRATCH && !tree->options.has_umask) {
        return node->mode;
    }
    if (node->type == CFS_ENTRY_FOLDER) {
        return 0777 & ~tree->options.umask;
    }
    bool is_writable = node->role == CFS_ROLE_SCRATCH || (node->draft && node->draft->is_new);
    const struct cfs_entry *entry =
        is_writable ? NULL : cfs_listing_find(tree->listing, node->path);
    is_writable = (is_writable || (entry && entry->writable)) && !tree->options.read_only;
    return (is_writable ? 0666U : 0444U) & ~tree->options.umask;
}

/* A scratch file may be renamed onto a symlink, which then has to reappear. A new file or an
 * arriving level may be refused, and that level's files exist for some processes only. */
static bool name_lasts(const cfs_tree *tree, const struct cfs_node *node)
{
    return node->role == CFS_ROLE_LISTED && !(node->draft && node->draft->is_new) &&
           !cfs_tree_arrival_of(tree, node->path) && !g_tree_lookup(tree->arrivals, node->path);
}

void cfs_node_status(cfs_tree *tree, struct cfs_node *node, struct cfs_status *status)
{
    cfs_node_update(tree, node);
    node->mode = permissions_of(tree, node);
    size_t size = node->draft ? node->draft->bytes->len : node->size;
    *status = (struct cfs_status){
        .stat = {.st_ino = node->inode,
                 .st_mode = cfs_node_format(node) | node->mode,
                 .st_nlink = node->path != NULL,
                 .st_uid = tree->options.owner,
                 .st_gid = tree->options.group,
                 .st_size = (off_t)size,
                 .st_blocks = (blkcnt_t)((size + 511) / 512),
                 .st_atim = node->modified,
                 .st_mtim = node->modified,
                 .st_ctim = node->changed},
        /* A release may take a draft back after its close has returned. */
        .stat_lasts = !node->draft,
        .name_lasts = name_lasts(tree, node),
    };
    /* The kernel applies an answer whenever the asker next runs, which may be after the draft has
     * been taken back. The draft's size would then cut another process's read short. Invalidating
     * the inode makes the kernel discard that late answer. */
    bool size_may_arrive_late = node->role == CFS_ROLE_LISTED && size != node->size;
    if (status->stat_lasts || size_may_arrive_late) {
        g_hash_table_add(tree->cached_statuses, node);
    }
}

int cfs_tree_stat(cfs_tree *tree, uint64_t inode, struct cfs_status *status)
{
    /* The kernel throws an answer away if its inode is invalidated while it waits. */
    g_hash_table_remove(tree->cached_statuses, g_hash_table_lookup(tree->nodes, &inode));
    cfs_tree_refresh(tree);
    struct cfs_node *node = cfs_node_get(tree, inode, true);
    if (!node) {
        return ESTALE;
    }
    cfs_node_status(tree, node, status);
    return 0;
}

int cfs_tree_read_link(cfs_tree *tree, uint64_t inode, char **text)
{
    cfs_tree_refresh(tree);
    const struct cfs_node *node = cfs_node_get(tree, inode, false);
    if (!node) {
        return ESTALE;
    }
    if (node->type != CFS_ENTRY_SYMLINK) {
        return EINVAL;
    }
    g_autoptr(GBytes) content = cfs_node_content(tree, node, NULL);
    *text = g_strndup(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    return 0;
}

void cfs_tree_set_read_only(cfs_tree *tree, bool read_only)
{
    tree->options.read_only = read_only;
    cfs_node_invalidate_all(tree);
}

int cfs_tree_set_mode(cfs_tree *tree, uint64_t inode, mode_t mode)
{
    struct cfs_node *node = cfs_node_get(tree, inode, true);
    if (!node) {
        return ESTALE;
    }
    node->mode = mode & 0777;
    return 0;
}

int cfs_tree_set_time(cfs_tree *tree, uint64_t inode, struct timespec modified)
{
    struct cfs_node *node = cfs_node_get(tree, inode, true);
    if (!node) {
        return ESTALE;
    }
    cfs_node_update(tree, node);
    cfs_node_stamp(node);
    node->modified = modified;
    return 0;
}
