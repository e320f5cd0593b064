/* Saving what was written to a mount. Content that the image refuses is kept in the sidecar and
 * listed in ERRORS.txt. These calls give 0 or an errno, and may move the tree on to a new listing.
 */
#pragma once

#include "cartfs/tree/draft.h"

/* Saves a dirty draft or refuses it. The same bytes get the same verdict without another try. */
int cfs_save_draft(cfs_tree *tree, struct cfs_draft *draft);

/* The same verdict, but nothing is saved. */
int cfs_save_dry_run(cfs_tree *tree, struct cfs_draft *draft);

/* Saves content that arrives whole, by a rename, or refuses it. Clears no refusal. `source` is
 * the draft that it comes from, or NULL. */
int cfs_save_content(cfs_tree *tree, const char *path, struct cfs_span content,
                     const struct cfs_draft *source);
