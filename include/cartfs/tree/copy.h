/* What one process has saved lately. A tree that is copied onto the mount arrives a file at a time
 * and in any order, so a file is judged by those that the same process wrote before it. */
#pragma once

#include "cartfs/tree/state.h"

/* What one file, the asset's own or a view, said that an asset should hold. */
struct cfs_form {
    char *file;
    GBytes *content;
    uint64_t step;
    bool was_held;   /* the asset is known to have had this content earlier */
    bool had_lost;   /* the sidecar says that an earlier copy found it stale */
    bool is_synced;  /* rsync wrote it */
    bool is_skipped; /* an earlier copy wrote it, and rsync has not sent it this time */
};

/* An asset that the process has written, changed or not. */
struct cfs_written {
    GBytes *before;   /* its content until then; NULL if it was damaged */
    GBytes *left;     /* its content after the process's last save; likewise */
    GPtrArray *forms; /* of struct cfs_form, oldest first */
};

/* Content to save as soon as the image takes it. */
struct cfs_retry {
    char *file;
    GBytes *content;
    uint64_t step;
    bool was_refused; /* otherwise another file of the copy changed this asset as a side effect */
};

struct cfs_copy {
    int64_t last_write;
    uint64_t generation;          /* of the listing that `left` goes by */
    GHashTable *written;          /* struct cfs_written by the asset's path; never a pointer's */
    GPtrArray *retries;           /* of struct cfs_retry */
    GHashTable *refused_pointers; /* paths */
    GHashTable *repointed;        /* by path, what assets held before its pointers changed them */
};

void cfs_copies_start(cfs_tree *tree);

/* The copy that `process` is making; a new one after a pause of CFS_COPY_PAUSE. NULL for process 0,
 * which stands for many. */
struct cfs_copy *cfs_copy_of(cfs_tree *tree, pid_t process);

/* Forgets the assets that someone else has changed since the process wrote them. */
void cfs_copy_catch_up(cfs_tree *tree, struct cfs_copy *copy);

/* The record of an asset, which is made if there is none. */
struct cfs_written *cfs_copy_note(struct cfs_copy *copy, const struct cfs_asset *asset);

/* Whether the process has written enough assets to be taken for a copy of a whole tree. */
bool cfs_copy_is_of_a_tree(const struct cfs_copy *copy);

/* Refuses a pointer file's `changes` if they would change an asset that the copy has written. */
bool cfs_copy_check_pointer(cfs_tree *tree, const struct cfs_copy *copy, const cfs_changes *changes,
                            GError **error);

/* Call after each save that changed the image from `before`. `pointer` is the pointer file that
 * was saved, or NULL for any other file. */
void cfs_copy_saved(cfs_tree *tree, struct cfs_copy *copy, const cfs_catalog *before,
                    const char *pointer);

/* Call after each refusal. The file is tried again if another file could make it acceptable. */
void cfs_copy_refused(cfs_tree *tree, struct cfs_copy *copy, struct cfs_retry refused,
                      const GError *error);

/* Copies `retry`, in place of any earlier one for that file. */
void cfs_copy_add_retry(struct cfs_copy *copy, struct cfs_retry retry);
void cfs_copy_drop_retry(struct cfs_copy *copy, const char *file);

/* Hands over the retries, and leaves none. */
GPtrArray *cfs_copy_take_retries(struct cfs_copy *copy);
