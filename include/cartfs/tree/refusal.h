/* The last refusal of each path, which stands until a good save of that path. */
#pragma once

#include "cartfs/tree/incoming.h"
#include "cartfs/tree/state.h"

void cfs_refusals_start(cfs_tree *tree);

/* Keeps the content, logs the reason, lists both in ERRORS.txt, and gives the errno. `author` is
 * the refused process; 0 if it is not known. */
int cfs_refusal_add(cfs_tree *tree, const char *path, pid_t author, struct cfs_span content,
                    const GError *error);
void cfs_refusal_clear(cfs_tree *tree, const char *path);

/* The same for a folder of files, in one line. `result` says what became of the level. */
int cfs_refusal_add_folder(cfs_tree *tree, const char *folder, const char *result,
                           const cfs_incoming_files *files, const GError *error);

/* For a refused mkdir, rename or removal, which loses nothing: logs the reason, lists it in
 * ERRORS.txt until the next of those succeeds, and gives the errno. */
int cfs_refusal_note(cfs_tree *tree, const char *path, const GError *error);
void cfs_refusals_clear_notes(cfs_tree *tree);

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
