/* Tests the count that a profile gives a table of pointers against the image. Entries past the real
 * end of a table are other data, so neither they nor what they seem to point at may be written. */
#pragma once

#include "cartfs/games/profile/model.h"

/* Makes the slots read-only that seem to lie past the end. The table's files must be the last in
 * the catalog, from index `first` on. */
void cfs_profile_protect_excess(const cfs_profile *profile, const struct cfs_profile_table *table,
                                const struct cfs_image *image, cfs_catalog *catalog, guint first);

/* Warns of those slots, of a table that seems longer than its count, and of one with no files. */
void cfs_profile_report_counts(const cfs_profile *profile, const struct cfs_image *image,
                               const cfs_catalog *catalog, struct cfs_report *report);
