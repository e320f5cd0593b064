/* A regular table of assets, as constant data. Built-in games and profiles declare the same type.
 */
#pragma once

#include "cartfs/catalog/scan.h"

/* FOLDER/NN-SLUG/LEAF.bin, or without a leaf FOLDER/NN-SLUG.bin. */
struct cfs_naming {
    const char *folder;
    const char *leaf;
    uint8_t digits;
    bool hex;
    const char *const *slugs; /* by slot; the array and any entry may be NULL */
    size_t slug_count;
    const char *only; /* instead, for a table of one asset: its whole path */
};

struct cfs_table {
    const char *name; /* its pointer files are pointers/NAME/NN.bin */
    struct cfs_naming naming;
    const struct cfs_kind *kind;

    uint32_t offset;       /* of slot 0 */
    uint32_t first, count; /* the slots that become files */
    uint32_t stride;       /* 0 is the pointer's width */

    struct cfs_pointer_format pointer; /* with width 0, the entries are the assets themselves */
    bool has_null;
    uint32_t null;             /* a stored value that means "nothing here" */
    uint32_t target_alignment; /* with no kind: what a written pointer must be a multiple of */
};

/* "07", and the whole path. Both last as long as the catalog. */
const char *cfs_naming_number(cfs_catalog *catalog, const struct cfs_naming *naming, uint32_t slot);
const char *cfs_naming_path(cfs_catalog *catalog, const struct cfs_naming *naming, uint32_t slot);

/* pointers/TABLE/NUMBER.bin, which lasts as long as the catalog. */
const char *cfs_naming_pointer_path(cfs_catalog *catalog, const char *table, const char *number);

/* Adds one slot of a table that starts at `start`: its pointer file, its row and its asset, which
 * is returned for the game to adjust. NULL for a null entry, or for a table with no kind, whose
 * targets are of unknown format and only reserved. */
struct cfs_asset *cfs_table_scan_slot(cfs_catalog *catalog, const struct cfs_image *image,
                                      const struct cfs_table *table, uint32_t start, uint32_t slot);
