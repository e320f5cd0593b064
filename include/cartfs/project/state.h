/* What the sidecar says of the image as cartfs last left it: its history and its allocation map. */
#pragma once

#include "cartfs/project/record.h"
#include "cartfs/project/sidecar.h"

/* The oldest steps go once the history passes either bound. */
#define CFS_HISTORY_COMMITS 1000u
#define CFS_HISTORY_BYTES (64u << 20)

struct cfs_commit {
    uint64_t id;   /* names its record's file */
    uint64_t step; /* neighbours with the same number, unless 0, are one step */
    uint64_t size; /* of that file */
};

typedef struct cfs_state {
    uint64_t hashes[CFS_PART_COUNT];
    GArray *commits;   /* of struct cfs_commit, oldest first */
    uint32_t position; /* how many of them are in effect; the rest can be redone */
    uint64_t via;      /* the id of the commit that was last done or undone */
    cfs_alloc_map *alloc_map;
    GArray *left_pointers; /* of uint64_t; see struct cfs_result */
} cfs_state;

cfs_state *cfs_state_new(void);
cfs_state *cfs_state_copy(const cfs_state *state);
void cfs_state_free(cfs_state *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_state, cfs_state_free)

static inline const struct cfs_commit *cfs_state_commit(const cfs_state *state, size_t index)
{
    return &g_array_index(state->commits, struct cfs_commit, index);
}

/* Whether the commit at `index` belongs to the same step as the one before it. */
bool cfs_state_continues_step(const cfs_state *state, size_t index);

bool cfs_state_describes(const cfs_state *state, const cfs_snapshot *snapshot);

/* Adds a commit at the position, dropping redo and what passes the bounds, and sets `via` to it. */
void cfs_state_append(cfs_state *state, uint64_t step, size_t record_size);
void cfs_state_add_left_pointers(cfs_state *state, const GArray *keys);

/* Paths in the sidecar's history folder. */
char *cfs_state_path(const struct cfs_sidecar *sidecar, bool pending);
char *cfs_state_record_path(const struct cfs_sidecar *sidecar, uint64_t id);

/* With no history folder the state is empty. */
cfs_state *cfs_state_load(const struct cfs_sidecar *sidecar, bool pending, GError **error);
GBytes *cfs_state_pack(const cfs_state *state);
GVariant *cfs_state_load_record(const struct cfs_sidecar *sidecar, uint64_t id, GError **error);

/* Loads the state without the lock. It is empty if it cannot be read. */
cfs_state *cfs_state_peek(const struct cfs_sidecar *sidecar);

/* A copy of the allocation map, less what another program may have used in `snapshot`. */
cfs_alloc_map *cfs_state_trusted_alloc_map(const cfs_state *state, const cfs_snapshot *snapshot);
