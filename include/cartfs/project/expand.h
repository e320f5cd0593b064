/* `cartfs expand`: the one-off change by which a game gains free space. */
#pragma once

#include "cartfs/project/project.h"

/* Saves the game's `expand` as one step, or writes the files of its `expand_beside`. Those are left
 * in `files`, which may be NULL for any other game. An undo does not delete them. */
bool cfs_project_expand(cfs_project *project, cfs_changes *files, cfs_outcome *outcome,
                        GError **error);
