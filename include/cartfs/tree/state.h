/* The tree's insides, for src/tree/ only. */
#pragma once

#include "cartfs/tree/listing.h"
#include "cartfs/tree/tree.h"

struct cfs_tree {
    cfs_project *project;
    struct cfs_tree_options options;
    struct cfs_tree_host *host;
    uid_t owner;
    gid_t group;

    cfs_listing *listing;
    uint64_t generation;        /* counts the listings, from 1 */
    struct timespec changed_at; /* when the image last changed */
    char *trouble;              /* why it does not reload; NULL if it does */
    GHashTable *contents;       /* GBytes by entry: what was read lately */
    size_t contents_size;
    GBytes *lent;      /* behind the result of the last read */
    int why_immovable; /* the file that the last save replaced, until that save is answered; or -1
                        */

    uint64_t last_inode;
    GHashTable *nodes;   /* by inode; owns them */
    GHashTable *named;   /* nodes by path */
    GHashTable *vouched; /* nodes whose status the host may have cached */
    GTree *scratch;      /* named scratch nodes, by path */
    size_t scratch_size;

    GHashTable *absent; /* when each removed name comes back, by path */
    int64_t next_return;

    GHashTable *handles;
    GPtrArray *drafts;    /* those with a path */
    GTree *refusals;      /* by path */
    GBytes *errors;       /* the text of ERRORS.txt; NULL until it is read */
    GPtrArray *unkept;    /* refused content that no disk had room for, oldest first */
    int64_t next_keeping; /* when to try again */
    GTree *warnings;      /* lines of WARNINGS.txt, by path */

    GHashTable *copies;           /* struct cfs_copy by process */
    GHashTable *earlier_contents; /* the cfs_tree_content_key of all that assets once held */
};

void cfs_tree_log(const cfs_tree *tree, enum cfs_log_level level, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Logs the error, and gives its errno. */
int cfs_tree_log_error(const cfs_tree *tree, const GError *error);

/* Moves on to the project's snapshot if that is a new one. `saver` is the draft whose save made it,
 * or NULL. Entries found earlier are then gone. */
struct cfs_draft;
void cfs_tree_follow(cfs_tree *tree, const struct cfs_draft *saver);

/* For a save that is about to replace the image. Freeing 32 MiB can take a fifth of its time. */
void cfs_tree_pin_image(cfs_tree *tree);

bool cfs_tree_is_folder(const cfs_tree *tree, const char *path);

/* What the image holds for a listed file or symlink. */
GBytes *cfs_tree_content(cfs_tree *tree, const char *path, GError **error);

/* A hash of that, or of a folder's names; 0 if there is nothing to read. */
uint64_t cfs_tree_fingerprint(cfs_tree *tree, const char *path);

/* A hash of a path together with some content. */
uint64_t cfs_tree_content_key(const char *path, GBytes *content);

/* Whether there is room for so many more scratch files and bytes. */
bool cfs_tree_check_scratch(const cfs_tree *tree, const char *path, size_t files, uint64_t bytes,
                            GError **error);
