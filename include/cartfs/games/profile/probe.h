/* Looking for tables of pointers to packed data in an image that nothing describes. */
#pragma once

#include "cartfs/games/profile/probe_tables.h"

enum {
    /* The limit on processor time. Only a file crafted to be slow to decode reaches it. */
    CFS_PROBE_MILLISECONDS = 10000
};

/* Different tables may be readings of the same pointers; the draft chooses among them. */
typedef struct cfs_probe {
    const struct cfs_console *console;
    GArray *tables; /* of struct cfs_probe_table */
    GArray *strays; /* of struct cfs_probe_entry: pointers to distinctive streams, in no table */
    bool is_cut_short;
} cfs_probe;

cfs_probe *cfs_probe_run(const struct cfs_console *console, struct cfs_span image,
                         uint32_t milliseconds);
void cfs_probe_free(cfs_probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_probe, cfs_probe_free)

/* The text of a profile that opens the image. It has the surest and largest tables that do not
 * overlap. `*table_count` receives how many. */
char *cfs_probe_draft(const cfs_probe *probe, struct cfs_span image, size_t *table_count);
