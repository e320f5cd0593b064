/* Reads typed values from a section. After a mistake these functions set the error of the section's
 * cfs_ini, and still return a value in range. */
#pragma once

#include "cartfs/games/profile/ini.h"

/* Fails on any key that has not been read, which means that it does not go with the other keys. */
void cfs_section_finish(struct cfs_section *section);

/* Takes a list of at most `most` items; NULL if the key is absent or has more. */
const struct cfs_setting *cfs_section_list(struct cfs_section *section, const char *key,
                                           size_t most);

/* Takes a single value. If the key is absent its text is NULL, and its line the section's. */
struct cfs_item cfs_section_item(struct cfs_section *section, const char *key);

uint32_t cfs_section_number(struct cfs_section *section, const char *key, uint32_t least,
                            uint32_t most, uint32_t absent);

/* The index of the value among `choices`, which end with NULL. */
size_t cfs_section_choice(struct cfs_section *section, const char *key, const char *const *choices,
                          size_t absent);

/* `yes` or `no`; the first takes an absent key as no. */
bool cfs_section_flag(struct cfs_section *section, const char *key);
bool cfs_section_flag_or(struct cfs_section *section, const char *key, bool absent);

/* As cfs_section_choice, and 0 after a mistake. `what` names the item in the message. */
size_t cfs_item_choice(cfs_ini *ini, struct cfs_item item, const char *what,
                       const char *const *choices);

/* Fails if anything is left of an item whose parts have all been read. */
void cfs_item_finish(cfs_ini *ini, struct cfs_item item);

/* Removes the first word from `item` and returns it. */
struct cfs_item cfs_item_shift(cfs_ini *ini, struct cfs_item *item);

/* Removes the first word only if it is `word`, in any letter case. */
bool cfs_item_skip(cfs_ini *ini, struct cfs_item *item, const char *word);

uint32_t cfs_item_number(cfs_ini *ini, struct cfs_item item, uint32_t least, uint32_t most);

/* FIRST-LAST, both included, or one number. Never empty. `most` is below UINT32_MAX. */
struct cfs_extent cfs_item_range(cfs_ini *ini, struct cfs_item item, uint32_t most);

/* A number whose set bits are next to each other. */
uint32_t cfs_item_mask(cfs_ini *ini, struct cfs_item item, uint32_t most);

/* WIDTHxHEIGHT. False, with no error and both sides 1, if the item has no x. */
bool cfs_item_sides(cfs_ini *ini, struct cfs_item item, uint32_t most, uint32_t *width,
                    uint32_t *height);

/* "TEXT" in quotes, or pairs of hex digits. Empty, with no error, for anything else. */
struct cfs_span cfs_item_bytes(cfs_ini *ini, struct cfs_item item);

/* A name that is safe in a path: in lower case, with '-' for each space, and never with a dot. */
const char *cfs_item_name(cfs_ini *ini, struct cfs_item item);
