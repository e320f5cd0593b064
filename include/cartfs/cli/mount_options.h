/* The list that follows `mount -o`. */
#pragma once

#include "cartfs/tree/tree.h"

typedef struct cfs_mount_options {
    struct cfs_tree_options tree;
    struct cfs_request request;
    bool remounts;
    GString *for_fuse; /* the rest, with commas between */
    GStrv words;       /* from which the request borrows */
} cfs_mount_options;

/* Applies each of `lists`, which may be NULL, to `options`. Of two that disagree the later wins. */
bool cfs_mount_options_parse(cfs_mount_options *options, char **lists, GError **error);

void cfs_mount_options_clear(cfs_mount_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cfs_mount_options, cfs_mount_options_clear)
