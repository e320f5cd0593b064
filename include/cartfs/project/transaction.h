/* Turns one snapshot into the next, in memory. batch.h does the storing and verifying. */
#pragma once

#include "cartfs/catalog/alloc_map.h"
#include "cartfs/project/outcome.h"
#include "cartfs/project/snapshot.h"

/* The files of a set are replaced one after another: the data first, and last the head that the
 * scan goes by. Going back takes the reverse order. */
static inline size_t cfs_part_in_turn(size_t turn)
{
    return turn == 0 ? 0 : CFS_PART_COUNT - turn;
}

struct cfs_plan {
    const cfs_changes *changes; /* optional */
    /* Optional: a first pass, after which every asset must read as before. Checksums are fixed
     * even if it writes nothing. */
    bool (*prepare)(cfs_edit *edit, GError **error);
    const cfs_alloc_map *alloc_map; /* NULL for none */
    const GArray *stale_pointers;   /* keys of pointer values to refuse; NULL for none */
    struct cfs_progress *progress;  /* optional */
    /* Optional: no changed asset may end up in these bytes. One that lies there moves out, even if
     * its content is the same. */
    const cfs_extents *keep_clear;
    bool compacts; /* runs cfs_compact, and has no `changes` */
    /* For a preview: leaves out a removal that the game forbids, since the sets that would allow it
     * are not known yet. */
    bool skips_forbidden_removals;
};

typedef struct cfs_result {
    cfs_snapshot *snapshot; /* the one that it began with if nothing differed */
    cfs_alloc_map *alloc_map;
    GArray *left_pointers; /* of uint64_t: a key for each pointer value that repointing replaced */
} cfs_result;

void cfs_result_free(cfs_result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_result, cfs_result_free)

/* All of the plan or none. In a set of files, every state on the way there reads as `before`. */
cfs_result *cfs_transaction_run(cfs_snapshot *before, const struct cfs_plan *plan,
                                cfs_outcome *outcome, GError **error);
