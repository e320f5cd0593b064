/* What a scan found in the slots of a profile's tables, and how that is written back. Entries
 * belong to their catalog. Each is the `detail` of its asset and of its pointer file. */
#pragma once

#include "cartfs/games/profile/model.h"

struct cfs_profile_drawing;

struct cfs_profile_entry {
    const struct cfs_profile_table *table;
    uint32_t slot;
    size_t release;
    const char *path;          /* of its file, or of a record's folder. NULL if it is hidden */
    struct cfs_asset *asset;   /* of a record, its first file. NULL if it is null or hidden */
    struct cfs_asset *pointer; /* NULL if it has no pointer file */
    struct cfs_pointer_location location; /* of that pointer */
    struct cfs_extent stored;             /* of a record, all of its parts */
    bool is_located;                      /* `stored` begins where it really lies */
    uint32_t size;                        /* what the table's `size` or `length` gave; or 0 */
    uint32_t length_offset;               /* of the field that the table's `length` reads */

    struct cfs_profile_entry *parts;  /* of a record: an array of its table's `part_count` */
    struct cfs_profile_entry *record; /* of a part */

    uint32_t width, height;               /* of an entry that holds a size */
    struct cfs_profile_entry *size_entry; /* of a grid that has one */
    /* A size is the head of a list that goes on through the grids that have it. */
    struct cfs_profile_entry *next_grid;

    const struct cfs_profile_drawing *drawing; /* the first that shows or uses it; or NULL */
};

/* NULL if the asset is a pointer file, or belongs to the game that the profile extends. */
const struct cfs_profile_entry *cfs_profile_entry_of(const struct cfs_asset *asset);

/* The files of an entry: one for each visible part of a record, or else its asset. Counts from 0,
 * and gives NULL past the last. */
struct cfs_asset *cfs_profile_entry_file(const struct cfs_profile_entry *entry, size_t index);

/* The placement of a table's asset or record, confined to what all of its pointers reach. */
struct cfs_placement cfs_profile_entry_placement(const struct cfs_profile_entry *entry);

/* Decodes what lies at `offset` as the entry's asset, without adding it to any catalog. Returns its
 * stored bytes, which are empty if it does not decode. Not for records. */
struct cfs_extent cfs_profile_try_offset(const struct cfs_profile_entry *entry,
                                         const struct cfs_image *image, uint32_t offset);

/* Reads an asset of the entry's table from `offset`, at the length that the entry gives. */
void cfs_profile_load_asset(cfs_catalog *catalog, const struct cfs_profile_entry *entry,
                            struct cfs_asset *asset, const struct cfs_image *image,
                            uint32_t offset);

/* The functions of a table's kind. */
bool cfs_profile_validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                          struct cfs_span content, GPtrArray *warnings, GError **error);
bool cfs_profile_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                       GError **error);
bool cfs_profile_repack(cfs_edit *edit, const cfs_writes *writes, GError **error);

/* The kind of a pointer file that is more than a run of bytes: one that lies in pieces, that other
 * pointers must follow, or that belongs to a mixed table. */
extern const struct cfs_kind cfs_profile_pointer_kind;

/* The warning for a table of lz5 streams that all read the same as lz1; NULL if they do not. The
 * caller frees it. */
char *cfs_profile_codec_warning(const struct cfs_profile_table *table,
                                const struct cfs_image *image, const cfs_catalog *catalog);
