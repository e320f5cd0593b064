/* One commit, as the history keeps it: enough to redo it and to undo it, byte for byte. */
#pragma once

#include "cartfs/catalog/alloc_map.h"
#include "cartfs/project/outcome.h"
#include "cartfs/project/snapshot.h"
#include "cartfs/project/witness.h"

enum cfs_side {
    CFS_BEFORE,
    CFS_AFTER,
};

/* Floating. Both arrays go by enum cfs_side. */
GVariant *cfs_record_new(const char *command, const cfs_outcome *outcome,
                         const cfs_snapshot *const snapshots[2],
                         const cfs_alloc_map *const alloc_maps[2]);

int64_t cfs_record_time(GVariant *record); /* seconds since 1970 */
char *cfs_record_command(GVariant *record);

/* Adds its files, joining each to an earlier entry of the same path, and its new warnings. */
void cfs_record_add_outcome(GVariant *record, cfs_outcome *outcome);

/* Of what it wrote to part 0, and to the content of its `index`th file. A record of format 1 has
 * none for its files. */
cfs_witnesses cfs_record_image_witnesses(GVariant *record);
cfs_witnesses cfs_record_file_witnesses(GVariant *record, size_t index);

cfs_alloc_map *cfs_record_alloc_map(GVariant *record, enum cfs_side side);
void cfs_record_hashes(GVariant *record, enum cfs_side side, uint64_t hashes[CFS_PART_COUNT]);

/* The image on that side, from one of which each part is on either side; else NULL. A part that
 * the image did not have then stays as it is. */
cfs_snapshot *cfs_record_restore(GVariant *record, enum cfs_side side, const cfs_snapshot *from);
