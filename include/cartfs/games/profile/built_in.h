/* The profiles that are compiled in. scripts/embed-profiles defines the list from profiles/. */
#pragma once

#include "cartfs/base/span.h"

struct cfs_built_in_profile {
    const char *id; /* for --game; the file is ID.profile */
    struct cfs_span text;
};

/* Ends with a NULL id. */
extern const struct cfs_built_in_profile cfs_built_in_profiles[];

/* By id, in any letter case; NULL if there is none. */
static inline const struct cfs_built_in_profile *cfs_built_in_profile_find(const char *id)
{
    const struct cfs_built_in_profile *profile = cfs_built_in_profiles;
    while (profile->id && g_ascii_strcasecmp(profile->id, id) != 0) {
        profile++;
    }
    return profile->id ? profile : NULL;
}
