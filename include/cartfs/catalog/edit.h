/* The one gate for writes to an image. An edit changes a private copy and records what it
 * overwrote, so that a step can be checked and taken back.
 *
 * A step may change only: the stored bytes of the asset being written, of its host and of the
 * assets linked to it; pointer files and other bookkeeping; space from cfs_place or cfs_allocate;
 * offered filler; bytes past the old end; and areas that it declares repacked. Afterwards every
 * other asset must read as before. The transaction checks both. */
#pragma once

#include "cartfs/catalog/catalog.h"

/* The image as edited so far. Any write may invalidate spans taken from it. */
const struct cfs_image *cfs_edit_image(const cfs_edit *edit);

/* The catalog as the step began. */
const cfs_catalog *cfs_edit_catalog(const cfs_edit *edit);

/* These must stay inside the image. `bytes` may not point into it. */
void cfs_edit_write(cfs_edit *edit, uint32_t offset, struct cfs_span bytes);
void cfs_edit_write_int(cfs_edit *edit, uint32_t offset, size_t width, enum cfs_byte_order order,
                        uint32_t value);
void cfs_edit_fill(cfs_edit *edit, struct cfs_extent extent, uint8_t value);
void cfs_edit_repoint(cfs_edit *edit, const struct cfs_site *site, uint32_t target);

/* Makes a part `size` bytes long, if it is shorter. */
void cfs_edit_grow(cfs_edit *edit, size_t part, uint32_t size, uint8_t filler);

/* Makes a part `size` bytes long, if it is longer. The step may not write or grow it afterwards,
 * since a rollback finds the dropped bytes where they were. */
void cfs_edit_truncate(cfs_edit *edit, size_t part, uint32_t size);

/* The step lays out `area` by itself, moving the assets in it. The ledger forgets the area. */
void cfs_edit_declare_repack(cfs_edit *edit, struct cfs_extent area);

/* The step moves these bytes of other assets along with its own, through cfs_place. */
void cfs_edit_declare_moved(cfs_edit *edit, struct cfs_extent bytes);

void cfs_edit_warn(cfs_edit *edit, const char *format, ...) G_GNUC_PRINTF(2, 3);
