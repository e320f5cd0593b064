/* The parts of the scan, and what they share. The catalog's `detail` is the survey. */
#pragma once

#include "cartfs/catalog/scan.h"
#include "cartfs/games/wily/survey.h"

struct cfs_wily_scan {
    cfs_catalog *catalog;
    const struct cfs_image *image;
    struct cfs_span rom;
    struct cfs_wily_survey *survey;
};

void cfs_wily_scan_stages(const struct cfs_wily_scan *scan);
void cfs_wily_scan_music(const struct cfs_wily_scan *scan);
void cfs_wily_scan_tables(const struct cfs_wily_scan *scan);

/* Adds the asset that the pointer at `location` leads to, and sets `stored.offset` without reading
 * it. If the pointer cannot lead to data, the asset is damaged instead. */
struct cfs_asset *cfs_wily_scan_target(const struct cfs_wily_scan *scan, const char *path,
                                       const struct cfs_kind *kind, uint32_t location);

/* Adds and reads it: at its fixed or stated length, or for an unknown length up to its boundary. */
struct cfs_asset *cfs_wily_scan_data(const struct cfs_wily_scan *scan, const char *path,
                                     const struct cfs_kind *kind, uint32_t location);

/* Marks an asset as damaged if the bytes that were read for it reach into code. */
void cfs_wily_reject_code(const struct cfs_wily_scan *scan, struct cfs_asset *asset);

/* Claims data of unknown length from `offset` to the next boundary, so that it is never taken as
 * free. */
void cfs_wily_reserve(const struct cfs_wily_scan *scan, uint32_t offset, const char *label);

/* Adds the line of pointers/LIST.tsv for the pointer at `location`. */
void cfs_wily_scan_row(const struct cfs_wily_scan *scan, const char *list, const char *slot,
                       uint32_t location, const struct cfs_asset *target);
