/* The files of an image: finding, reading and replacing them. */
#pragma once

#include "cartfs/games/profile/profile.h"
#include "cartfs/image/file.h"
#include "cartfs/image/neighbours.h"
#include "cartfs/project/snapshot.h"

typedef struct cfs_source {
    char *paths[CFS_PART_COUNT]; /* resolved; NULL for a part that is absent */
    cfs_neighbours *neighbours;
    const struct cfs_game *game;
    cfs_profile *profile; /* which holds `game`; NULL for a built-in game on its own */
    bool is_recognised;   /* by its probe, which must then go on taking it */

    /* As last read or written. */
    cfs_snapshot *snapshot;
    cfs_container *container; /* of part 0 */
    struct cfs_stamp stamps[CFS_PART_COUNT];
    struct cfs_stamp folder_stamp; /* of part 0's, when it was last searched for more parts */
    uint64_t file_hashes[CFS_PART_COUNT];
} cfs_source;

cfs_source *cfs_source_open(const struct cfs_request *request, GError **error);
void cfs_source_free(cfs_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_source, cfs_source_free)

/* Reads the files again if they have changed. A write within one tick of the clock, or through a
 * mapping, may leave a stamp as it was; `thorough` compares the content too. A set that
 * lacks its head gains one that has appeared since, as after `cartfs expand`. */
bool cfs_source_refresh(cfs_source *source, bool thorough, GError **error);

GBytes *cfs_source_wrap(const cfs_source *source, const cfs_snapshot *snapshot, size_t part,
                        GError **error);

/* Replaces the files that differ in `next`, each atomically and in turn; `backwards` for an undo.
 * Fails with CFS_ERROR_STALE if another program has written one. After a failure, refresh. */
bool cfs_source_replace(cfs_source *source, const struct cfs_io *io, cfs_snapshot *next,
                        bool backwards, GError **error);

/* Removes what an interrupted replacement left beside the files. */
void cfs_source_unstage(const cfs_source *source, const struct cfs_io *io);

/* Replaces the file at each change's path with its content, in order, until one fails. */
bool cfs_changes_write_files(const struct cfs_io *io, const cfs_changes *files, GError **error);
