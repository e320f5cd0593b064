/* Adding, moving and removing levels through a mount. A save here may move the tree on to a new
 * listing. */
#pragma once

#include "cartfs/tree/draft.h"
#include "cartfs/tree/incoming.h"

/* The level that making a file or folder at this unlisted path would add; NULL if it adds none. */
char *cfs_level_made_at(cfs_tree *tree, const char *path, enum cfs_entry_type type);

/* Whether `path` is a slot among the assets' own files, for a level of this type. */
bool cfs_level_is_slot(const cfs_tree *tree, const char *path, enum cfs_entry_type type);

/* Adds a blank level, or removes one. */
bool cfs_level_add_blank(cfs_tree *tree, const char *level, uint64_t step, GError **error);
bool cfs_level_remove(cfs_tree *tree, const char *level, uint64_t step, GError **error);

/* Inodes and open files go with the level. `to` must be free unless it `swaps`. */
bool cfs_level_move(cfs_tree *tree, const char *from, const char *to, bool swaps, GError **error);

/* A level that is to be made of files. */
struct cfs_filling {
    const char *level;
    const cfs_incoming_files *files;
    bool replaces; /* the level exists, and nothing of it is to stay */
    uint64_t step;
    pid_t author;                  /* 0 if it is not known */
    const struct cfs_draft *saver; /* optional: the draft that one of the files comes from */
};

/* Appends the changes that make the level. */
bool cfs_level_read(cfs_tree *tree, struct cfs_filling filling, cfs_changes *changes,
                    GError **error);

/* Saves them. */
bool cfs_level_fill(cfs_tree *tree, struct cfs_filling filling, GError **error);
