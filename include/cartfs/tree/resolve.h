/* Which node a name or an inode leads to, and what that node reads as. */
#pragma once

#include "cartfs/tree/node.h"

/* The node that has this name now; NULL if none does. */
struct cfs_node *cfs_node_at(cfs_tree *tree, const char *path);

/* NULL unless its name still leads to it, or `even_if_only_open` and it is open. */
struct cfs_node *cfs_node_get(cfs_tree *tree, uint64_t inode, bool even_if_only_open);

GBytes *cfs_node_content(cfs_tree *tree, const struct cfs_node *node, GError **error);

/* Compares it with the image if that has changed since, and advances its time if they differ. */
void cfs_node_update(cfs_tree *tree, struct cfs_node *node);

/* What those who have the node open must go on reading once it has lost its name. NULL if nobody
 * has it open, or if it keeps its own draft. */
GBytes *cfs_node_last_content(cfs_tree *tree, const struct cfs_node *node);

/* Takes its name away, and may free it. Its readers go on with `last_content`. If it is a listed
 * file, its writers' draft becomes stale. */
void cfs_node_unlink(cfs_tree *tree, struct cfs_node *node, GBytes *last_content);

/* Frees its draft if it has no name and is not open, and the node too if the host has forgotten it.
 */
void cfs_node_collect(cfs_tree *tree, struct cfs_node *node);
