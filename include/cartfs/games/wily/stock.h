/* Compares an image with the published notes on the original game, part by part.
 *
 * A part whose entries are mostly malformed is read-only on any image. One that is well formed but
 * lacks the published values may be a hack's work, and only gets a warning; on the clean dump it
 * shows that the notes are wrong, and is read-only too. */
#pragma once

#include "cartfs/catalog/catalog.h"
#include "cartfs/catalog/report.h"

/* The catalog's `detail` must be the survey. */
void cfs_wily_protect_mismatches(cfs_catalog *catalog, struct cfs_span rom);

/* Adds the facts `clean` and `stock_checks`, and a finding for each part that differs. */
void cfs_wily_report_stock(const cfs_catalog *catalog, struct cfs_span rom,
                           struct cfs_report *report);
