/* What a game's scan builds a catalog with. Strings passed in must outlive the catalog: literals,
 * or results of cfs_scan_text. A scan is a pure function of the image, and runs after every edit.
 */
#pragma once

#include "cartfs/catalog/catalog.h"

/* The most that all the assets of an image may unpack to. */
#define CFS_CATALOG_LIMIT (256u << 20)

cfs_catalog *cfs_scan_begin(void);

/* Claims every asset's `stored` bytes and indexes the claims. */
void cfs_scan_finish(cfs_catalog *catalog);

/* A string, and zeroed memory, that last as long as the catalog. */
const char *cfs_scan_text(cfs_catalog *catalog, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define cfs_scan_new(catalog, type, count)                                                         \
    ((type *)cfs_arena_allocate((catalog)->arena, sizeof(type) * (count)))

/* Adds an asset under a new path. Its content must then be loaded, given or found damaged. */
struct cfs_asset *cfs_scan_asset(cfs_catalog *catalog, const char *path,
                                 const struct cfs_kind *kind);

/* Gives the asset a copy of its placement, for the game to change. */
struct cfs_placement *cfs_scan_copy_placement(cfs_catalog *catalog, struct cfs_asset *asset);

/* Reads it from `offset` by its kind: through the codecs, or raw at its fixed or stated length,
 * within its bank, and no further than `bound` bytes (UINT32_MAX for no bound). Marks it damaged
 * if that fails. A raw kind of no given length takes all `bound` bytes. */
void cfs_scan_load(cfs_catalog *catalog, struct cfs_asset *asset, const struct cfs_image *image,
                   uint32_t offset, uint32_t bound);

/* For content that the game gathers itself; takes the reference. The game also sets `stored`. */
void cfs_scan_content(cfs_catalog *catalog, struct cfs_asset *asset, GBytes *content);
void cfs_scan_damage(struct cfs_asset *asset, const char *reason);

/* Adds the pointer file `path` for these bytes. Writing it may change the files that `link` begins
 * (NULL for none), each of which must then decode. A game with more to check passes a kind of its
 * own with `is_pointer` set; NULL is the plain one. */
struct cfs_asset *cfs_scan_pointer(cfs_catalog *catalog, const struct cfs_image *image,
                                   const char *path, const struct cfs_kind *kind,
                                   struct cfs_extent entry, const char *link);

/* A pointer location must lie in a pointer file or in bookkeeping. */
void cfs_scan_pointer_location(cfs_catalog *catalog, struct cfs_asset *asset,
                               struct cfs_pointer_location location);
void cfs_scan_link(cfs_catalog *catalog, struct cfs_asset *asset, const char *prefix);

/* A further run of an asset's stored bytes. */
void cfs_scan_extent(cfs_catalog *catalog, const struct cfs_asset *asset, struct cfs_extent extent);
void cfs_scan_claim(cfs_catalog *catalog, enum cfs_claim_type type, struct cfs_extent extent,
                    const char *label);
void cfs_scan_symlink(cfs_catalog *catalog, const char *path, const char *target);
void cfs_scan_row(cfs_catalog *catalog, struct cfs_pointer_row row);
void cfs_scan_declare_free(cfs_catalog *catalog, struct cfs_free_range range);

/* Adds by-name/NUMBER-NAME for a name stored in the image, unless that is empty. */
void cfs_scan_name(cfs_catalog *catalog, const char *number, struct cfs_span name,
                   const char *target);
