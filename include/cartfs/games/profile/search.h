/* Profiles that are found without being named. */
#pragma once

#include "cartfs/games/profile/profile.h"

/* IMAGE.profile, for the image as given or else as resolved; NULL if there is neither. */
char *cfs_profile_beside(const char *image);

/* Sets `*found` to the profile in the user's folder whose match bytes fit `file`, or to NULL. Fails
 * if two fit, or if the one that fits has a mistake. For each profile whose match bytes cannot be
 * read, `unread` gets a newly allocated reason. */
bool cfs_profile_search(GBytes *file, cfs_profile **found, GPtrArray *unread, GError **error);
