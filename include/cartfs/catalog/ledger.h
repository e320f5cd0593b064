/* What cartfs knows of space that no scan can tell: what it allocated, and what it vacated. Losing
 * it leaks space and is otherwise harmless. */
#pragma once

#include "cartfs/image/image.h"

struct cfs_ledger_entry {
    struct cfs_extent extent;
    /* A block that cartfs placed, so that no pointer unknown to us leads into it. Otherwise the
     * entry is space that an asset has left. */
    bool allocated;
    const char *owner; /* interned: who alone may reuse vacated space; NULL for anyone */
    uint64_t hash;     /* of the bytes, as of the last cfs_ledger_rehash */
};

/* Of struct cfs_ledger_entry; no two overlap. */
typedef GArray cfs_ledger;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_ledger, g_array_unref)

cfs_ledger *cfs_ledger_new(void);
cfs_ledger *cfs_ledger_copy(const cfs_ledger *ledger);

static inline struct cfs_ledger_entry *cfs_ledger_at(const cfs_ledger *ledger, size_t index)
{
    return &g_array_index(ledger, struct cfs_ledger_entry, index);
}

/* The entry that holds `offset`, or NULL. Borrowed until the ledger changes. */
const struct cfs_ledger_entry *cfs_ledger_find(const cfs_ledger *ledger, uint32_t offset);

/* Cuts `extent` out of every entry. */
void cfs_ledger_forget(cfs_ledger *ledger, struct cfs_extent extent);

void cfs_ledger_add_allocated(cfs_ledger *ledger, struct cfs_extent extent);
void cfs_ledger_add_vacated(cfs_ledger *ledger, struct cfs_extent extent, const char *owner);

/* Cuts what is in use out of the vacated entries. */
void cfs_ledger_reconcile(cfs_ledger *ledger, const cfs_extents *claimed);

void cfs_ledger_rehash(cfs_ledger *ledger, const struct cfs_image *image);

/* Drops entries whose bytes have changed and, once another tool has written the image, all vacated
 * ones: it may have pointed into them. */
void cfs_ledger_distrust(cfs_ledger *ledger, const struct cfs_image *image, bool foreign_change);

#define CFS_LEDGER_TYPE "a(uubayt)"

/* Floating, of CFS_LEDGER_TYPE. */
GVariant *cfs_ledger_pack(const cfs_ledger *ledger);
cfs_ledger *cfs_ledger_unpack(GVariant *packed);
