/* Tells an image that another program has edited from one that was replaced by another ROM.
 * docs/history.md gives the rules. */
#pragma once

#include "cartfs/project/commit.h"

/* Whether the project's image is not the one that `state` is the history of. Where the evidence
 * does not decide, it is taken for the same. Writes nothing. */
bool cfs_lineage_is_broken(const struct cfs_project *project, const cfs_state *state);
