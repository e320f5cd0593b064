/* How commands speak. */
#pragma once

#include <jansson.h>

#include "cartfs/cli/command.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* "cartfs: ..." on stderr, as one line whatever the arguments hold. */
void cfs_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Says the error; gives CFS_EXIT_FAILED. */
enum cfs_exit cfs_say_error(const GError *error);

/* Says a save's warnings, then its failures or else `error`, which is NULL if it worked. */
enum cfs_exit cfs_say_outcome(const cfs_outcome *outcome, const GError *error);

/* A JSON string for any bytes; null for NULL. */
json_t *cfs_json_text(const char *text);

/* Prints it on stdout, and drops the reference. */
void cfs_print_json(json_t *value);
void cfs_print_bytes(struct cfs_span bytes);

/* One line on stdout, whatever the arguments hold. */
void cfs_print_line(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A line on stdout for each file that was saved. */
void cfs_print_saved(const cfs_outcome *outcome, const char *prefix);
