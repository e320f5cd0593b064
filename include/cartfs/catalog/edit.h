/* The one write path to an image. An edit changes a private copy and records what it overwrote, so
 * that its work can be verified and taken back. project/verify.h says which bytes it may change.
 *
 * An edit goes in passes. Each stores several changes against one catalog, and ends with a new
 * scan. A store can rely on what the catalog says of its own asset, because an asset whose bytes or
 * pointers the pass has already touched waits for the next pass. */
#pragma once

#include "cartfs/catalog/space.h"

/* The image as edited so far. Any write may invalidate spans taken from it. */
const struct cfs_image *cfs_edit_image(const cfs_edit *edit);

/* The catalog as the pass began. */
const cfs_catalog *cfs_edit_catalog(const cfs_edit *edit);

/* Whether the pass has changed any byte yet. */
bool cfs_edit_has_written(const cfs_edit *edit);

/* `extent` if it has exactly one claim, and otherwise an empty one. */
struct cfs_extent cfs_edit_if_exclusive(const cfs_edit *edit, struct cfs_extent extent);

/* The content that the batch being stored gives `path`, not yet validated; NULL if there is none.
 */
GBytes *cfs_edit_will_set(const cfs_edit *edit, const char *path);

/* Whether any of these bytes must stay as they are, so that an asset there has to move out. */
bool cfs_edit_is_frozen(const cfs_edit *edit, struct cfs_extent extent);

/* These must stay inside the image. `bytes` may not point into it. */
void cfs_edit_write(cfs_edit *edit, uint32_t offset, struct cfs_span bytes);
void cfs_edit_write_int(cfs_edit *edit, uint32_t offset, size_t width, enum cfs_byte_order order,
                        uint32_t value);
void cfs_edit_fill(cfs_edit *edit, struct cfs_extent extent, uint8_t value);
void cfs_edit_write_pointer(cfs_edit *edit, const struct cfs_pointer_location *location,
                            struct cfs_address address);
void cfs_edit_repoint(cfs_edit *edit, const struct cfs_pointer_location *location, uint32_t target);
void cfs_edit_repoint_all(cfs_edit *edit, const struct cfs_asset *asset, uint32_t target);

/* Makes a part `size` bytes long, if it is shorter. */
void cfs_edit_grow(cfs_edit *edit, size_t part, uint32_t size, uint8_t filler);

/* Makes a part `size` bytes long, if it is longer. The bytes that it drops count as written. */
void cfs_edit_truncate(cfs_edit *edit, size_t part, uint32_t size);

/* Lets the pass write bytes that are neither an asset's nor free, such as an operand in the game's
 * code. The verifier takes the game's word for these, so check them first. */
void cfs_edit_permit(cfs_edit *edit, struct cfs_extent extent);

/* Permits bytes that the game has found to be unused, fills them and makes them free. */
void cfs_edit_add_free(cfs_edit *edit, struct cfs_extent extent, uint8_t filler);

/* Lets the pass change, add or remove the files whose paths begin with `prefix`. */
void cfs_edit_link(cfs_edit *edit, const char *prefix);

void cfs_edit_warn(cfs_edit *edit, const char *format, ...) G_GNUC_PRINTF(2, 3);
