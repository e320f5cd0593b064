/* An asset has several forms: its own file and its views. When one process writes forms that
 * disagree, it is copying a tree in which one of them was edited, and that one has to win. */
#pragma once

#include "cartfs/tree/copy.h"

/* One write of a file. */
struct cfs_write {
    const char *file;
    uint64_t step;
    bool is_retry;  /* it repeats an earlier write, and so ranks as the oldest form */
    bool is_synced; /* it comes from rsync, which skips the files that the mount has already */
};

struct cfs_decision {
    cfs_changes *changes; /* to save: what the file says, or where it lost, what the winner does */
    cfs_notes *warnings;
    GError *refusal; /* set if the file lost, and changes nothing by itself */
};

void cfs_decision_clear(struct cfs_decision *decision);

/* Records what the file says, and decides what each asset gets. Deciding twice on one write is
 * harmless. */
struct cfs_decision cfs_forms_decide(cfs_tree *tree, struct cfs_copy *copy, struct cfs_write write,
                                     const cfs_changes *said);

/* Once a file has added the asset at `path`: records its content as what that file said. */
void cfs_forms_note_added(cfs_tree *tree, struct cfs_copy *copy, struct cfs_write write,
                          const char *path);

/* Once the decision is saved: remembers the forms that lost, and the file that held each edit. */
void cfs_forms_confirm(cfs_tree *tree, struct cfs_copy *copy, const cfs_changes *changes);

/* If the decision could not be saved: forgets what the file said. */
void cfs_forms_withdraw(struct cfs_copy *copy, const char *file, const cfs_changes *changes);
