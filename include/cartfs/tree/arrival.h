/* A level's folder that is being copied onto the mount.
 *
 * Nothing tells the mkdir of `cp -r` from that of a user who wants a blank level, so each adds a
 * blank level at once. To the process that made it the folder looks empty. The files that it then
 * writes there are collected, and replace the blank level together, within the same undo step. If
 * they never make a whole level, the blank one is taken back and they are kept. */
#pragma once

#include "cartfs/tree/draft.h"

/* Adds `level`, blank, for the mkdir of `folder`. */
bool cfs_arrival_begin(cfs_tree *tree, const char *folder, const char *level, pid_t maker,
                       GError **error);

/* Whether the listed file at `path` is a blank one that `process` is yet to write. */
bool cfs_arrival_hides(cfs_tree *tree, const char *path, pid_t process);

/* The arrival that collects what `author` writes to `path`; NULL if that is an ordinary save. */
struct cfs_arrival *cfs_arrival_collecting(cfs_tree *tree, const char *path, pid_t author);

/* Collects a file, and saves the level if it is now whole. Gives an errno if no later file could
 * make it acceptable. `saver` is optional. */
int cfs_arrival_collect(cfs_tree *tree, struct cfs_arrival *arrival, const char *path,
                        GBytes *content, const struct cfs_draft *saver, pid_t author);

/* A maker that lists its folder before writing to it is no copier, and is shown the blank files. */
void cfs_arrival_note_listing(cfs_tree *tree, const char *folder, pid_t process);

/* Ends the arrivals whose maker has exited or paused. Never waits for the lock. */
void cfs_arrivals_end_due(cfs_tree *tree);

/* Ends those of `level`, or all if that is NULL. */
void cfs_arrivals_end(cfs_tree *tree, const char *level);
