/* The last refusal of each path, which stands until a good save of that path. */
#pragma once

#include "cartfs/tree/state.h"

void cfs_refusals_start(cfs_tree *tree);

/* Keeps the content, logs the reason, lists both in ERRORS.txt, and gives the errno. `author` is
 * the refused process; 0 if it is not known. */
int cfs_refusal_add(cfs_tree *tree, const char *path, pid_t author, struct cfs_span content,
                    const GError *error);
void cfs_refusal_clear(cfs_tree *tree, const char *path);

/* Tries again to keep the content that no disk had space for. False while some is still only in
 * memory. */
bool cfs_refusals_keep(cfs_tree *tree);

/* The errno of the refusal that stands; 0 if none does. */
int cfs_refusal_find(const cfs_tree *tree, const char *path);

/* Whether `process` was refused at this path within CFS_ROLLBACK_TIME. */
bool cfs_refusal_is_fresh(const cfs_tree *tree, const char *path, pid_t process);

GBytes *cfs_refusals_text(cfs_tree *tree);

/* Only keeps the content. `line` receives "PATH: reason; kept in FILE", or why it was not kept. */
bool cfs_keep_aside(cfs_tree *tree, enum cfs_keeping keeping, const char *path,
                    struct cfs_span content, const char *reason, char **line);
