/* Bytes that are not in the image: a listed file's while it has writers, or a scratch file's. */
#pragma once

#include "cartfs/tree/node.h"

struct cfs_draft {
    struct cfs_node *node; /* NULL once it is stale: someone else changed the file first */
    char *path;            /* the listed file that it saves; NULL for scratch */
    char *origin;          /* the listed file that a scratch file was renamed from; or NULL */
    GByteArray *bytes;
    GPtrArray *writers; /* of cfs_handle */
    uint64_t base;      /* the fingerprint of the image's content that it started from */
    uint64_t step;      /* the undo step of the handle that changed it last */
    pid_t author;       /* the opener of that handle */

    bool is_new; /* its file is not listed yet: saving it adds a level */
    bool is_dirty;
    bool is_rewritten; /* truncated or created since its last save */
    bool was_told;     /* a write has failed because it is stale */
    int verdict;       /* the errno with which these very bytes were refused; or 0 */
    int64_t deadline;  /* for the quiet timer; INT64_MAX if that is not running */
};

struct cfs_handle {
    struct cfs_node *node;
    struct cfs_draft *draft; /* NULL unless it writes */
    GArray *children;        /* of a folder, once listed */
    uint64_t version;        /* the node's, when it was opened */
    pid_t opener;
    uint64_t step;
    bool syncs_each_write;
    bool kernel_will_sync; /* so the next sync belongs to a write, and is not the program's fsync */
    bool has_unsaved;      /* it changed the draft since the last save, if only by O_TRUNC */
    bool wrote;            /* or resized */
    bool opener_wrote;
};

/* Gives a node that has none a scratch draft. */
struct cfs_draft *cfs_draft_new(cfs_tree *tree, struct cfs_node *node, struct cfs_span content);

/* Its node then shows the image again. */
void cfs_draft_free(cfs_tree *tree, struct cfs_draft *draft);

/* Makes it a clean draft of the listed file at `path`. */
void cfs_draft_bind(cfs_tree *tree, struct cfs_draft *draft, const char *path);

/* Detaches it from its node. Its writers keep it, but saving it can only be refused. */
void cfs_draft_make_stale(cfs_tree *tree, struct cfs_draft *draft);

/* Notes that it holds nothing that is still to be saved. */
void cfs_draft_mark_clean(struct cfs_draft *draft);

/* Whether a save now could change the image, and so would need the lock. */
bool cfs_draft_has_edit(const struct cfs_draft *draft);

/* Takes the image's content again. */
void cfs_draft_revert(cfs_tree *tree, struct cfs_draft *draft);

void cfs_draft_resize(cfs_tree *tree, struct cfs_draft *draft, size_t size);

/* For a draft with a path. */
size_t cfs_draft_limit(cfs_tree *tree, const struct cfs_draft *draft);

/* Whether it is a grid that is longer than its size file allows. When a folder is being copied, the
 * size file may come next. So such a draft takes all its bytes, and is refused only when closed. */
bool cfs_draft_awaits_size(cfs_tree *tree, const struct cfs_draft *draft);
enum cfs_fullness cfs_draft_fullness(cfs_tree *tree, const struct cfs_draft *draft);
