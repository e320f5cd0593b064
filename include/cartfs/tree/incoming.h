/* Turns files from outside the image, in any writable view or another tool's format, into the
 * changes of one save. */
#pragma once

#include "cartfs/catalog/exchange.h"
#include "cartfs/project/project.h"
#include "cartfs/tree/proposals.h"

struct cfs_incoming_file {
    char *name;      /* as `cartfs extract` would call it, or its path in a mount */
    char *file;      /* what messages call it */
    GBytes *content; /* NULL to read it from `file` */
};

/* Of struct cfs_incoming_file. */
typedef GPtrArray cfs_incoming_files;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_incoming_files, g_ptr_array_unref)

cfs_incoming_files *cfs_incoming_files_new(void);

/* Copies its arguments, and replaces an earlier file of that name. */
void cfs_incoming_files_add(cfs_incoming_files *files, const char *name, const char *file,
                            GBytes *content);

/* NULL if no file has that name. */
const struct cfs_incoming_file *cfs_incoming_files_find(const cfs_incoming_files *files,
                                                        const char *name);

struct cfs_incoming {
    const cfs_incoming_files *files;
    const cfs_changes *levels;     /* optional: levels to add or remove before the files go in */
    bool deletes;                  /* also removes the levels that the files leave out */
    struct cfs_progress *progress; /* optional */
    struct cfs_convert_options options; /* for other tools' files */
};

/* Gives what differs from the image, and adds the levels that the files have and the image lacks.
 * `found` gets a failure for each bad file, and the warnings. Unless `said` is NULL it receives
 * what each file says, for the caller to free. */
cfs_changes *cfs_incoming_read(const cfs_project *project, struct cfs_incoming incoming,
                               cfs_proposals **said, cfs_outcome *found);
