/* Reading a profile's sections into its model. After a mistake these functions fail the profile's
 * `ini`, and go on with harmless values. */
#pragma once

#include "cartfs/games/profile/model.h"

/* cfs_profile_load in two halves, so that a search can test a profile before reading its tables.
 * The first takes `ini`, reads [profile] and each [release] as far as it can, and leaves any error
 * for the second to report. */
cfs_profile *cfs_profile_begin(cfs_ini *ini);
bool cfs_profile_finish(cfs_profile *profile, GError **error);

/* The keys of one section, each with the format that brought it. A NULL name ends a list. */
struct cfs_profile_key {
    const char *name;
    uint32_t format;
};

/* Reads the section's `let` settings. Fails on any other key that is not among these, or that needs
 * a later format. With `codec` come the codecs' options. */
void cfs_profile_open_section(cfs_profile *profile, struct cfs_section *section,
                              const struct cfs_profile_key *keys);

/* The table that `name` stands for; NULL if it stands for none. */
const struct cfs_profile_table *cfs_profile_named_table(const cfs_profile *profile,
                                                        const char *name);

/* A number in format 1, and the expression at the start of `item` in later formats. */
const cfs_expression *cfs_profile_take_value(cfs_profile *profile, struct cfs_item *item);

/* Reads `for RANGE` or `for TABLE`, if `item` has it, and fails on anything else that is left. */
void cfs_profile_read_for(cfs_profile *profile, struct cfs_item item,
                          struct cfs_profile_place *place);

/* A condition that gives no reason fails with `words`, its place in the file and its text. */
struct cfs_profile_conditions cfs_profile_read_conditions(cfs_profile *profile,
                                                          struct cfs_section *section,
                                                          const char *key, const char *words);

struct cfs_profile_matches cfs_profile_read_matches(struct cfs_section *section);
void cfs_profile_read_release(cfs_profile *profile, struct cfs_section *section);

/* Fails the profile if a supported release lacks a `let` that another one has. */
void cfs_profile_check_releases(cfs_profile *profile);

/* Each fills in a table that has its name and index. A table's `part_count` must be set. */
void cfs_profile_read_table(cfs_profile *profile, struct cfs_section *section,
                            struct cfs_profile_table *table);
void cfs_profile_read_part(cfs_profile *profile, struct cfs_section *section,
                           struct cfs_profile_table *part);

/* The groups of keys in those sections. */
void cfs_profile_read_pointers(cfs_profile *profile, struct cfs_section *section,
                               struct cfs_profile_table *table);
void cfs_profile_read_content(cfs_profile *profile, struct cfs_section *section,
                              struct cfs_profile_table *table);
void cfs_profile_read_graphics(const cfs_profile *profile, struct cfs_section *section,
                               struct cfs_profile_table *table);
void cfs_profile_read_naming(struct cfs_section *section, struct cfs_profile_table *table,
                             bool is_numbered);
void cfs_profile_read_part_naming(struct cfs_section *section, struct cfs_profile_table *part);

/* Reads `OFFSET [high OFFSET] [bank OFFSET]` from the start of `item`. */
struct cfs_profile_place cfs_profile_take_place(cfs_profile *profile, struct cfs_item *item);

/* Fails the profile if two of its fixed slots would have one path. */
void cfs_profile_check_paths(cfs_profile *profile);

void cfs_profile_read_art(cfs_profile *profile, struct cfs_section *section);
