/* Names that come and go. Removing a listed name leaves the image alone, so the name returns. */
#pragma once

#include "cartfs/tree/node.h"

/* Refreshes the tree, and gives the name's path or an errno. */
int cfs_name_resolve(cfs_tree *tree, struct cfs_name name, char **path);
int cfs_name_resolve_to_change(cfs_tree *tree, struct cfs_name name, char **path);

/* The node that has this name for `process`; NULL if none does. */
struct cfs_node *cfs_name_find(cfs_tree *tree, const char *path, pid_t process);

/* Whether a scratch file, symlink or folder may have this name, which is not listed. */
bool cfs_name_check_scratch(cfs_tree *tree, const char *path, enum cfs_entry_type type,
                            GError **error);

/* The scratch nodes at any depth below a folder, in order of path. */
GPtrArray *cfs_name_list_scratch(const cfs_tree *tree, const char *folder);

void cfs_name_remove(cfs_tree *tree, const char *path);
void cfs_name_restore(cfs_tree *tree, const char *path);
void cfs_name_restore_due(cfs_tree *tree, int64_t now);
