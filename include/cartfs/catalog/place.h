/* Where stored bytes go: in place if they fit; else space that the ledger knows to be vacated; else
 * filler that the game offers; else growth. Nothing claimed is ever free. */
#pragma once

#include "cartfs/catalog/edit.h"

/* The usual way to store an asset: encodes it, then calls cfs_store_packed. */
bool cfs_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
               GError **error);

/* Places the bytes by the asset's own rules, within reach of its sites, and repoints those. */
bool cfs_store_packed(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span packed,
                      GError **error);

/* The pieces of the above, for assets that are stored in some other way. `owner` is the name under
 * which the ledger remembers space, normally the asset's path. */

/* Writes `bytes` over `old` if they fit there; else vacates `old` and writes them elsewhere. `old`
 * must belong to the owner alone: pass an empty extent for bytes that are shared. Repoints nothing.
 * Fails with CFS_ERROR_NO_SPACE, saying how many bytes are missing. */
bool cfs_place(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
               struct cfs_extent old, struct cfs_span bytes, uint32_t *offset, GError **error);

/* Takes `length` free bytes for the caller to write. A failure changes nothing. */
bool cfs_allocate(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
                  uint32_t length, uint32_t *offset, GError **error);

/* Gives up bytes that belong to the owner alone. Read what you need of them first. */
void cfs_vacate(cfs_edit *edit, const char *owner, enum cfs_reuse reuse, struct cfs_extent old);
