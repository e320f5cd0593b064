/* The inside of a profile. Its strings and arrays belong to its `ini`. */
#pragma once

#include "cartfs/catalog/table.h"
#include "cartfs/games/profile/profile.h"
#include "cartfs/games/profile/values.h"

struct cfs_profile_match {
    uint32_t offset;
    struct cfs_span bytes;
    uint32_t line;
};

struct cfs_profile_table {
    struct cfs_table table; /* from slot 0 to the last of `slots` */
    struct cfs_kind kind;
    const uint32_t *slots; /* ascending */
    uint32_t slot_count;
    bool is_mixed; /* a slot counts only while its target decodes */
    uint32_t line; /* of its offset */
    uint32_t path_line;
};

struct cfs_profile {
    struct cfs_game game; /* the first member, so that the game can be cast to its profile */
    cfs_ini *ini;         /* NULL, like the path and the arrays, for cfs_profile_around */
    char *absolute_path;
    const struct cfs_game *base;       /* the built-in game that it extends, or NULL */
    const struct cfs_console *console; /* NULL after a mistake, or with no file */
    uint32_t platform_line, extends_line;
    GArray *matches;     /* of struct cfs_profile_match; empty unless all could be read */
    GArray *free_ranges; /* of struct cfs_free_range */
    struct cfs_extent growth;
    GPtrArray *tables; /* of struct cfs_profile_table */
    GPtrArray *unread; /* why other profiles were passed over; or NULL */
};

/* cfs_profile_load in two halves, so that a search can test a profile before reading its tables.
 * The first reads [profile] as far as it can, and leaves any error for the second to report. */
cfs_profile *cfs_profile_begin(const char *path);
bool cfs_profile_finish(cfs_profile *profile, GError **error);

/* The first match that the image does not have; NULL if it has them all. */
const struct cfs_profile_match *cfs_profile_mismatch(const cfs_profile *profile,
                                                     struct cfs_span image);

/* The parts of a [table] section. */
struct cfs_profile_table *cfs_profile_read_table(const struct cfs_console *console,
                                                 struct cfs_section *section, const char *name);
void cfs_profile_read_content(struct cfs_section *section, enum cfs_byte_order order,
                              struct cfs_kind *kind);
void cfs_profile_read_naming(struct cfs_section *section, struct cfs_profile_table *table,
                             bool is_numbered);

/* Fails the profile if two of its slots would have one path. */
void cfs_profile_check_paths(cfs_profile *profile);

/* Fills in the functions of `profile->game`. */
void cfs_profile_make_game(cfs_profile *profile);

/* Adds the tables to a catalog that holds what the base game found, if there is one. */
bool cfs_profile_scan_tables(const cfs_profile *profile, const struct cfs_image *image,
                             cfs_catalog *catalog, GError **error);
