/* The warnings of each asset's latest save through this mount, which WARNINGS.txt lists. */
#pragma once

#include "cartfs/tree/state.h"

void cfs_warnings_start(cfs_tree *tree);

/* Logs and lists each "PATH: text". */
void cfs_warnings_add(cfs_tree *tree, const cfs_notes *warnings);

/* Logs what a save did, and adds its warnings. */
void cfs_warnings_report(cfs_tree *tree, const cfs_outcome *outcome);

/* For an asset whose content has changed. It also clears those about the folder that holds it, and
 * those about no single file. */
void cfs_warnings_clear(cfs_tree *tree, const char *path);
