/* The tree's state, for src/tree/ only. Each of the files that serve a mount calls only those
 * before it: state, node, draft, refusal and warnings, resolve, follow, status, copy and forms,
 * level, arrival, save, handle, name, then rename, remove and folder, tree. */
#pragma once

#include "cartfs/tree/listing.h"
#include "cartfs/tree/tree.h"

struct cfs_tree {
    cfs_project *project;
    struct cfs_tree_options options;
    struct cfs_tree_host *host;

    cfs_listing *listing;
    uint64_t generation;        /* counts the listings, from 1 */
    struct timespec changed_at; /* when the image last changed */
    char *load_error;           /* why the image does not reload; NULL if it does */
    GHashTable *contents;       /* GBytes by entry: what was read lately */
    size_t contents_size;
    GBytes *lent; /* owns the bytes that the last read returned */

    uint64_t last_inode;
    GHashTable *nodes;           /* by inode; owns them */
    GHashTable *named;           /* nodes by path */
    GHashTable *cached_statuses; /* nodes whose status the host may have cached */
    GTree *scratch;              /* named scratch nodes, by path */
    size_t scratch_size;

    GHashTable *absent; /* when each removed name comes back, by path */
    int64_t next_return;

    GHashTable *handles;
    GPtrArray *drafts;    /* those with a path */
    GTree *refusals;      /* by path */
    GBytes *errors;       /* the text of ERRORS.txt; NULL until it is read */
    GPtrArray *unkept;    /* refused content that no disk had space for, oldest first */
    int64_t next_keeping; /* when to try again */
    GTree *warnings;      /* lines of WARNINGS.txt, by path */

    GTree *arrivals;              /* struct cfs_arrival by folder */
    GHashTable *copies;           /* struct cfs_copy by process */
    GHashTable *earlier_contents; /* the cfs_content_key of all that assets once held */
    GHashTable *copied_edits;     /* by the same keys, the file in which a copy brought an edit */
};

void cfs_tree_log(const cfs_tree *tree, enum cfs_log_level level, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Logs the error, and gives its errno. */
int cfs_tree_log_error(const cfs_tree *tree, const GError *error);

/* The path of the folder that holds `path`; the root holds itself. */
char *cfs_name_folder(const char *path);

/* The arrival in whose folder `path` lies; NULL if there is none. */
struct cfs_arrival *cfs_tree_arrival_of(const cfs_tree *tree, const char *path);

bool cfs_tree_is_folder(const cfs_tree *tree, const char *path);
bool cfs_tree_is_pointer(const cfs_tree *tree, const char *path);

/* What the image holds for a listed file or symlink. */
GBytes *cfs_tree_content(cfs_tree *tree, const char *path, GError **error);

/* Empties the cache of rendered files, whose keys belong to the listing. */
void cfs_tree_drop_contents(cfs_tree *tree);

/* A hash of a listed file's content, or of a folder's names; 0 if there is nothing to read. */
uint64_t cfs_tree_fingerprint(cfs_tree *tree, const char *path);

/* Whether so many more scratch files and bytes stay within the limits. */
bool cfs_tree_check_scratch(const cfs_tree *tree, const char *path, size_t files, uint64_t bytes,
                            GError **error);
