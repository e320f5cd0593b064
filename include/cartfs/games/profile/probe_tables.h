/* Judging whether pointers that `probe` found are a table, and sorting them into a profile's
 * tables. */
#pragma once

#include "cartfs/games/profile/probe_streams.h"

enum {
    CFS_PROBE_FEWEST = 4 /* different streams that a table usually needs */
};

struct cfs_probe_entry {
    uint32_t at; /* the offset of the pointer */
    struct cfs_probe_stream stream;
};

enum cfs_probe_verdict {
    CFS_PROBE_GUESS,
    CFS_PROBE_LIKELY,
    CFS_PROBE_SURE,
};

/* What the streams of a whole run of pointers show. Each count is of different streams. */
struct cfs_probe_evidence {
    enum cfs_probe_verdict verdict;
    uint32_t overlapping; /* these are in no table, and not among the others here */
    uint32_t streams;
    uint32_t adjoining;  /* that lie end to end with another */
    uint32_t same_size;  /* that unpack to the same size as one of another length */
    uint32_t round_size; /* that unpack to a multiple of 16 bytes, as tiles and maps mostly do */
    uint32_t packed;     /* their bytes */
};

/* Where the pointers of a run lie. */
struct cfs_probe_run {
    struct cfs_pointer_format pointer;
    uint32_t stride;
    uint32_t start; /* of slot 0 if the game's code names it; else UINT32_MAX */
};

/* Entries of one run whose streams are alike. */
struct cfs_probe_table {
    struct cfs_probe_run run; /* `start` is always set */
    GArray *entries;          /* of struct cfs_probe_entry, in ascending order of unpacked size */
    struct cfs_probe_evidence evidence;
};

/* An array of struct cfs_probe_table that frees their entries. */
GArray *cfs_probe_tables_new(void);

/* Adds the entries in `found` to `tables`, as one or more, without those whose streams overlap.
 * Adds nothing and returns false if many do, or if fewer than `fewest` different streams remain. */
bool cfs_probe_tables_add(GArray *tables, struct cfs_probe_run run, const GArray *found,
                          uint32_t fewest);
