#pragma once

#include "cartfs/tree/node.h"

/* Fills in `status`, and notes that the host may now have it cached. */
void cfs_node_status(cfs_tree *tree, struct cfs_node *node, struct cfs_status *status);
