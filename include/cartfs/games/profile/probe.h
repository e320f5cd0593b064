/* Looking for tables of pointers to packed data in an image that nothing describes. */
#pragma once

#include "cartfs/games/game.h"

enum {
    /* The limit on processor time. Only a file crafted to be slow to decode reaches it. */
    CFS_PROBE_MILLISECONDS = 1200
};

/* Slots of one run of pointers whose targets are alike. */
struct cfs_probe_table {
    uint32_t offset; /* of slot 0 */
    struct cfs_pointer_format pointer;
    struct cfs_chain chain;
    cfs_extents *slots;
    uint32_t smallest, largest; /* unpacked */
    uint32_t packed;            /* all its targets together */
};

typedef struct cfs_probe {
    const struct cfs_console *console;
    GArray *tables; /* of struct cfs_probe_table */
    bool is_cut_short;
} cfs_probe;

cfs_probe *cfs_probe_run(const struct cfs_console *console, struct cfs_span image,
                         uint32_t milliseconds);
void cfs_probe_free(cfs_probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_probe, cfs_probe_free)

/* The text of a profile that opens the image. It has the tables that hold the most data. */
char *cfs_probe_draft(const cfs_probe *probe, struct cfs_span image);
