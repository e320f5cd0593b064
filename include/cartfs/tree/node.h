/* Inodes. A node is made when its name is first met, and compared with the image only when it is
 * looked at: so a save costs one invalidation for each node looked at since the save before. */
#pragma once

#include "cartfs/tree/state.h"

enum cfs_role {
    CFS_ROLE_LISTED,  /* it stands for the listing's entry at its path */
    CFS_ROLE_SCRATCH, /* its draft is all there is to it; a folder's is empty */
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

/* The node that has this name now; NULL if none does. */
struct cfs_node *cfs_node_at(cfs_tree *tree, const char *path);

/* NULL unless its name still leads to it, or `even_if_only_open` and it is open. */
struct cfs_node *cfs_node_get(cfs_tree *tree, uint64_t inode, bool even_if_only_open);

/* Gives it another name and role. No other node may have that name; NULL is none. */
void cfs_node_rename(cfs_tree *tree, struct cfs_node *node, const char *path, enum cfs_role role);

/* What it needs as `remains` to go on reading as it does now; NULL if it needs nothing. */
GBytes *cfs_node_remains(cfs_tree *tree, const struct cfs_node *node);

/* Takes its name away. Its readers go on with `remains`; its writers, if it is a listed
 * file, are cut off. May free it. */
void cfs_node_disown(cfs_tree *tree, struct cfs_node *node, GBytes *remains);

/* Frees what nobody can reach any more, which may be the node. */
void cfs_node_collect(cfs_tree *tree, struct cfs_node *node);

/* What it reads as now. */
GBytes *cfs_node_content(cfs_tree *tree, const struct cfs_node *node, GError **error);

/* Compares it with the image if that is due, and advances its time if they differ. */
void cfs_node_update(cfs_tree *tree, struct cfs_node *node);
void cfs_node_status(cfs_tree *tree, struct cfs_node *node, struct cfs_status *status);
mode_t cfs_node_format(const struct cfs_node *node);

/* Its content changed through the host, changed behind the host's back, or may have. */
void cfs_node_stamp(struct cfs_node *node);
void cfs_node_touch(cfs_tree *tree, struct cfs_node *node);
void cfs_node_doubt(cfs_tree *tree, struct cfs_node *node);

/* Whether the path is that of a report, which is listed only while it has lines. */
bool cfs_node_is_report(const char *path);
void cfs_node_renew_report(cfs_tree *tree, const char *name);

/* A name came or went. */
void cfs_node_touch_folder_of(cfs_tree *tree, const char *path);
