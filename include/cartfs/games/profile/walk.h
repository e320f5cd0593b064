/* The state of one scan of a profile's tables. They are walked in order, so an expression can name
 * the assets of any earlier one. */
#pragma once

#include "cartfs/games/profile/entry.h"
#include "cartfs/games/profile/evaluate.h"

/* What has been found of one table. A slot that is a link maps to the entry that it links to. */
struct cfs_profile_found {
    GPtrArray *entries;      /* by ascending slot, without the links */
    GArray *slots;           /* of uint32_t, ascending: those that hold an asset */
    GHashTable *by_slot;     /* these three hold entries that have an asset */
    GHashTable *by_location; /* the offset of the pointer, or of the asset if there is none */
    GHashTable *by_target;
};

/* Bytes at a fixed place, which no table of the profile may share. */
struct cfs_fixed_range {
    struct cfs_extent extent;
    const char *label;
    const struct cfs_profile_table *table; /* NULL for the header and for the base game's */
};

struct cfs_profile_walk {
    struct cfs_scope scope; /* the first member, so that the scope can be cast to its walk */
    int64_t slot;           /* the scope's one variable */
    const cfs_profile *profile;
    const struct cfs_image *image;
    cfs_catalog *catalog;
    struct cfs_profile_found *found; /* for each table */
    GArray *fixed;                   /* of struct cfs_fixed_range */
    GArray *other_targets; /* of struct cfs_claim: where pointers lead that have no file */
};

void cfs_profile_walk_begin(struct cfs_profile_walk *walk, const cfs_profile *profile,
                            size_t release, const struct cfs_image *image, cfs_catalog *catalog);
void cfs_profile_walk_clear(struct cfs_profile_walk *walk);

struct cfs_value cfs_profile_evaluate(struct cfs_profile_walk *walk,
                                      const cfs_expression *expression, uint32_t slot);
bool cfs_profile_test(struct cfs_profile_walk *walk, const cfs_expression *expression,
                      uint32_t slot);

/* The entry that a slot of a table or part holds or links to; NULL if there is none. */
struct cfs_profile_entry *cfs_profile_find_entry(const struct cfs_profile_walk *walk,
                                                 const struct cfs_profile_table *table,
                                                 int64_t slot);

/* Of uint32_t: the slots that a place's `for` runs over. */
GArray *cfs_profile_place_slots(const struct cfs_profile_walk *walk,
                                const struct cfs_profile_place *place);

/* Finds the table's pointer at `place`; or, if it has no pointers, sets only the offset. Each piece
 * whose expression does not use `slot` is moved on by `steps` strides. The result is a number if
 * all of them lie within the image. */
struct cfs_value cfs_profile_locate(struct cfs_profile_walk *walk,
                                    const struct cfs_profile_table *table,
                                    const struct cfs_profile_place *place, uint32_t slot,
                                    uint32_t steps, struct cfs_pointer_location *location);

/* Says where and why an expression is broken, as the damage of an asset. */
const char *cfs_profile_describe_break(const struct cfs_profile_walk *walk, uint32_t line,
                                       struct cfs_value value);

/* Works out how long the entry's asset is, where other bytes of the image say so. Returns why that
 * cannot be told, or NULL. */
const char *cfs_profile_measure(struct cfs_profile_walk *walk, struct cfs_profile_entry *entry);

/* Adds the files of an entry that has been measured, and reads them from `offset`. With a `damage`
 * they are only marked as damaged. */
void cfs_profile_add_files(struct cfs_profile_walk *walk, struct cfs_profile_entry *entry,
                           uint32_t offset, const char *damage);

/* Adds what one slot holds: a pointer file and an asset, a link, or nothing. */
void cfs_profile_add_slot(struct cfs_profile_walk *walk, const struct cfs_profile_table *table,
                          uint32_t slot_number);

/* Gives the table's assets those of its `also` pointers that lead to them. */
void cfs_profile_add_further_pointers(struct cfs_profile_walk *walk,
                                      const struct cfs_profile_table *table);

/* Gives each entry that an [art] section shows or uses its drawing. */
void cfs_profile_add_drawings(struct cfs_profile_walk *walk);

/* Adds the tables to a catalog that holds what the base game found, if there is one. */
bool cfs_profile_scan_tables(const cfs_profile *profile, size_t release,
                             const struct cfs_image *image, cfs_catalog *catalog, GError **error);
