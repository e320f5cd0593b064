/* Inodes. A node is made when its name is first met, and compared with the image only when it is
 * looked at: so a save costs one invalidation for each node looked at since the save before. */
#pragma once

#include "cartfs/tree/state.h"

enum cfs_role {
    CFS_ROLE_LISTED,  /* it stands for the listing's entry at its path */
    CFS_ROLE_SCRATCH, /* it exists only in memory, in its draft; a folder's draft is empty */
    CFS_ROLE_REPORT,  /* ERRORS.txt or WARNINGS.txt */
};

struct cfs_node {
    uint64_t inode;
    char *path; /* NULL once it has lost its name */
    enum cfs_role role;
    enum cfs_entry_type type;
    struct cfs_draft *draft; /* what it shows in place of the image's content; or NULL */
    uint64_t references;     /* the host's */
    size_t handles;

    uint64_t generation; /* of the listing it was last compared with; 0 to compare again */
    bool was_shown;
    uint64_t fingerprint; /* of what it showed then */
    size_t size;
    uint64_t version;        /* counts the changes to its content behind the host's back */
    uint64_t cached_version; /* the host is known to hold no pages from before this one */
    mode_t mode;
    struct timespec modified, changed;
};

/* `path` may be NULL. */
struct cfs_node *cfs_node_new(cfs_tree *tree, const char *path, enum cfs_role role,
                              enum cfs_entry_type type);

/* Gives it another name and role. No other node may have that name; NULL is none. */
void cfs_node_rename(cfs_tree *tree, struct cfs_node *node, const char *path, enum cfs_role role);

mode_t cfs_node_format(const struct cfs_node *node);

/* Sets its times, after a change that went through the host. */
void cfs_node_stamp(struct cfs_node *node);

/* Has the host drop its cached status, and has the node compared with the image again. */
void cfs_node_invalidate(cfs_tree *tree, struct cfs_node *node);
void cfs_node_invalidate_all(cfs_tree *tree);

/* Both, after a change that the host has not seen. */
void cfs_node_touch(cfs_tree *tree, struct cfs_node *node);

/* Whether the path is that of a report, which is listed only while it has lines. */
bool cfs_node_is_report(const char *path);
void cfs_node_renew_report(cfs_tree *tree, const char *name);

/* Call when the name `path` appears or disappears. */
void cfs_node_touch_folder_of(cfs_tree *tree, const char *path);
