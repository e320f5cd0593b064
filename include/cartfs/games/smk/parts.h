/* The parts of a Super Mario Kart scan, and what they have in common. */
#pragma once

#include "cartfs/catalog/place.h"
#include "cartfs/games/review.h"
#include "cartfs/games/smk/layout.h"

/* Whether the region's code leads to a table in which some map decodes. */
bool cfs_smk_locate_maps(const struct cfs_smk_region *region, const struct cfs_image *image,
                         uint32_t *table);

/* The catalog's `detail` must be set before any of these is called. */
void cfs_smk_scan_maps(cfs_catalog *catalog, const struct cfs_image *image);
void cfs_smk_scan_ai(cfs_catalog *catalog, const struct cfs_image *image);
void cfs_smk_scan_overlays(cfs_catalog *catalog, const struct cfs_image *image);
void cfs_smk_scan_objects(cfs_catalog *catalog, const struct cfs_image *image);
void cfs_smk_scan_starts(cfs_catalog *catalog, const struct cfs_image *image);
void cfs_smk_scan_themes(cfs_catalog *catalog, const struct cfs_image *image);
void cfs_smk_scan_properties(cfs_catalog *catalog, const struct cfs_image *image);
void cfs_smk_scan_orders(cfs_catalog *catalog, const struct cfs_image *image);

/* The number of a theme's tiles for which Epic Edit can find a property. */
size_t cfs_smk_property_count(const cfs_catalog *catalog, uint32_t theme);

/* What a tile is to a kart in that theme, such as "grass"; NULL if that is not known. */
const char *cfs_smk_property_name(const cfs_catalog *catalog, uint32_t theme, uint32_t tile);

/* The placement of a kind that may lie anywhere that Epic Edit can read. */
#define CFS_SMK_PLACEMENT(reuse_)                                                                  \
    {                                                                                              \
        .reuse = (reuse_), .bank_size = CFS_SMK_BANK, .allowed = { 0, CFS_SMK_LARGEST }            \
    }

#define CFS_SMK_RECORDS(fields_, ...)                                                              \
    {                                                                                              \
        .type = CFS_SHAPE_RECORDS,                                                                 \
        .records = {.fields = (fields_), .field_count = G_N_ELEMENTS(fields_), __VA_ARGS__},       \
    }

/* Unless `reason` is NULL, makes the catalog's assets read-only from the one at index `first` on.
 */
void cfs_smk_protect(cfs_catalog *catalog, size_t first, const char *reason);

/* cfs_table_scan_slot, for a table that lies where the code says. */
struct cfs_asset *cfs_smk_scan_slot(cfs_catalog *catalog, const struct cfs_image *image,
                                    const struct cfs_table *table, enum cfs_smk_table which,
                                    uint32_t slot);

/* Adds an asset for the record at `offset`. */
struct cfs_asset *cfs_smk_scan_record(cfs_catalog *catalog, const struct cfs_image *image,
                                      const char *path, const struct cfs_kind *kind,
                                      uint32_t offset);

/* The same, but if a writable file of that kind already stands for the record, adds a symlink to it
 * and returns NULL. */
struct cfs_asset *cfs_smk_scan_shared_record(cfs_catalog *catalog, const struct cfs_image *image,
                                             const char *path, const struct cfs_kind *kind,
                                             uint32_t offset);

/* Whether `content` agrees with what the asset holds now in these bytes. */
bool cfs_smk_is_unchanged(const struct cfs_asset *asset, struct cfs_span content, size_t at,
                          size_t size);

/* For a `join`: fails unless each of the row's values is at most its limit. */
bool cfs_smk_check_row(const struct cfs_asset *asset, const cfs_rows *rows, size_t index,
                       const uint32_t *limits, GError **error);
