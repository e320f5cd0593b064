/* Reads other programs' text files line by line, and tables of numbers from them. A byte-order
 * mark and blank lines are passed over, and a line may end in LF, CRLF or CR. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

struct cfs_lines {
    struct cfs_span rest;
    size_t number; /* of the line that was last read, from 1 */
};

/* Fails if the file holds a NUL, as UTF-16 does. */
bool cfs_lines_start(struct cfs_lines *lines, struct cfs_span file, GError **error);

/* The next line that is not blank, without the white space at its end; NULL after the last. */
char *cfs_lines_next(struct cfs_lines *lines);

/* Whether it starts with `#` and a space, perhaps inside quotes. */
bool cfs_line_is_comment(const char *line);

typedef struct cfs_number_table {
    uint32_t width, height;
    GArray *values; /* of uint32_t, row by row */
} cfs_number_table;

/* Reads the remaining lines as rows of equal length, passing over comments. A
 * number is decimal, or hex after 0x, is at most `most`, and may be in double quotes. If
 * `separator` is a space, any white space parts two numbers. Otherwise only a row's last fields may
 * be empty. An error gives the line and the cell. */
cfs_number_table *cfs_lines_read_table(struct cfs_lines *lines, char separator, uint32_t most,
                                       GError **error);
void cfs_number_table_free(cfs_number_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_number_table, cfs_number_table_free)
