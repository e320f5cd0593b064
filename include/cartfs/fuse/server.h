/* Serving a project at a mount point, from one thread. */
#pragma once

#include "cartfs/tree/tree.h"

typedef struct cfs_server cfs_server;

struct cfs_server_options {
    struct cfs_tree_options tree;
    const char *for_fuse; /* libfuse's mount options, with commas between */
    const char *on_save;  /* a shell command; or NULL */
};

/* Mounts on `folder`, a resolved path; requests wait until cfs_server_run. Fails with
 * CFS_ERROR_UNSUPPORTED for an option that libfuse does not know. From here on the signals that end
 * a mount are blocked. Borrows the project. */
cfs_server *cfs_server_mount(cfs_project *project, const char *folder,
                             struct cfs_server_options options, GError **error);

/* Goes on in the background, with no terminal and no standard streams; the caller exits with 0. */
bool cfs_server_detach(GError **error);

/* Serves until an unmount or a signal, then saves or keeps aside all that is in memory. */
bool cfs_server_run(cfs_server *server, GError **error);

/* Unmounts, unless that has happened. */
void cfs_server_free(cfs_server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_server, cfs_server_free)
