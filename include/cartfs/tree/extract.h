/* Writes one view of an image as real files. */
#pragma once

#include "cartfs/project/project.h"
#include "cartfs/views/view.h"

struct cfs_extraction {
    const char *folder;            /* made if need be; it stands for the view's root */
    const struct cfs_view *view;   /* NULL for the assets' own files */
    struct cfs_progress *progress; /* optional */
    bool deletes;                  /* the files of levels that the image no longer has */
};

/* Leaves out pointers and symlinks, does not touch a file that is right already, and follows no
 * symlink inside the folder. Adds a GError to `failures` for each file that cannot be read or
 * written, and goes on with the rest. */
void cfs_extract(const cfs_project *project, struct cfs_extraction extraction, cfs_notes *failures);
