/* Tests the count that a profile gives a table of pointers against the image. Entries past the real
 * end of a table are other data, so neither they nor what they seem to point at may be written. */
#pragma once

#include "cartfs/games/profile/walk.h"

/* Makes the slots of a table that has been walked read-only where they seem to lie past its end. */
void cfs_profile_protect_excess(const struct cfs_profile_walk *walk,
                                const struct cfs_profile_table *table);

/* Whether the entry behind a whole table is nobody's and leads to one more asset. */
bool cfs_profile_table_goes_on(const struct cfs_profile_table *table, const struct cfs_image *image,
                               const cfs_catalog *catalog);
