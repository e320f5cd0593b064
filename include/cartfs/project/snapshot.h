/* An image at one moment, with its catalog. Constant and reference-counted. */
#pragma once

#include "cartfs/games/game.h"

typedef struct cfs_snapshot {
    const struct cfs_game *game; /* borrowed: it lasts as long as the project */
    struct cfs_image image;
    GBytes *parts[CFS_PART_COUNT];   /* the memory behind `image`; NULL for a part that is absent */
    uint64_t hashes[CFS_PART_COUNT]; /* of each part; 0 for one that is absent */
    cfs_catalog *catalog;
} cfs_snapshot;

/* Scans the parts, to which it takes references of its own. `neighbours` is borrowed, and may be
 * NULL. */
cfs_snapshot *cfs_snapshot_new(const struct cfs_game *game, GBytes *const parts[CFS_PART_COUNT],
                               const char *const names[CFS_PART_COUNT],
                               struct cfs_neighbours *neighbours, GError **error);

/* The same image with other bytes in those parts that are not NULL. Takes `catalog`, which must
 * describe the result; given NULL it scans. */
cfs_snapshot *cfs_snapshot_derive(const cfs_snapshot *old, GBytes *const parts[CFS_PART_COUNT],
                                  cfs_catalog *catalog, GError **error);

/* As cfs_snapshot_derive, with the parts that an edit of `old` has written. It takes those. */
cfs_snapshot *cfs_snapshot_of_edit(const cfs_snapshot *old, cfs_edit *edit, cfs_catalog *catalog,
                                   GError **error);

/* Whether hashes that the history recorded are those of an image. A file that has joined the set
 * since then, and so has the recorded hash 0, makes no difference. */
bool cfs_hashes_describe(const uint64_t recorded[CFS_PART_COUNT],
                         const uint64_t image[CFS_PART_COUNT]);

cfs_snapshot *cfs_snapshot_ref(cfs_snapshot *snapshot);
void cfs_snapshot_unref(cfs_snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_snapshot, cfs_snapshot_unref)
