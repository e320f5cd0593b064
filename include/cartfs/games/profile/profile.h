/* A profile is a game described in a text file. docs/profiles.md defines the format. */
#pragma once

#include "cartfs/games/game.h"

enum {
    CFS_PROFILE_FORMAT = 2,
    CFS_PROFILE_FILE_LIMIT = 1 << 20,
    CFS_PROFILE_LINE_LIMIT = 190, /* bytes, not counting a comment */
    CFS_PROFILE_TABLE_LIMIT = 256,
    CFS_PROFILE_ENTRY_LIMIT = 1 << 16, /* in all tables together */
    CFS_PROFILE_LIST_LIMIT = 256,      /* of matches, free ranges or fields */
    CFS_PROFILE_RELEASE_LIMIT = 32,
    CFS_PROFILE_CONDITION_LIMIT = 16, /* in one `require` or `limit` */
    CFS_PROFILE_SOURCE_LIMIT = 8,     /* in one list of an [art] section */
    CFS_PROFILE_TERM_LIMIT = 256,     /* of one expression */
    CFS_PROFILE_PATTERN_LIMIT = 64,
    CFS_PROFILE_SIDE_LIMIT = 4096, /* of a grid */
    CFS_PROFILE_ALIGNMENT_LIMIT = 0x8000,
    CFS_PROFILE_NAME_LIMIT = 64,
    CFS_PROFILE_SIZE_LIMIT = 1 << 20, /* of one asset */
    CFS_PROFILE_WORK_LIMIT =
        1 << 30, /* the sum of all assets' largest sizes; it bounds scan time */
};

typedef struct cfs_profile cfs_profile;

/* A mistake in the file is reported as "PATH:LINE: ...", here or by the game's scan. */
cfs_profile *cfs_profile_load(const char *path, GError **error);

/* The built-in profile with this id, in any letter case; NULL if there is none. */
cfs_profile *cfs_profile_built_in(const char *id);

/* The built-in profile that is for this image, though perhaps only to refuse its release by name;
 * NULL if there is none. */
cfs_profile *cfs_profile_recognise(enum cfs_platform platform, struct cfs_span image);

/* A profile with no file and no tables, which only wraps a built-in game so that
 * cfs_profile_note_unread can be used with it. */
cfs_profile *cfs_profile_around(const struct cfs_game *game);

/* Makes `cartfs check` print `reasons`, which say why other profiles could not be read. It takes a
 * new reference to the array. */
void cfs_profile_note_unread(cfs_profile *profile, GPtrArray *reasons);

/* Lasts as long as the profile, as does whatever it puts in a catalog. */
const struct cfs_game *cfs_profile_game(const cfs_profile *profile);

void cfs_profile_free(cfs_profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_profile, cfs_profile_free)
