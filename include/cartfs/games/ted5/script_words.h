/* The syntax of a CKPatch script: commands, each followed by words that may span lines. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

struct cfs_script_reader {
    struct cfs_span text;
    size_t at;
    uint32_t line; /* of the last command or word, from 1 */
    bool is_line_start;
};

struct cfs_script_reader cfs_script_reader_of(struct cfs_span text);

/* Whether a word follows, rather than a command or the end. */
bool cfs_script_has_word(struct cfs_script_reader *reader);

/* Passes over everything before the next command, as for the free text of `%level.name`. */
void cfs_script_skip_words(struct cfs_script_reader *reader);

/* The next command in lower case, with its '%'; NULL at the end. No word may come before it. */
char *cfs_script_take_command(struct cfs_script_reader *reader);

/* These fail with CFS_ERROR_INVALID. Their messages leave out the line. */
char *cfs_script_take_word(struct cfs_script_reader *reader, GError **error);
bool cfs_script_take_number(struct cfs_script_reader *reader, uint32_t *number, GError **error);

/* All the words up to the next command, as the bytes that `%patch` writes. */
GBytes *cfs_script_take_bytes(struct cfs_script_reader *reader, GError **error);
