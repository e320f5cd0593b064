/* A profile as a game, and whether it is for an image. */
#pragma once

#include "cartfs/games/profile/model.h"

/* Whether the profile says which images it is for. */
bool cfs_profile_has_matches(const cfs_profile *profile);

/* Whether the image has the bytes of [profile] and of one [release], supported or not. */
bool cfs_profile_matches_image(const cfs_profile *profile, struct cfs_span image);

/* Fills in the functions of `profile->game`. */
void cfs_profile_make_game(cfs_profile *profile);
