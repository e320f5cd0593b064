/* Where each map's three lists begin and end.
 *
 * A table holds a word for each map, and a list normally ends where the next map's begins. But the
 * lists of one table lie in several runs with other data between them, so for the last list of a
 * run the next word is far past its end. */
#pragma once

#include "cartfs/games/som/code.h"
#include "cartfs/games/som/layout.h"

enum cfs_som_list_type {
    CFS_SOM_HEADERS, /* each with its map's objects */
    CFS_SOM_PLACEMENTS,
    CFS_SOM_TRIGGERS,
    CFS_SOM_LIST_TYPES,
};

enum cfs_som_list_end {
    CFS_SOM_END_STATED,   /* at the next map's word */
    CFS_SOM_END_OPEN,     /* the last triggers of a run, up to the filler or the data after them */
    CFS_SOM_END_CUT,      /* at a table or code, though the game reads on through that */
    CFS_SOM_END_BACKWARD, /* nowhere, since the next map's word is lower; the extent is empty */
    CFS_SOM_END_GAP,      /* no list, but the gap after a run, which an unused id happens to span */
};

struct cfs_som_list {
    struct cfs_extent extent;
    enum cfs_som_list_end end;
    bool is_shared; /* some of its bytes are another list's too */
};

/* Lists of one table that follow each other without a break. */
struct cfs_som_run {
    uint32_t first_map, last_map; /* the ids whose lists begin in it, empty ones included */
    struct cfs_extent extent;

    /* Where the next table, run or known code begins, or else the bank or the image ends. The bytes
     * from the run's end up to here are not known to be free. */
    uint32_t limit;
};

struct cfs_som_list_table {
    uint32_t offset; /* of its words */
    uint32_t bank;   /* what they count from */
    const char
        *why_unconfirmed; /* why the game may read other lists than these; NULL if it does not */
    struct cfs_som_list lists[CFS_SOM_MAP_COUNT];
    struct cfs_som_run runs[CFS_SOM_MAP_COUNT]; /* in id order; each has bytes or a map */
    size_t run_count;
};

struct cfs_som_lists {
    struct cfs_som_list_table tables[CFS_SOM_LIST_TYPES];
    bool exists[CFS_SOM_MAP_COUNT]; /* the id has a header, so the game can load it */
};

/* The name of such a list's file, without its extension. */
const char *cfs_som_list_name(enum cfs_som_list_type type);

/* The lowest offset from `from` on at which a list begins that the game reads and that is not in
 * `run`, which points into `lists`. That list may be empty. UINT32_MAX if there is none. */
uint32_t cfs_som_next_other_list(const struct cfs_som_lists *lists, const struct cfs_som_run *run,
                                 uint32_t from);

/* Fills in `lists`, which starts zeroed. Takes any bytes. */
void cfs_som_lists_find(struct cfs_som_lists *lists, const struct cfs_som_code *code,
                        struct cfs_span rom);
