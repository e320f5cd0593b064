#pragma once

#include "cartfs/tree/draft.h"

/* Opens a node that is known to allow `flags`. */
struct cfs_opened cfs_handle_open(cfs_tree *tree, struct cfs_node *node, int flags, pid_t process);
