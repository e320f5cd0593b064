/* How a record is stored, for src/project/ only. docs/history.md names the fields. */
#pragma once

#include "cartfs/catalog/alloc_map.h"
#include "cartfs/project/sidecar.h"

/* The first field, "cartfs 2" in the file. A record of format 1 begins with its time instead. */
#define CFS_RECORD_TAG G_GUINT64_CONSTANT(0x3220736674726163)

#define CFS_RECORD_FILE_TYPE "(ayuuubyaya(uy))"
#define CFS_RECORD_PART_TYPE "(ayttuua(uayay))"
#define CFS_RECORD_TYPE                                                                            \
    "(txaya" CFS_RECORD_FILE_TYPE "aay" CFS_ALLOC_MAP_TYPE CFS_ALLOC_MAP_TYPE                      \
    "a" CFS_RECORD_PART_TYPE ")"

/* Reads a record of any released format, as CFS_RECORD_TYPE. Its file stays as it is. */
GVariant *cfs_record_read(const struct cfs_sidecar *sidecar, const char *path, GError **error);
